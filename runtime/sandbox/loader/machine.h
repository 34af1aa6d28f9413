// What depends on the processor: where the sandbox lies, and crossing into it and back. A loader links with
// one implementation, from x86/ or arm/.
#ifndef RUNTIME_SANDBOX_LOADER_MACHINE_H
#define RUNTIME_SANDBOX_LOADER_MACHINE_H

#include "runtime/sandbox/loader/space.h"

typedef struct Machine Machine;

enum { MACHINE_ARGUMENT_COUNT = 4 };

typedef struct MachineCall {
    uint32_t service;
    uint32_t arguments[MACHINE_ARGUMENT_COUNT];
    uint32_t return_address; // as the program gave it
} MachineCall;

// Reserves the address space and its guards, all inaccessible, and maps the program. NULL on failure. The
// machine lasts as long as the process, and keeps `space`.
Machine *machine_load(Arena *arena, const Program *program, Space *space, Error *error);

// Sets up a call of the entry point, with the stack below `start`. Returns the first `result`.
uint32_t machine_prepare_entry(Machine *machine, uint32_t start);

// Runs the program from `address`, which starts a bundle, until it calls a service. It finds `result` as a
// function's result, its callee-saved registers and floating-point control as it left them, and 0 in the
// other registers. False if its stack does not hold the call; `service` is set even then.
bool machine_run(Machine *machine, uint32_t address, uint32_t result, MachineCall *call);

#endif
