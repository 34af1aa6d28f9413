// Parameters, calls and returns. Arguments are stored into an area at the bottom of the frame, so the stack
// pointer stays put between prologue and epilogue.
#include "translator/arm32/select.h"

#include "translator/codegen/tail.h"

// The parameters are the first instructions of the function.
static Value call_first_parameter(const Selector *selector) {
    return selector->ir->blocks.items[0].first;
}

// Has the prologue push the argument registers from this one on, so that they lie just below the stack
// arguments. Returns where it then is.
static int32_t call_push_registers_from(MachineFunction *machine, unsigned number) {
    uint32_t size = (ARM_CORE_ARGUMENTS - number) * ARM_WORD;
    machine->pushed_argument_size =
        MAXIMUM(machine->pushed_argument_size, (uint32_t)bits_align(size, ARM_STACK_ALIGNMENT));
    return -(int32_t)size;
}

void arm_select_parameters(Selector *selector) {
    MachineFunction *machine = selector->machine;
    ArmSelection *state = selector->target_state;
    const IrSignature *signature = &selector->ir->signature;
    state->convention = arm_abi_assign(machine, signature);
    if (signature->flags & IR_FUNCTION_VARIADIC)
        call_push_registers_from(machine, state->convention.next_core);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const ArmSlot *slot = &state->convention.parameters[i];
        MachineValue *value = &machine->values.items[call_first_parameter(selector) + i];
        if (signature->parameters[i].flags & IR_PARAMETER_BY_VALUE) {
            int32_t offset =
                slot->core_words ? call_push_registers_from(machine, slot->first) : (int32_t)slot->offset;
            value->kind = VALUE_ADDRESS;
            value->constant = arm_incoming(selector, offset).displacement;
        } else if (arm_stays_on_stack(&signature->parameters[i], slot)) {
            value->kind = VALUE_INCOMING;
            value->slot = arm_incoming(selector, (int32_t)slot->offset).displacement.index;
        }
    }
}

void arm_select_entry(Selector *selector) {
    const ArmSelection *state = selector->target_state;
    const IrSignature *signature = &selector->ir->signature;
    ArmTransfer parameters = {
        signature->parameters, state->convention.parameters, signature->parameter_count, {0}};
    arm_expect(selector, &parameters, call_first_parameter(selector));
    arm_begin(selector, ARM_NOTHING);
    arm_fix_registers(selector, &parameters, ROLE_DEFINE);
    arm_receive(selector, &parameters, call_first_parameter(selector));
}

void arm_select_varargs_start(Selector *selector, Value list) {
    const ArmSelection *state = selector->target_state;
    unsigned left = ARM_CORE_ARGUMENTS - state->convention.next_core;
    int32_t offset = left ? -(int32_t)(left * ARM_WORD) : (int32_t)state->convention.stack_size;
    Value first = arm_new_word(selector);
    arm_take_address(selector, first, arm_incoming(selector, offset).displacement);
    arm_store(selector, ARM_STR, first, arm_address(selector, ARM_STR, list, 0));
}

static bool call_is_direct(Selector *selector, const IrInstruction *call) {
    const IrInstruction *callee = selector_at(selector, call->list[0]);
    return callee->opcode == IR_SYMBOL && !callee->bits &&
           code_may_branch_to(selector->module, callee->index);
}

static MachineInstruction *call_begin(Selector *selector, const IrInstruction *call, ArmForm direct,
                                      ArmForm indirect) {
    if (!call_is_direct(selector, call))
        return arm_emit(selector, indirect, VALUE_NONE, call->list[0], VALUE_NONE);
    MachineInstruction *instruction = arm_begin(selector, direct);
    instruction->immediate = selector_value(selector, call->list[0])->constant;
    return instruction;
}

// The call that the current block's return jumps to, or VALUE_NONE.
static Value call_find_tail(Selector *selector) {
    const ArmSelection *state = selector->target_state;
    Value call = tail_find_call(selector);
    if (!call)
        return VALUE_NONE;
    ArmConvention callee = arm_abi_assign(
        selector->machine, &selector->ir->signatures.items[selector_at(selector, call)->index]);
    for (uint32_t i = 0; i < selector->ir->signature.result_count; i++) {
        const ArmSlot *own = &state->convention.results[i], *other = &callee.results[i];
        if (own->is_in_floats != other->is_in_floats || own->first != other->first ||
            own->words != other->words)
            return VALUE_NONE;
    }
    return callee.stack_size ? VALUE_NONE : call;
}

static void call_select_tail(Selector *selector, const IrInstruction *call) {
    const IrSignature *signature = &selector->ir->signatures.items[call->index];
    ArmConvention convention = arm_abi_assign(selector->machine, signature);
    ArmTransfer arguments = {signature->parameters, convention.parameters, signature->parameter_count, {0}};
    arm_send(selector, &arguments, call->list + 1);
    call_begin(selector, call, ARM_TAIL_CALL, ARM_TAIL_CALL);
    arm_fix_registers(selector, &arguments, ROLE_USE);
}

// For a callee in Thumb code or far away, the linker changes bl to blx or adds a veneer.
void arm_select_call(Selector *selector, const IrInstruction *call) {
    MachineFunction *machine = selector->machine;
    const ArmSelection *state = selector->target_state;
    if (selector->current == state->tail_call)
        return;
    const IrSignature *signature = &selector->ir->signatures.items[call->index];
    ArmConvention convention = arm_abi_assign(machine, signature);
    ArmTransfer arguments = {signature->parameters, convention.parameters, signature->parameter_count, {0}},
                results = {signature->results, convention.results, signature->result_count, {0}};
    tail_check_plain_call(selector, signature);
    machine->has_calls = true;
    machine->outgoing_size = MAXIMUM(machine->outgoing_size, convention.stack_size);
    arm_send(selector, &arguments, call->list + 1);
    arm_expect(selector, &results, selector->current);

    MachineInstruction *instruction = call_begin(selector, call, ARM_BL, ARM_BLX);
    instruction->properties = MACHINE_CALLS;
    instruction->clobbers = (ARM_CORE_REGISTERS | ARM_UNITS) &
                            ~(signature->flags & IR_FUNCTION_CLOBBERS_ALL ? 0 : machine->callee_saved);
    instruction->handler = signature->handler;
    arm_fix_registers(selector, &arguments, ROLE_USE);
    arm_fix_registers(selector, &results, ROLE_DEFINE);
    arm_receive(selector, &results, selector->current);
}

void arm_select_return(Selector *selector, const IrInstruction *exit) {
    ArmSelection *state = selector->target_state;
    state->tail_call = call_find_tail(selector);
    if (state->tail_call) {
        call_select_tail(selector, selector_at(selector, state->tail_call));
        return;
    }
    ArmTransfer results = {selector->ir->signature.results, state->convention.results, exit->count, {0}};
    arm_send(selector, &results, exit->list);
    arm_begin(selector, ARM_LEAVE);
    arm_fix_registers(selector, &results, ROLE_USE);
}
