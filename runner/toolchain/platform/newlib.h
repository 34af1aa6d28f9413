// The sandbox's C library: newlib, built on first use and kept in the cache directory. Any number of runs may
// ask for it at once, and be killed at any moment.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_NEWLIB_H
#define RUNNER_TOOLCHAIN_PLATFORM_NEWLIB_H

#include "runner/toolchain/context.h"

// For the target's base processor, so that one library serves every configuration.
typedef struct LibraryTools {
    const Target *target;
    TextList compiler;   // clang, aimed at the sandbox's triple
    TextList translator; // with -target and -sandbox
} LibraryTools;

// The context's arena owns it. Both directories hold libc.a, and are named for their contents.
typedef struct Library {
    TextList header_flags; // make clang see these headers, and not the system's
    const char *directory;
    // Here libc.a only names the symbols. A suite's questions are linked with it, as their code comes
    // straight from the compiler, in another ELF class on x86-64; and their answers outlast the translator.
    const char *probe_directory;
} Library;

// Fails, naming the package, if newlib's source is missing.
bool library_find_source(const Context *context, Error *error);

// No job may be running. NULL on failure.
const Library *library_provide(Context *context, const LibraryTools *tools, Error *error);

#endif
