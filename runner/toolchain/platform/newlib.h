// The sandbox's C library.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_NEWLIB_H
#define RUNNER_TOOLCHAIN_PLATFORM_NEWLIB_H

#include "runner/toolchain/platform/library.h"

extern const LibraryKind LIBRARY_NEWLIB;

// Fails, naming the package, if newlib's source is missing.
bool newlib_find_source(const char *archive, Error *error);

#endif
