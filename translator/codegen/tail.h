// Calls that may become jumps, as far as that does not depend on the target.
#ifndef TRANSLATOR_CODEGEN_TAIL_H
#define TRANSLATOR_CODEGEN_TAIL_H

#include "translator/codegen/selector.h"

// The call after which the current block only returns its results, and which needs nothing in this frame; or
// VALUE_NONE. The target must still check the stack arguments, and that the results come in the right places.
// It then selects the jump for the return, and nothing for the call.
Value tail_find_call(const Selector *selector);

#endif
