// O2's clean-up of legal IR. The front end has optimised what it can see; this does the same for what
// legalising exposes, which is mostly the arithmetic of addresses.
#ifndef TRANSLATOR_OPTIMIZE_OPTIMIZE_H
#define TRANSLATOR_OPTIMIZE_OPTIMIZE_H

#include "translator/ir/flow.h"

// Renumbers the values, and leaves blocks and edges as they are, so `flow` still holds. Afterwards equal
// constants are mostly one value, and stand in no block. Nothing in `scratch` is needed afterwards.
void optimize_function(Arena *arena, Arena *scratch, IrFunction *function, const Flow *flow);

#endif
