// Parameters, calls and returns. Arguments are stored into an area at the bottom of the frame, so the stack
// pointer stays put between prologue and epilogue.
#include "translator/arm64/select.h"
#include "translator/codegen/tail.h"

// Where a variadic function keeps its argument registers: the vectors, then the integers.
enum {
    SAVED_INTEGERS = A64_ARGUMENT_REGISTERS * IR_VECTOR_BYTES,
    SAVED_SIZE = SAVED_INTEGERS + A64_ARGUMENT_REGISTERS * A64_WORD
};

// The parameters are the first instructions of the function.
static Value call_first_parameter(const Selector *selector) {
    return selector->ir->blocks.items[0].first;
}

// How often the lanes of an integer vector double on their way, so that they fill half a register.
static unsigned call_doublings(const IrParameter *part) {
    bool is_short =
        type_is_vector(part->type) && type_is_integer(part->type) && type_total_bits(part->leaf) < 64;
    return is_short ? bits_lowest(64 / type_total_bits(part->leaf)) : 0;
}

static bool call_changes_class(const IrParameter *part) {
    return type_is_scalar_integer(part->type) && a64_abi_class(part) == CLASS_VECTOR;
}

// The value as its slot holds it.
static Value call_pack(Selector *selector, const IrParameter *part, Value value) {
    for (unsigned i = 0; i < call_doublings(part) + call_changes_class(part); i++) {
        Value packed = a64_new_vector(selector);
        if (call_changes_class(part))
            a64_emit(selector, A64_FMOV_FROM_WORD, a64_size(selector, value), packed, value, VALUE_NONE);
        else
            a64_emit(selector, A64_ZIP1, a64_lane_size(part->type) + i, packed, value, value);
        value = packed;
    }
    return value;
}

// What to define from a slot, for call_unpack to make the value of.
static Value call_packed_value(Selector *selector, const IrParameter *part, Value value) {
    return call_doublings(part) || call_changes_class(part) ? a64_new_vector(selector) : value;
}

static void call_unpack(Selector *selector, const IrParameter *part, Value value, Value packed) {
    if (call_changes_class(part))
        a64_emit(selector, A64_FMOV_TO_WORD, a64_size(selector, value), value, packed, VALUE_NONE);
    for (unsigned i = call_doublings(part); i--;) {
        Value narrower = i ? a64_new_vector(selector) : value;
        a64_emit(selector, A64_UZP1, a64_lane_size(part->type) + i, narrower, packed, packed);
        packed = narrower;
    }
}

// Stores the parts that go on the stack. Returns what the slots hold, for call_fix_uses.
static const Value *call_send(Selector *selector, const IrParameter *parts, const A64Slot *slots,
                              const Value *values, uint32_t count, bool jumps) {
    Value *packed = ARENA_ARRAY(selector->machine->arena, Value, count);
    for (uint32_t i = 0; i < count; i++) {
        packed[i] = call_pack(selector, &parts[i], values[i]);
        if (slots[i].where != A64_ON_STACK)
            continue;
        A64Address outgoing = {
            .displacement = {.kind = REFERENCE_OUTGOING, .offset = (int32_t)slots[i].offset}};
        a64_store(selector, a64_size_of_bytes(slots[i].size), packed[i],
                  jumps ? a64_incoming(selector, slots[i].offset) : outgoing);
    }
    return packed;
}

static void call_fix_uses(Selector *selector, const A64Slot *slots, const Value *packed, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (slots[i].where != A64_ON_STACK)
            a64_fix(selector, packed[i], ROLE_USE, slots[i].where);
}

// Has the latest instruction define the registers of consecutive values from `first`. Returns what they hold.
static const Value *call_expect(Selector *selector, const IrParameter *parts, const A64Slot *slots,
                                Value first, uint32_t count) {
    Value *packed = ARENA_ARRAY(selector->machine->arena, Value, count);
    for (uint32_t i = 0; i < count; i++) {
        packed[i] = call_packed_value(selector, &parts[i], first + i);
        if (slots[i].where != A64_ON_STACK)
            a64_fix(selector, packed[i], ROLE_DEFINE, slots[i].where);
    }
    return packed;
}

void a64_select_parameters(Selector *selector) {
    A64Selection *state = selector->target_state;
    const IrSignature *signature = &selector->ir->signature;
    state->convention = a64_abi_assign(selector->machine, signature);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const A64Slot *slot = &state->convention.parameters[i];
        MachineValue *value = &selector->machine->values.items[call_first_parameter(selector) + i];
        if (slot->where == A64_ON_STACK && slot->size == value->size && !tail_is_required(signature)) {
            value->kind = VALUE_INCOMING;
            value->slot = a64_incoming(selector, slot->offset).displacement.index;
        }
    }
}

static A64Address call_saved_argument(Selector *selector, unsigned offset) {
    A64Selection *state = selector->target_state;
    if (!state->saved_arguments)
        state->saved_arguments =
            1 + machine_add_frame_object(selector->machine,
                                         (FrameObject){.size = SAVED_SIZE, .alignment = IR_VECTOR_BYTES});
    return (A64Address){.displacement = {.kind = REFERENCE_FRAME,
                                         .index = state->saved_arguments - 1,
                                         .offset = (int32_t)offset}};
}

// Adds them to the instruction that defines the parameters.
static void call_save_unnamed_arguments(Selector *selector) {
    const unsigned *taken = ((const A64Selection *)selector->target_state)->convention.taken;
    Value integers[A64_ARGUMENT_REGISTERS], vectors[A64_ARGUMENT_REGISTERS];
    unsigned vector_end =
        selector->ir->signature.flags & IR_FUNCTION_NO_VECTOR_REGISTERS ? 0 : COUNT_OF(vectors);
    for (unsigned i = taken[CLASS_INTEGER]; i < COUNT_OF(integers); i++)
        a64_fix(selector, integers[i] = a64_new_word(selector), ROLE_DEFINE, i);
    for (unsigned i = taken[CLASS_VECTOR]; i < vector_end; i++)
        a64_fix(selector, vectors[i] = a64_new_vector(selector), ROLE_DEFINE, A64_V0 + i);
    for (unsigned i = taken[CLASS_INTEGER]; i < COUNT_OF(integers); i++)
        a64_store(selector, A64_SIZE_64, integers[i],
                  call_saved_argument(selector, SAVED_INTEGERS + i * A64_WORD));
    for (unsigned i = taken[CLASS_VECTOR]; i < vector_end; i++)
        a64_store(selector, A64_SIZE_128, vectors[i], call_saved_argument(selector, i * IR_VECTOR_BYTES));
}

void a64_select_entry(Selector *selector) {
    const A64Selection *state = selector->target_state;
    const IrSignature *signature = &selector->ir->signature;
    const A64Slot *slots = state->convention.parameters;
    Value first = call_first_parameter(selector);
    selector_emit(selector, A64_NOTHING);
    const Value *packed =
        call_expect(selector, signature->parameters, slots, first, signature->parameter_count);
    if (state->saved_arguments)
        call_save_unnamed_arguments(selector);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (!selector->use_counts[first + i] ||
            selector->machine->values.items[first + i].kind == VALUE_INCOMING)
            continue;
        if (slots[i].where == A64_ON_STACK)
            a64_load(selector, a64_size_of_bytes(slots[i].size), packed[i],
                     a64_incoming(selector, slots[i].offset));
        call_unpack(selector, &signature->parameters[i], first + i, packed[i]);
    }
}

// A va_list has the next stack argument, the ends of the saved integers and vectors, and how far before those
// the next of each lies.
void a64_select_varargs_start(Selector *selector, Value list) {
    const A64Convention *named = &((const A64Selection *)selector->target_state)->convention;
    const A64Address places[] = {a64_incoming(selector, named->stack_size),
                                 call_saved_argument(selector, SAVED_SIZE),
                                 call_saved_argument(selector, SAVED_INTEGERS)};
    int32_t offset = 0;
    for (size_t i = 0; i < COUNT_OF(places); i++, offset += A64_WORD) {
        Value address = a64_new_word(selector);
        a64_take_address(selector, address, places[i].displacement);
        a64_store(selector, A64_SIZE_64, address, a64_address(selector, list, offset, A64_SIZE_64));
    }
    for (int i = 0; i < CLASS_COUNT; i++, offset += sizeof(int32_t)) {
        int32_t distance = ((int32_t)named->taken[i] - A64_ARGUMENT_REGISTERS) *
                           (i == CLASS_INTEGER ? A64_WORD : IR_VECTOR_BYTES);
        Value number = selector_new_number(selector, distance);
        a64_store(selector, A64_SIZE_32, number, a64_address(selector, list, offset, A64_SIZE_32));
    }
}

// Emits the call with all that it reads. For a callee that is far away, the linker adds a veneer.
static MachineInstruction *call_emit(Selector *selector, const IrInstruction *call,
                                     const A64Convention *convention, A64Form direct, A64Form indirect) {
    const IrSignature *signature = &selector->ir->signatures.items[call->index];
    const IrInstruction *callee = selector_at(selector, call->list[0]);
    bool is_direct = callee->opcode == IR_SYMBOL && !callee->bits;
    const Value *packed = call_send(selector, signature->parameters, convention->parameters, call->list + 1,
                                    signature->parameter_count, direct == A64_TAIL_CALL);
    MachineInstruction *instruction = a64_emit(selector, is_direct ? direct : indirect, 0, VALUE_NONE,
                                               is_direct ? VALUE_NONE : call->list[0], VALUE_NONE);
    if (is_direct)
        instruction->immediate = selector_value(selector, call->list[0])->constant;
    call_fix_uses(selector, convention->parameters, packed, signature->parameter_count);
    return instruction;
}

void a64_select_call(Selector *selector, const IrInstruction *call) {
    MachineFunction *machine = selector->machine;
    if (selector->current == ((const A64Selection *)selector->target_state)->tail_call)
        return;
    const IrSignature *signature = &selector->ir->signatures.items[call->index];
    A64Convention convention = a64_abi_assign(machine, signature);
    tail_check_plain_call(selector, signature);
    machine->has_calls = true;
    machine->outgoing_size = MAXIMUM(machine->outgoing_size, convention.stack_size);
    MachineInstruction *instruction = call_emit(selector, call, &convention, A64_BL, A64_BLR);
    instruction->properties =
        MACHINE_CALLS | (signature->flags & IR_FUNCTION_RETURNS_TWICE ? MACHINE_RESUMES : 0);
    instruction->clobbers = (A64_INTEGERS | A64_VECTORS) &
                            ~(signature->flags & IR_FUNCTION_CLOBBERS_ALL ? 0 : machine->callee_saved);
    instruction->handler = signature->handler;
    const Value *packed = call_expect(selector, signature->results, convention.results, selector->current,
                                      signature->result_count);
    for (uint32_t i = 0; i < signature->result_count; i++)
        call_unpack(selector, &signature->results[i], selector->current + i, packed[i]);
}

// False if the block ends in no call that can be a jump.
static bool call_select_tail(Selector *selector) {
    A64Selection *state = selector->target_state;
    Value number = tail_find_call(selector);
    if (!number)
        return false;
    const IrInstruction *call = selector_at(selector, number);
    const IrSignature *own = &selector->ir->signature,
                      *signature = &selector->ir->signatures.items[call->index];
    for (uint32_t i = 0; i < own->result_count; i++)
        if (own->results[i].leaf != signature->results[i].leaf)
            return false;
    A64Convention convention = a64_abi_assign(selector->machine, signature);
    if (convention.stack_size &&
        !(tail_is_required(signature) && convention.stack_size == state->convention.stack_size))
        return false;
    call_emit(selector, call, &convention, A64_TAIL_CALL, A64_TAIL_CALL);
    state->tail_call = number;
    return true;
}

void a64_select_return(Selector *selector, const IrInstruction *exit) {
    if (call_select_tail(selector))
        return;
    const A64Slot *slots = ((const A64Selection *)selector->target_state)->convention.results;
    const Value *packed =
        call_send(selector, selector->ir->signature.results, slots, exit->list, exit->count, false);
    selector_emit(selector, A64_LEAVE);
    call_fix_uses(selector, slots, packed, exit->count);
}
