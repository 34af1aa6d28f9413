// A symbolic check of register allocation. It follows which values each register and slot holds along every
// path, and knows nothing of how either allocator decides.
#ifndef TRANSLATOR_CODEGEN_CHECKER_H
#define TRANSLATOR_CODEGEN_CHECKER_H

#include "translator/codegen/machine.h"

// NULL if every operand finds its value where it may be. Otherwise the first fault, in the function's arena.
const char *checker_find_fault(const MachineFunction *function);

// In the checking build, aborts on a fault. Otherwise does nothing.
void checker_assert(const MachineFunction *function);

#endif
