// Hands an ARM program to the loader that is built for ARM, through an emulator unless the host is ARM.
#ifndef RUNTIME_SANDBOX_LOADER_EMULATOR_H
#define RUNTIME_SANDBOX_LOADER_EMULATOR_H

#include "runtime/sandbox/loader/finish.h"
#include "runtime/sandbox/loader/options.h"

// `words` is our own command line, ending in NULL. That loader reads and validates the program for itself.
_Noreturn void emulator_run(Arena *arena, const Options *options, char **words, const Finish *how);

#endif
