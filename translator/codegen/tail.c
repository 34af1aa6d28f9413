#include "translator/codegen/tail.h"

static bool tail_has_parameter(const IrSignature *signature, uint32_t flags) {
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].flags & flags)
            return true;
    return false;
}

// Only integers may be dropped: a target may leave floats on a stack, for the caller to pop.
static bool tail_passes_results_on(const IrSignature *callee, Value call, const IrInstruction *exit) {
    if (exit->count && exit->count != callee->result_count)
        return false;
    for (uint32_t i = 0; i < callee->result_count; i++)
        if (exit->count ? exit->list[i] != call + i : !type_is_scalar_integer(callee->results[i].type))
            return false;
    return true;
}

// The bitcode's mark promises that the callee reaches no variable of this frame. It says nothing of the
// arguments that a variadic function saves there.
static bool tail_is_allowed(const Selector *selector, const IrSignature *callee) {
    const IrSignature *caller = &selector->ir->signature;
    return (callee->flags & IR_FUNCTION_TAIL_CALL) && !(callee->flags & IR_FUNCTION_CLOBBERS_ALL) &&
           !(caller->flags & (IR_FUNCTION_KEEPS_FRAME | IR_FUNCTION_VARIADIC)) &&
           !selector->machine->may_resume && callee->convention <= IR_CONVENTION_FAST &&
           caller->convention <= IR_CONVENTION_FAST &&
           !tail_has_parameter(callee, IR_PARAMETER_BY_VALUE | IR_PARAMETER_RESULT_ADDRESS) &&
           !tail_has_parameter(caller, IR_PARAMETER_RESULT_ADDRESS);
}

// What lies between the two has no effect and no user, so it is never selected.
Value tail_find_call(const Selector *selector) {
    Value value = selector->block->end - 1;
    const IrInstruction *exit = ir_at(selector->ir, value);
    if (exit->opcode != IR_RETURN)
        return VALUE_NONE;
    while (value > selector->block->first && !ir_has_effect(ir_at(selector->ir, --value)))
        continue;
    const IrInstruction *call = ir_at(selector->ir, value);
    if (call->opcode != IR_CALL)
        return VALUE_NONE;
    const IrSignature *callee = &selector->ir->signatures.items[call->index];
    // The two functions then have the same type, and the call's results are returned as they are.
    if (callee->flags & IR_FUNCTION_REQUIRED_JUMP)
        return callee->flags & IR_FUNCTION_VARIADIC ? VALUE_NONE : value;
    return tail_is_allowed(selector, callee) && tail_passes_results_on(callee, value, exit) ? value
                                                                                            : VALUE_NONE;
}

void tail_check_plain_call(const Selector *selector, const IrSignature *callee) {
    if (callee->flags & IR_FUNCTION_REQUIRED_JUMP)
        failure_unsupported(selector->machine->failure,
                            "a musttail call with these arguments, or in the sandbox");
}
