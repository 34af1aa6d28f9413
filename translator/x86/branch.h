// The targets of calls and indirect jumps, which the sandbox restricts.
#ifndef TRANSLATOR_X86_BRANCH_H
#define TRANSLATOR_X86_BRANCH_H

#include "translator/x86/select.h"

bool x86_is_direct_callee(Selector *selector, Value callee);
// The operand of an indirect branch to `target`, which is x86_pointer_size bytes. It may emit an instruction.
X86Operand x86_branch_target(Selector *selector, X86Operand target);

#endif
