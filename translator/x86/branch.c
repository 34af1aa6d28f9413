#include "translator/x86/branch.h"

bool x86_is_direct_callee(Selector *selector, Value callee) {
    Reference target = selector_value(selector, callee)->constant;
    return selector_at(selector, callee)->opcode == IR_SYMBOL && !target.offset &&
           code_may_branch_to(selector->module, target.index);
}

// The sandbox masks the register in place. In 32-bit mode that leaves a valid target as it is; a wider
// register must be a copy, which also clears its upper half.
X86Operand x86_branch_target(Selector *selector, X86Operand target) {
    bool is_narrow = x86_has_narrow_pointers(selector->machine);
    if (!is_narrow && !selector->module->options.is_sandboxed)
        return target;
    if (!is_narrow && target.value)
        return x86_in_register(target.value);
    Value copy = x86_new_pointer(selector);
    x86_load(selector, copy, target, x86_pointer_size(selector->machine));
    return x86_in_register(copy);
}
