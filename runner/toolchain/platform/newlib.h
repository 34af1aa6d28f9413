// The sandbox's C library: newlib, built by a graph of tasks like any other, and kept in the cache directory.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_NEWLIB_H
#define RUNNER_TOOLCHAIN_PLATFORM_NEWLIB_H

#include "runner/toolchain/resolver.h"

// The context's arena owns it. Both directories hold libc.a, and are named for their contents.
typedef struct Newlib {
    TextList header_flags; // make clang see these headers, and not the system's
    const char *directory;
    // Here libc.a only names the symbols. A suite's questions are linked with it, as their code comes
    // straight from the compiler, in another ELF class on x86-64; and their answers outlast the translator.
    const char *probe_directory;
} Newlib;

// Fails, naming the package, if newlib's source is missing.
bool newlib_find_source(const ToolSettings *settings, Error *error);

// For the target's base processor, so that one library serves every configuration. NULL on failure.
const Newlib *newlib_provide(Resolver *resolver);

#endif
