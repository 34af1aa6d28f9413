// A program's whole life: validation, loading, its calls of the services, and its end.
#ifndef RUNTIME_SANDBOX_LOADER_RUN_H
#define RUNTIME_SANDBOX_LOADER_RUN_H

#include "runtime/sandbox/loader/finish.h"
#include "runtime/sandbox/loader/options.h"

// The file that the options name, or the probe. It is copied into the arena, so that a later change to the
// file cannot reach what has been validated.
bool run_read_program(Arena *arena, const Options *options, Bytes *file, Error *error);

// This is the only way into the sandbox, and it always validates.
_Noreturn void run_program(Arena *arena, const Options *options, Bytes file, const Finish *how);

#endif
