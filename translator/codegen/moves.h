// Parallel moves: turns the copies on an edge, which all happen at once, into a sequence.
#ifndef TRANSLATOR_CODEGEN_MOVES_H
#define TRANSLATOR_CODEGEN_MOVES_H

#include "translator/codegen/machine.h"

typedef struct MoveResolver {
    MachineFunction *function;
    uint32_t *readers, *writers; // by location: how many moves still read it, and 1 + the one that writes it
    Location cycle_slot, borrowing_slot; // made when first needed
    VECTOR(uint32_t) ready;
    RegisterSet sources, settled; // registers that are still to be read, and that hold their final values
} MoveResolver;

// Call once all slots exist.
MoveResolver moves_new_resolver(MachineFunction *function);

// `moves` must name every register that matters after the edge, even those that stay put, and no location
// twice as a destination. It is overwritten. The result goes into the function's edge_moves, where no move is
// from memory to memory.
void moves_resolve(MoveResolver *resolver, MachineEdge *edge, MachineMove *moves, uint32_t count);

#endif
