#include "runtime/sandbox/loader/machine.h"

#include "runtime/sandbox/abi.h"
#include "runtime/sandbox/loader/arm/gate.h"

#include <string.h>
#include <sys/auxv.h>

#define MACHINE_MOVE_TO_R12 0xe3a0c000     // mov r12, #0
#define MACHINE_JUMP_THROUGH_R9 0xe599f000 // ldr pc, [r9]

enum { MACHINE_HAS_32_DOUBLES = 1 << 19, MACHINE_SERVICE_REGISTER = 12 };

struct Machine {
    Gate gate;
};

Machine *machine_load(Arena *arena, const Program *program, Space *space, Error *error) {
    if (program->target != PROGRAM_ARM) {
        error_set(error, "this loader runs only ARM programs");
        return NULL;
    }
    Machine *machine = ARENA_NEW(arena, Machine);
    machine->gate.leave = (uint32_t)(uintptr_t)gate_leave;
    machine->gate.has_32_doubles = getauxval(AT_HWCAP) & MACHINE_HAS_32_DOUBLES;
    // A trampoline's second bundle is all halts.
    uint8_t trampolines[SANDBOX_PAGE_BYTES];
    space_fill_with_halts(trampolines, sizeof trampolines, PROGRAM_ARM);
    for (uint32_t service = 0; service < SANDBOX_SERVICE_COUNT; service++) {
        uint32_t code[] = {MACHINE_MOVE_TO_R12 | service, MACHINE_JUMP_THROUGH_R9};
        memcpy(trampolines + service * SANDBOX_TRAMPOLINE_BYTES, code, sizeof code);
    }
    return space_load(space, 0, program, trampolines, error) ? machine : NULL;
}

uint32_t machine_prepare_entry(Machine *machine, uint32_t start) {
    machine->gate.stack = start;
    return start;
}

bool machine_run(Machine *machine, uint32_t address, uint32_t result, MachineCall *call) {
    Gate *gate = &machine->gate;
    gate->counter = address;
    gate->registers[0] = result;
    gate_enter(gate);
    *call = (MachineCall){.service = gate->registers[MACHINE_SERVICE_REGISTER], .return_address = gate->link};
    memcpy(call->arguments, gate->registers, sizeof call->arguments);
    memset(gate->registers, 0, sizeof call->arguments);
    gate->registers[MACHINE_SERVICE_REGISTER] = 0;
    return true;
}
