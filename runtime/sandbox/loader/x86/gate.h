// The record that gate.S shares with machine.c. It lies outside the sandbox.
#ifndef RUNTIME_SANDBOX_LOADER_X86_GATE_H
#define RUNTIME_SANDBOX_LOADER_X86_GATE_H

#define GATE_LEAVE 0
#define GATE_HOST_STACK 8
#define GATE_HOST_SEGMENT 16
#define GATE_FRAME 24
#define GATE_STACK (GATE_FRAME + 24)
#define GATE_DATA_SEGMENT 64
#define GATE_REGISTERS 72

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

typedef struct Gate {
    void (*leave)(void); // trampolines jump through this, with the record in r11 and the service in eax
    uint64_t host_stack, host_segment;
    uint64_t counter, code_segment, flags, stack, stack_segment; // as iretq takes them
    uint64_t data_segment;
    uint64_t rax, rcx, rdx, rbx, rbp, rsi, rdi, r12, r13, r14, r15;
} Gate;

_Static_assert(offsetof(Gate, counter) == GATE_FRAME && offsetof(Gate, stack) == GATE_STACK &&
                   offsetof(Gate, data_segment) == GATE_DATA_SEGMENT && offsetof(Gate, rax) == GATE_REGISTERS,
               "gate.S has the same layout");

// Returns when the program reaches gate_leave.
void gate_enter(Gate *gate);
void gate_leave(void);
void gate_reset_floating_point(void);

#endif
#endif
