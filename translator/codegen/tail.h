// Calls that may become jumps, as far as that does not depend on the target.
#ifndef TRANSLATOR_CODEGEN_TAIL_H
#define TRANSLATOR_CODEGEN_TAIL_H

#include "translator/codegen/selector.h"

// The call after which the current block only returns its results, and which needs nothing in this frame; or
// VALUE_NONE. The target must still check the stack arguments, and that the results come in the right places.
// It then selects the jump for the return, and nothing for the call.
Value tail_find_call(const Selector *selector);

// For a call that stays one: refuses it if it must not.
void tail_check_plain_call(const Selector *selector, const IrSignature *callee);

// Such a call overwrites the function's stack arguments, so no value may stay there.
static inline bool tail_is_required(const IrSignature *signature) {
    return signature->flags & IR_FUNCTION_REQUIRED_JUMP;
}

#endif
