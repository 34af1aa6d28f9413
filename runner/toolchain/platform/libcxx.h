// The sandbox's C++ library: libc++, libc++abi and our own unwinder, above newlib.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_LIBCXX_H
#define RUNNER_TOOLCHAIN_PLATFORM_LIBCXX_H

#include "runner/toolchain/platform/library.h"

// Spelled as no test would, so that a link with this word is known to have had the library.
#define LIBCXX_LINK_FLAG "-l:libc++.a"

extern const LibraryKind LIBRARY_LIBCXX;

// Whether the user asked for it, and the target's sandbox can have it.
bool libcxx_is_wanted(const ToolSettings *settings, const Target *target);

// Fails, naming the package, if libc++'s source is missing.
bool libcxx_find_source(Arena *arena, const char *directory, Error *error);

#endif
