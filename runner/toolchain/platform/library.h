// A library for the sandbox: built from source by a graph of tasks like any other, and kept in the cache
// directory.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_LIBRARY_H
#define RUNNER_TOOLCHAIN_PLATFORM_LIBRARY_H

#include "runner/toolchain/resolver.h"

// The context's arena owns it. Both directories hold the archive, and are named for their contents.
typedef struct Library {
    TextList header_flags; // make clang see its headers, and not the system's
    TextList compilers[2]; // of its own units, by TestLanguage
    const char *directory;
    // Here the archive only names the symbols. A suite's questions are linked with it, as their code comes
    // straight from the compiler, in another ELF class on x86-64; and their answers outlast the translator.
    const char *probe_directory;
} Library;

typedef struct LibraryKind {
    const char *name, *role;
    const char *units;          // the file that describes them, below the data directory
    const char *archive;        // what is made
    const char *empty_archives; // what programs may ask for by -l besides, separated by spaces
    // Finds the source, and adds to the header flags and the compilers.
    bool (*prepare)(Context *context, const char *source, Library *library, Error *error);
} LibraryKind;

// For the target's base processor, so that one library serves every configuration. It starts with the
// compilers of the library `beneath`, which may be NULL. NULL on failure.
const Library *library_provide(Resolver *resolver, const LibraryKind *kind, const char *source,
                               const Library *beneath);

#endif
