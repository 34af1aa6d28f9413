// A check that legal IR has the shape that back ends rely on. A fault is a bug in the legaliser: source IR is
// verified in every build, since it comes from outside.
#ifndef TRANSLATOR_LEGALIZE_CHECK_H
#define TRANSLATOR_LEGALIZE_CHECK_H

#include "translator/legalize/legalize.h"

// NULL, or the first fault, in `arena`.
const char *check_legal_function(Arena *arena, IrFunction *function, Type word);

// In the checking build, aborts on a fault. Otherwise does nothing.
void check_assert_legal(const LegalModule *shared, Arena *arena, IrFunction *function);

#endif
