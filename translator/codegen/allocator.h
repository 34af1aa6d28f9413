// Register allocation. Both recipes give every operand a location, and fill in the function's moves, slots
// and used registers.
#ifndef TRANSLATOR_CODEGEN_ALLOCATOR_H
#define TRANSLATOR_CODEGEN_ALLOCATOR_H

#include "translator/codegen/machine.h"

// Om1: every value lives in a slot, and is in a register for one instruction at a time.
void allocator_use_stack(MachineFunction *function);

// O2: one linear scan over the whole function, which splits a value's lifetime wherever that pays.
void allocator_scan(MachineFunction *function);

#endif
