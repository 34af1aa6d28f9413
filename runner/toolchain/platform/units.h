// The files that a library is compiled as, which a file such as newlib.ini describes.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_UNITS_H
#define RUNNER_TOOLCHAIN_PLATFORM_UNITS_H

#include "suites/suite.h"
#include "support/file.h"

// Where newlib's port is, below the data directory.
#define UNITS_PORT "runtime/sandbox/libc"

// Text that includes sources by their paths in the library's source or in the data directory.
typedef struct Unit {
    const char *name, *text;
    TestLanguage language;
} Unit;

typedef VECTOR(Unit) UnitList;

// The arena owns the result.
bool units_read(Arena *arena, const char *path, UnitList *units, Error *error);

#endif
