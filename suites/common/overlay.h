// Overlay files give single tests more flags, so that nobody has to edit a suite. A line is one of
//
//   NAME FLAG...          for the compiler and the link; quoted as in a shell
//   NAME,CFLAGS:FLAGS     for the compiler; Native Client's form, whose items may repeat
//   NAME,LDFLAGS:FLAGS    for the link
//
// The arena that is passed in owns everything.
#ifndef SUITES_COMMON_OVERLAY_H
#define SUITES_COMMON_OVERLAY_H

#include "suites/suite.h"

enum { OVERLAY_FILE_LIMIT = 1 << 20, OVERLAY_LINE_LIMIT = 4000, OVERLAY_COUNT_LIMIT = 10000 };

typedef struct OverlayLine {
    const char *name;  // a test's full name or last component, or a glob of either
    const char *place; // "flags.txt:3"
    TextList compile_flags, link_flags;
} OverlayLine;

typedef VECTOR(OverlayLine) Overlay;

// Appends the lines of a file.
bool overlay_read(Arena *arena, const char *path, Overlay *overlay, Error *error);

bool overlay_matches(const OverlayLine *line, const char *test_name);

// Puts the flags of each matching line after the test's own, and notes the line.
void overlay_apply(Arena *arena, const Overlay *overlay, Test *test);

#endif
