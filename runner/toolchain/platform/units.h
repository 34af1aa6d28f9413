// The files that newlib is compiled as, which the port's newlib.ini describes.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_UNITS_H
#define RUNNER_TOOLCHAIN_PLATFORM_UNITS_H

#include "support/file.h"

// Where the port is, below the data directory.
#define UNITS_PORT "runtime/sandbox/libc"

// C text that includes sources by their paths in newlib/ or in the data directory.
typedef struct Unit {
    const char *name, *text;
} Unit;

typedef VECTOR(Unit) UnitList;

// The arena owns the result.
bool units_read(Arena *arena, const char *data_directory, UnitList *units, Error *error);

#endif
