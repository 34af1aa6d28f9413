// The smallest program: running it shows whether this machine has all that a sandbox needs.
#ifndef RUNTIME_SANDBOX_LOADER_PROBE_H
#define RUNTIME_SANDBOX_LOADER_PROBE_H

#include "runtime/sandbox/validator/program.h"

// An ELF file, owned by the arena, that exits with status 0.
Bytes probe_program(Arena *arena, ProgramTarget target);

#endif
