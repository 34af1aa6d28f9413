// The regular expressions of dg-output, which are Tcl's.
#ifndef SUITES_TORTURE_PATTERN_H
#define SUITES_TORTURE_PATTERN_H

#include "support/file.h"

enum { PATTERN_SIZE_LIMIT = 16384, PATTERN_DEPTH_LIMIT = 64, PATTERN_STEP_LIMIT = 50000000 };

// Whether the pattern occurs in the text. Fails on a pattern that we cannot match the way Tcl does, and
// on a search that takes too many steps.
bool pattern_search(Arena *arena, const char *pattern, Bytes text, bool *found, Error *error);

#endif
