// Stack slots, shared between values whose lifetimes do not meet.
#ifndef TRANSLATOR_CODEGEN_SLOTS_H
#define TRANSLATOR_CODEGEN_SLOTS_H

#include "translator/codegen/machine.h"

// Instruction i reads its operands at position 2i, and writes its results at 2i + 1. A phi is defined at the
// first position of its block, and its inputs are read at the last position of the predecessor.
typedef struct Range {
    uint32_t from, to; // `to` is excluded
} Range;

// Gives a slot to each value whose span is not empty.
void slots_assign(MachineFunction *function, const Range *spans);

// Gives each object of the frame its offset from the stack pointer, starting at `offset`. Returns the size of
// the frame with `pushed` more bytes on top, as a multiple of `alignment` and of that of every object.
uint32_t slots_lay_out_frame(MachineFunction *function, uint64_t offset, uint32_t pushed, uint32_t alignment);

// The slot of a value, or LOCATION_HOME for a constant.
static inline Location slots_home(const MachineFunction *function, Value value) {
    return machine_is_constant(function, value) ? LOCATION_HOME
                                                : LOCATION_FRAME + function->values.items[value].slot;
}

#endif
