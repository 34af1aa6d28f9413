// The record that gate.S shares with machine.c. It lies outside the sandbox, and r9 points at it.
#ifndef RUNTIME_SANDBOX_LOADER_ARM_GATE_H
#define RUNTIME_SANDBOX_LOADER_ARM_GATE_H

#define GATE_HOST_STACK 4
#define GATE_HAS_32_DOUBLES 8
#define GATE_FLOAT_STATUS 12
#define GATE_STACK 16
#define GATE_LINK 20
#define GATE_REGISTERS 24
#define GATE_COUNTER 76
#define GATE_DOUBLES 80

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

typedef struct Gate {
    uint32_t leave; // trampolines jump through this, with the service in r12
    uint32_t host_stack, has_32_doubles, float_status, stack;
    uint32_t link;
    uint32_t registers[13]; // r9's is not used
    uint32_t counter;
    uint64_t doubles[8]; // d8 to d15
} Gate;

_Static_assert(offsetof(Gate, link) == GATE_LINK && offsetof(Gate, registers) == GATE_REGISTERS &&
                   offsetof(Gate, doubles) == GATE_DOUBLES,
               "gate.S has the same layout");

// Returns when the program reaches gate_leave.
void gate_enter(Gate *gate);
void gate_leave(void);

#endif
#endif
