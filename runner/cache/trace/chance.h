// Whether a program's result may differ from run to run, as far as its files show. The tracer cannot tell
// alone: clocks are mostly read without a system call, and an emulator's calls look like its program's.
#ifndef RUNNER_CACHE_TRACE_CHANCE_H
#define RUNNER_CACHE_TRACE_CHANCE_H

#include "runner/cache/input.h"

// Zero it and set the first part. The arena owns the rest.
typedef struct Chance {
    Arena *arena;
    bool is_hosted; // by an emulator or the sandbox

    const char *reason;   // why the program must run every time; or NULL
    bool calls_kernel;    // by itself, so that no import says what for
    bool read_malloc_key; // it asked for random bytes just as malloc does
    TextList libraries;   // the shared ones that it needs, apart from the language's own
} Chance;

// The first reason stands.
void chance_give_reason(Chance *chance, const char *format, ...) PRINTF_LIKE(2);

// Whether the executable holds its own copy of the C library.
bool chance_is_static(Bytes executable);

// Adds an object, a shared library, or an executable that is not static.
void chance_add_file(Chance *chance, const char *name, Bytes file);
// Adds a static executable from which the linker has dropped every function that is not called.
void chance_add_trimmed_executable(Chance *chance, Bytes file);

// Adds the libraries, from among the files that the program has used, and gives the reason or NULL.
const char *chance_conclude(Chance *chance, const InputList *used);

#endif
