// The machine instructions that get past the tracer, and past a look at a program's imports.
#ifndef RUNNER_CACHE_TRACE_INSTRUCTION_H
#define RUNNER_CACHE_TRACE_INSTRUCTION_H

#include "support/file.h"

enum {
    INSTRUCTION_READS_CLOCK = 1 << 0,  // or another of the processor's counters
    INSTRUCTION_READS_RANDOM = 1 << 1, // random bytes
    INSTRUCTION_CALLS_KERNEL = 1 << 2,
    INSTRUCTION_CALLS_HOST = 1 << 3, // by semihosting, which also has clocks
    INSTRUCTION_UNKNOWN_MACHINE = 1 << 4,
};

// Those of the kinds above that the code has. `machine` is ELF's number. Data among the code may add kinds.
unsigned instruction_survey(unsigned machine, Bytes code);

// The offset of the first semihosting call from `offset` on; or the size of the code.
size_t instruction_find_host_call(unsigned machine, Bytes code, size_t offset);

// Of the x86 instruction that begins the code; at least 1, and at most its size. `opcode` becomes the offset
// at which the prefixes end.
size_t instruction_x86_length(Bytes code, bool is_64_bit, size_t *opcode);

#endif
