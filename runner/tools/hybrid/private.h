// Private to runner/hybrid/: names for the constants to which llc gives no symbol. Without them each side
// would keep a copy of its own, and a program that compares or subtracts their addresses would break.
#ifndef RUNNER_TOOLS_HYBRID_PRIVATE_H
#define RUNNER_TOOLS_HYBRID_PRIVATE_H

#include "runner/tools/hybrid/hybrid.h"

// Adds local symbols to both sides, and takes the assembler's prefix off those that have it.
void private_name_constants(Arena *arena, Hybrid *hybrid);

// Whether the symbol is a variable or a function, as opposed to a label that a back end made up.
bool private_is_from_module(const ObjectSymbol *symbol);

#endif
