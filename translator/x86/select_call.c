// Parameters, calls and returns. Arguments go into an area at the bottom of the frame, so the stack pointer
// is the same at every call.
#include "translator/codegen/tail.h"
#include "translator/x86/branch.h"

enum { INLINE_COPY_LIMIT = 256, HALVED_COPY_LIMIT = 64, EXTENDED_HALF = 8, COPY_UNIT = 4, PUSH_LIMIT = 31 };

// Where a variadic function in 64-bit mode keeps its argument registers: the integers, then the vectors.
enum {
    SAVED_VECTORS = X86_64_INTEGER_ARGUMENTS * 8,
    SAVED_SIZE = SAVED_VECTORS + X86_64_VECTOR_ARGUMENTS * IR_VECTOR_BYTES
};

// The parameters are the first instructions of the function.
static Value call_parameter_value(const Selector *selector, uint32_t index) {
    return selector->ir->blocks.items[0].first + index;
}

static bool call_loads_at_entry(const IrSignature *signature, uint32_t index) {
    const IrParameter *parameter = &signature->parameters[index];
    return tail_is_required(signature) && !(parameter->flags & IR_PARAMETER_BY_VALUE);
}

void x86_select_parameters(Selector *selector) {
    MachineFunction *machine = selector->machine;
    X86Selection *state = selector->target_state;
    const IrSignature *signature = &selector->ir->signature;
    state->convention = x86_abi_assign(machine, signature);
    machine->popped_by_return = state->convention.popped_by_callee;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (state->convention.parameters[i].where != X86_ON_STACK || call_loads_at_entry(signature, i))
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

static X86Operand call_saved_argument(Selector *selector, unsigned offset) {
    X86Selection *state = selector->target_state;
    if (!state->saved_arguments)
        state->saved_arguments =
            1 + machine_add_frame_object(selector->machine,
                                         (FrameObject){.size = SAVED_SIZE, .alignment = IR_VECTOR_BYTES});
    return (X86Operand){.displacement = {.kind = REFERENCE_FRAME,
                                         .index = state->saved_arguments - 1,
                                         .offset = (int32_t)offset}};
}

static bool call_avoids_vectors(const Selector *selector) {
    return selector->ir->signature.flags & IR_FUNCTION_NO_IMPLICIT_VECTORS;
}

// Adds them to the instruction that defines the parameters. Storing vectors that were not passed does no
// harm.
static void call_save_unnamed_arguments(Selector *selector) {
    const X86Convention *named = &((const X86Selection *)selector->target_state)->convention;
    Value integers[X86_64_INTEGER_ARGUMENTS], vectors[X86_64_VECTOR_ARGUMENTS];
    unsigned vector_end = call_avoids_vectors(selector) ? 0 : COUNT_OF(vectors);
    for (unsigned i = named->integer_count; i < COUNT_OF(integers); i++)
        x86_fix(selector, integers[i] = selector_new_value(selector, TYPE_I64), ROLE_DEFINE,
                x86_64_integer_arguments[i]);
    for (unsigned i = named->vector_count; i < vector_end; i++)
        x86_fix(selector, vectors[i] = selector_new_value(selector, TYPE_V16I8), ROLE_DEFINE, X86_XMM0 + i);
    for (unsigned i = named->integer_count; i < COUNT_OF(integers); i++)
        x86_store(selector, call_saved_argument(selector, i * 8), integers[i], 8);
    for (unsigned i = named->vector_count; i < vector_end; i++)
        x86_store(selector, call_saved_argument(selector, SAVED_VECTORS + i * IR_VECTOR_BYTES), vectors[i],
                  IR_VECTOR_BYTES);
}

void x86_select_entry(Selector *selector) {
    const X86Selection *state = selector->target_state;
    selector_emit(selector, X86_NOTHING);
    for (uint32_t i = 0; i < selector->ir->signature.parameter_count; i++)
        if (state->convention.parameters[i].where != X86_ON_STACK)
            x86_fix(selector, call_parameter_value(selector, i), ROLE_DEFINE,
                    state->convention.parameters[i].where);
    if (state->saved_arguments)
        call_save_unnamed_arguments(selector);
    for (uint32_t i = 0; i < selector->ir->signature.parameter_count; i++) {
        const X86Slot *slot = &state->convention.parameters[i];
        if (slot->where == X86_ON_STACK && call_loads_at_entry(&selector->ir->signature, i))
            x86_load(selector, call_parameter_value(selector, i),
                     x86_incoming(selector, (int32_t)slot->offset),
                     type_store_size(selector->ir->signature.parameters[i].type));
    }
}

void x86_select_varargs_start(Selector *selector, Value list) {
    enum { INTEGER_OFFSET = 0, VECTOR_OFFSET = 4, STACKED = 8 }; // System V's 64-bit va_list
    const X86Convention *named = &((const X86Selection *)selector->target_state)->convention;
    unsigned word = x86_word(selector->machine), size = x86_pointer_size(selector->machine);
    Value stacked = x86_new_pointer(selector);
    x86_emit_dm(selector, X86_LEA_RM, stacked, x86_incoming(selector, (int32_t)named->stack_size));
    X86Operand fields = x86_address(selector, list);
    x86_store(selector, x86_displaced(fields, word == 8 ? STACKED : 0), stacked, size);
    if (word != 8)
        return;
    Value saved = x86_new_pointer(selector);
    x86_emit_dm(selector, X86_LEA_RM, saved, call_saved_argument(selector, 0));
    x86_store(selector, x86_displaced(fields, STACKED + (int32_t)size), saved, size);
    x86_store(selector, x86_displaced(fields, INTEGER_OFFSET),
              selector_new_number(selector, (int32_t)(named->integer_count * word)), 4);
    x86_store(selector, x86_displaced(fields, VECTOR_OFFSET),
              selector_new_number(selector, (int32_t)(SAVED_VECTORS + named->vector_count * IR_VECTOR_BYTES)),
              4);
}

static X86Operand call_outgoing(uint32_t offset) {
    return (X86Operand){.displacement = {.kind = REFERENCE_OUTGOING, .offset = (int32_t)offset}};
}

static void call_copy_words(Selector *selector, X86Operand to, Value from, uint32_t count) {
    Value destination = x86_new_pointer(selector), counter = selector_new_number(selector, (int32_t)count);
    x86_emit_dm(selector, X86_LEA_RM, destination, to);
    selector_emit(selector, X86_REP_MOVS)->clobbers =
        REGISTER_BIT(X86_EDI) | REGISTER_BIT(X86_ESI) | REGISTER_BIT(X86_ECX);
    x86_fix(selector, destination, ROLE_USE, X86_EDI);
    x86_fix(selector, from, ROLE_USE, X86_ESI);
    x86_fix(selector, counter, ROLE_USE, X86_ECX);
}

static void call_copy_argument(Selector *selector, X86Operand to, Value from, uint32_t size) {
    uint32_t done = size > INLINE_COPY_LIMIT ? size / COPY_UNIT * COPY_UNIT : 0;
    if (done)
        call_copy_words(selector, to, from, done / COPY_UNIT);
    // As for any short copy on x86-32: a load that spans two recent stores would wait for both.
    unsigned piece =
        x86_word(selector->machine) == 4 && size <= HALVED_COPY_LIMIT ? IR_VECTOR_BYTES / 2 : IR_VECTOR_BYTES;
    if (call_avoids_vectors(selector))
        piece = COPY_UNIT;
    while (done < size) {
        if (piece > size - done) {
            piece /= 2;
            continue;
        }
        Value bytes = selector_new_value(selector, piece > COPY_UNIT ? TYPE_V16I8 : TYPE_I32);
        x86_load(selector, bytes, x86_displaced(x86_address(selector, from), (int32_t)done), piece);
        x86_store(selector, x86_displaced(to, (int32_t)done), bytes, piece);
        done += piece;
    }
}

static void call_store_argument(Selector *selector, const IrParameter *parameter, Value value,
                                X86Operand slot) {
    if (parameter->flags & IR_PARAMETER_BY_VALUE) {
        call_copy_argument(selector, slot, value, parameter->size);
    } else if (parameter->type == TYPE_F80) {
        // Its slot may have only 12 bytes, so the register cannot be stored whole.
        Value upper = selector_new_value(selector, TYPE_F80);
        x86_store(selector, slot, value, EXTENDED_HALF);
        x86_emit_t(selector, X86_PSRLDQ, upper, value)->immediate = x86_number_reference(EXTENDED_HALF);
        x86_store(selector, x86_displaced(slot, EXTENDED_HALF), upper, 4);
    } else {
        x86_store(selector, slot, value, type_store_size(parameter->type));
    }
}

// How many words at the start of the area are better pushed, which is shorter than storing them.
static uint32_t call_count_pushes(const Selector *selector, const IrSignature *signature,
                                  const X86Convention *convention) {
    uint32_t count = 0;
    if (!selector->machine->is_optimized || x86_word(selector->machine) != 4)
        return 0;
    for (uint32_t i = 0; i < signature->parameter_count && count < PUSH_LIMIT; i++) {
        if (convention->parameters[i].where != X86_ON_STACK)
            continue;
        if (signature->parameters[i].type != TYPE_I32 ||
            (signature->parameters[i].flags & IR_PARAMETER_BY_VALUE) ||
            convention->parameters[i].offset != count * 4)
            break;
        count++;
    }
    return count > 1 ? count : 0;
}

static MachineInstruction *call_push(Selector *selector, Value value) {
    Reference immediate;
    if (!x86_immediate(selector, value, &immediate))
        return x86_emit_m(selector, X86_PUSH_M, x86_source(selector, value, 4));
    MachineInstruction *push = selector_emit(selector, X86_PUSH_I);
    push->immediate = immediate;
    return push;
}

static void call_pass_on_stack(Selector *selector, const IrInstruction *call, const IrSignature *signature,
                               const X86Convention *convention) {
    uint32_t pushed = call_count_pushes(selector, signature, convention) * 4;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (convention->parameters[i].where == X86_ON_STACK && convention->parameters[i].offset >= pushed)
            call_store_argument(selector, &signature->parameters[i], call->list[1 + i],
                                call_outgoing(convention->parameters[i].offset));
    for (uint32_t i = pushed ? signature->parameter_count : 0; i--;) {
        uint32_t offset = convention->parameters[i].offset;
        if (convention->parameters[i].where == X86_ON_STACK && offset < pushed)
            call_push(selector, call->list[1 + i])->popped = (uint16_t)(offset + 4 == pushed ? pushed : 0);
    }
}

static void call_fix_arguments(Selector *selector, const IrInstruction *call, const IrSignature *signature,
                               const X86Convention *convention) {
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (convention->parameters[i].where != X86_ON_STACK)
            x86_fix(selector, call->list[1 + i], ROLE_USE, convention->parameters[i].where);
    // A variadic callee is told how many vector registers it must save.
    if (x86_word(selector->machine) == 8 && (signature->flags & IR_FUNCTION_VARIADIC))
        x86_fix(selector, selector_new_number(selector, (int32_t)convention->vector_count), ROLE_USE,
                X86_EAX);
}

static MachineInstruction *call_emit(Selector *selector, const IrInstruction *call,
                                     const IrSignature *signature, const X86Convention *convention) {
    bool is_direct = x86_is_direct_callee(selector, call->list[0]);
    X86Operand target = {0};
    if (!is_direct)
        target = x86_branch_target(selector,
                                   x86_source(selector, call->list[0], x86_pointer_size(selector->machine)));
    MachineInstruction *instruction = selector_emit(selector, is_direct ? X86_CALL_I : X86_CALL_M);
    for (uint32_t i = 0; i < signature->result_count; i++)
        if (convention->results[i].where != X86_ON_X87)
            x86_fix(selector, selector->current + i, ROLE_DEFINE, convention->results[i].where);
    call_fix_arguments(selector, call, signature, convention);
    if (is_direct)
        instruction->immediate = selector_value(selector, call->list[0])->constant;
    else
        x86_add_place(selector, target);
    return instruction;
}

// The area for arguments moves down with the stack pointer, and the frame pointer undoes that on return.
static void call_align_stack(Selector *selector, uint32_t alignment) {
    MachineFunction *machine = selector->machine;
    Value mask = selector_new_number(selector, -(int32_t)alignment);
    machine->values.items[mask].size = (uint8_t)x86_word(machine);
    machine->has_frame_pointer = true;
    x86_emit_m(selector, X86_AND_RM, x86_in_register(mask))->size = (uint8_t)x86_word(machine);
}

void x86_select_call(Selector *selector, const IrInstruction *call) {
    MachineFunction *machine = selector->machine;
    if (selector->current == ((const X86Selection *)selector->target_state)->tail_call)
        return;
    const IrSignature *signature = &selector->ir->signatures.items[call->index];
    X86Convention convention = x86_abi_assign(machine, signature);
    tail_check_plain_call(selector, signature);
    if ((signature->flags & IR_FUNCTION_UNMARKED) &&
        (selector->ir->signature.flags & IR_FUNCTION_MARKS_TARGETS) &&
        !x86_is_direct_callee(selector, call->list[0]))
        failure_unsupported(machine->failure, "an indirect call with the attribute nocf_check");
    machine->has_calls = true;
    machine->outgoing_size = MAXIMUM(machine->outgoing_size, convention.stack_size);
    if (convention.stack_alignment > X86_STACK_ALIGNMENT)
        call_align_stack(selector, convention.stack_alignment);
    call_pass_on_stack(selector, call, signature, &convention);

    MachineInstruction *instruction = call_emit(selector, call, signature, &convention);
    instruction->properties |=
        MACHINE_CALLS | (signature->flags & IR_FUNCTION_RETURNS_TWICE ? MACHINE_RESUMES : 0);
    const X86Registers *registers = x86_registers(machine);
    instruction->clobbers = (registers->integers | registers->vectors) &
                            ~(signature->flags & IR_FUNCTION_CLOBBERS_ALL ? 0 : registers->callee_saved);
    instruction->popped = (uint16_t)convention.popped_by_callee;
    instruction->handler = signature->handler;

    for (uint32_t i = 0; i < signature->result_count; i++) {
        if (convention.results[i].where == X86_ON_X87 && selector->use_counts[selector->current + i])
            x86_pop_x87(selector, selector->current + i, signature->results[i].type);
        else if (convention.results[i].where == X86_ON_X87)
            selector_emit(selector, X86_FPOP);
    }
}

// In 32-bit mode nearly every call has arguments on the stack, so only those that must are jumps.
static bool call_may_jump(Selector *selector, const IrSignature *signature, const X86Convention *convention) {
    const X86Convention *own = &((const X86Selection *)selector->target_state)->convention;
    for (uint32_t i = 0; i < selector->ir->signature.result_count; i++)
        if (i >= signature->result_count || convention->results[i].where != own->results[i].where)
            return false;
    if (!tail_is_required(signature))
        return selector->machine->is_optimized && x86_word(selector->machine) == 8 &&
               !convention->stack_size && !(signature->flags & IR_FUNCTION_UNMARKED);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (convention->parameters[i].where == x86_tail_target(selector->machine))
            return false;
    return convention->stack_size == own->stack_size &&
           convention->popped_by_callee == own->popped_by_callee &&
           !(signature->flags & IR_FUNCTION_UNMARKED);
}

// False if the block ends in no call that can be a jump. In 32-bit mode, the linkage table would need ebx.
static bool call_select_tail(Selector *selector) {
    X86Selection *state = selector->target_state;
    MachineFunction *machine = selector->machine;
    const CodeOptions *options = &selector->module->options;
    bool may_jump =
        tail_is_required(&selector->ir->signature) || (machine->is_optimized && x86_word(machine) == 8);
    Value number = may_jump && !options->has_sandbox_abi ? tail_find_call(selector) : VALUE_NONE;
    if (!number)
        return false;
    const IrInstruction *call = selector_at(selector, number);
    const IrSignature *signature = &selector->ir->signatures.items[call->index];
    X86Convention convention = x86_abi_assign(machine, signature);
    if (!call_may_jump(selector, signature, &convention))
        return false;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (convention.parameters[i].where == X86_ON_STACK)
            call_store_argument(selector, &signature->parameters[i], call->list[1 + i],
                                x86_incoming(selector, (int32_t)convention.parameters[i].offset));
    MachineInstruction *jump = selector_emit(selector, X86_TAIL_CALL);
    call_fix_arguments(selector, call, signature, &convention);
    if (x86_is_direct_callee(selector, call->list[0]) &&
        (x86_word(machine) == 8 || !options->is_position_independent))
        jump->immediate = selector_value(selector, call->list[0])->constant;
    else
        x86_fix(selector, call->list[0], ROLE_USE, x86_tail_target(machine));
    state->tail_call = number;
    return true;
}

void x86_select_return(Selector *selector, const IrInstruction *exit) {
    if (call_select_tail(selector))
        return;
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
