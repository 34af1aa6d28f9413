// Whether a program's result may differ from run to run, as far as its files show. The tracer cannot tell
// alone: clocks are mostly read without a system call, and an emulator's calls look like its program's.
#ifndef RUNNER_CACHE_TRACE_NONDETERMINISM_H
#define RUNNER_CACHE_TRACE_NONDETERMINISM_H

#include "runner/cache/input.h"

// Zero it and set the first part. The arena owns the rest.
typedef struct Nondeterminism {
    Arena *arena;
    bool is_hosted; // by an emulator or a loader, whose system calls we see

    const char *reason;   // why the program must run every time; or NULL
    bool calls_kernel;    // by itself, so that no import says what for
    bool read_malloc_key; // it asked for random bytes just as malloc does
    TextList libraries;   // the shared ones that it needs, apart from the language's own
} Nondeterminism;

// The first reason stands.
void nondeterminism_give_reason(Nondeterminism *nondeterminism, const char *format, ...) PRINTF_LIKE(2);

// Whether the executable holds its own copy of the C library.
bool nondeterminism_is_static(Bytes executable);

// Adds an object, a shared library, or an executable that is not static.
void nondeterminism_add_file(Nondeterminism *nondeterminism, const char *name, Bytes file);
// Adds a static executable from which the linker has dropped every function that is not called.
void nondeterminism_add_trimmed_executable(Nondeterminism *nondeterminism, Bytes file);

// Adds the libraries, from among the files that the program has used, and gives the reason or NULL.
const char *nondeterminism_conclude(Nondeterminism *nondeterminism, const InputList *used);

#endif
