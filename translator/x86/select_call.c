// Parameters, calls and returns. Arguments are stored into an area at the bottom of the frame, so the stack
// pointer stays put between prologue and epilogue.
#include "translator/x86/select.h"

enum { INLINE_COPY_LIMIT = 256, EXTENDED_HALF = 8 };

// The parameters are the first instructions of the function.
static Value call_parameter_value(const Selector *selector, uint32_t index) {
    return selector->ir->blocks.items[0].first + index;
}

void x86_select_parameters(Selector *selector) {
    MachineFunction *machine = selector->machine;
    X86Selection *state = selector->target_state;
    const IrSignature *signature = &selector->ir->signature;
    state->convention = x86_abi_assign(machine, signature);
    machine->popped_by_return = state->convention.popped_by_callee;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (state->convention.parameters[i].where != X86_ON_STACK)
            continue;
        uint32_t object = machine_add_frame_object(
            machine,
            (FrameObject){.offset = (int32_t)state->convention.parameters[i].offset, .is_incoming = true});
        MachineValue *value = &machine->values.items[call_parameter_value(selector, i)];
        value->kind = signature->parameters[i].flags & IR_PARAMETER_BY_VALUE ? VALUE_ADDRESS : VALUE_INCOMING;
        if (value->kind == VALUE_ADDRESS)
            value->constant = (Reference){.kind = REFERENCE_FRAME, .index = object};
        else
            value->slot = object;
    }
}

void x86_select_entry(Selector *selector) {
    const X86Selection *state = selector->target_state;
    selector_emit(selector, X86_NOTHING);
    for (uint32_t i = 0; i < selector->ir->signature.parameter_count; i++)
        if (state->convention.parameters[i].where != X86_ON_STACK)
            x86_fix(selector, call_parameter_value(selector, i), ROLE_DEFINE,
                    state->convention.parameters[i].where);
}

static X86Operand call_outgoing(uint32_t offset) {
    return (X86Operand){.displacement = {.kind = REFERENCE_OUTGOING, .offset = (int32_t)offset}};
}

static void call_copy_words(Selector *selector, X86Operand to, Value from, uint32_t count) {
    Value destination = selector_new_value(selector, TYPE_I32),
          counter = selector_new_number(selector, (int32_t)count);
    x86_emit_dm(selector, X86_LEA_RM, destination, to);
    selector_emit(selector, X86_REP_MOVS)->clobbers =
        REGISTER_BIT(X86_EDI) | REGISTER_BIT(X86_ESI) | REGISTER_BIT(X86_ECX);
    x86_fix(selector, destination, ROLE_USE, X86_EDI);
    x86_fix(selector, from, ROLE_USE, X86_ESI);
    x86_fix(selector, counter, ROLE_USE, X86_ECX);
}

static void call_copy_argument(Selector *selector, X86Operand to, Value from, uint32_t size) {
    uint32_t done = size > INLINE_COPY_LIMIT ? size / X86_WORD * X86_WORD : 0;
    if (done)
        call_copy_words(selector, to, from, done / X86_WORD);
    for (unsigned piece = IR_VECTOR_BYTES; done < size;) {
        if (piece > size - done) {
            piece /= 2;
            continue;
        }
        Value bytes = selector_new_value(selector, piece > X86_WORD ? TYPE_V16I8 : TYPE_I32);
        x86_load(selector, bytes, x86_displaced(x86_address(selector, from), (int32_t)done), piece);
        x86_store(selector, x86_displaced(to, (int32_t)done), bytes, piece);
        done += piece;
    }
}

static void call_store_argument(Selector *selector, const IrParameter *parameter, Value value,
                                uint32_t offset) {
    X86Operand slot = call_outgoing(offset);
    if (parameter->flags & IR_PARAMETER_BY_VALUE) {
        call_copy_argument(selector, slot, value, parameter->size);
    } else if (parameter->type == TYPE_F80) {
        // Its slot has 12 bytes, so the register cannot be stored whole.
        Value upper = selector_new_value(selector, TYPE_F80);
        x86_store(selector, slot, value, EXTENDED_HALF);
        x86_emit_t(selector, X86_PSRLDQ, upper, value)->immediate = x86_number_reference(EXTENDED_HALF);
        x86_store(selector, x86_displaced(slot, EXTENDED_HALF), upper, X86_WORD);
    } else {
        x86_store(selector, slot, value, type_store_size(parameter->type));
    }
}

static MachineInstruction *call_emit(Selector *selector, const IrInstruction *call,
                                     const IrSignature *signature, const X86Convention *convention) {
    Reference target;
    bool is_direct = x86_immediate(selector, call->list[0], &target) && target.kind == REFERENCE_SYMBOL;
    MachineInstruction *instruction = selector_emit(selector, is_direct ? X86_CALL_I : X86_CALL_M);
    for (uint32_t i = 0; i < signature->result_count; i++)
        if (convention->results[i].where != X86_ON_X87)
            x86_fix(selector, selector->current + i, ROLE_DEFINE, convention->results[i].where);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (convention->parameters[i].where != X86_ON_STACK)
            x86_fix(selector, call->list[1 + i], ROLE_USE, convention->parameters[i].where);
    if (is_direct)
        instruction->immediate = target;
    else
        x86_add_place(selector, x86_value(selector, call->list[0], X86_WORD));
    return instruction;
}

void x86_select_call(Selector *selector, const IrInstruction *call) {
    MachineFunction *machine = selector->machine;
    const IrSignature *signature = &selector->ir->signatures.items[call->index];
    X86Convention convention = x86_abi_assign(machine, signature);
    machine->has_calls = true;
    machine->outgoing_size = MAXIMUM(machine->outgoing_size, convention.stack_size);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (convention.parameters[i].where == X86_ON_STACK)
            call_store_argument(selector, &signature->parameters[i], call->list[1 + i],
                                convention.parameters[i].offset);

    MachineInstruction *instruction = call_emit(selector, call, signature, &convention);
    instruction->properties |= MACHINE_CALLS;
    instruction->clobbers = (X86_INTEGER_REGISTERS | X86_VECTOR_REGISTERS) &
                            ~(signature->flags & IR_FUNCTION_CLOBBERS_ALL ? 0 : X86_CALLEE_SAVED);
    instruction->popped = (uint16_t)convention.popped_by_callee;
    instruction->handler = signature->handler;

    for (uint32_t i = 0; i < signature->result_count; i++) {
        if (convention.results[i].where == X86_ON_X87 && selector->use_counts[selector->current + i])
            x86_pop_x87(selector, selector->current + i, signature->results[i].type);
        else if (convention.results[i].where == X86_ON_X87)
            selector_emit(selector, X86_FPOP);
    }
}

void x86_select_return(Selector *selector, const IrInstruction *exit) {
    const X86Selection *state = selector->target_state;
    const IrSignature *signature = &selector->ir->signature;
    const X86Slot *slots = state->convention.results;
    for (uint32_t i = exit->count; i--;)
        if (slots[i].where == X86_ON_X87)
            x86_push_x87(selector, exit->list[i], signature->results[i].type);
    selector_emit(selector, X86_LEAVE);
    for (uint32_t i = 0; i < exit->count; i++)
        if (slots[i].where != X86_ON_X87)
            x86_fix(selector, exit->list[i], ROLE_USE, slots[i].where);
    // A function that returns through memory also returns the address.
    for (uint32_t i = 0; !exit->count && i < signature->parameter_count; i++) {
        if (signature->parameters[i].flags & IR_PARAMETER_RESULT_ADDRESS) {
            x86_fix(selector, call_parameter_value(selector, i), ROLE_USE, X86_EAX);
            break;
        }
    }
}
