// Operands: address modes, folded loads, and the shapes of instructions.
#include "translator/x86/select.h"

// In 64-bit mode a displacement must not wrap, even if it is later displaced within an argument.
enum { ADDRESS_DEPTH = 3, NUMBER_LIMIT = 1 << 30 };

bool x86_immediate(Selector *selector, Value value, Reference *immediate) {
    const MachineValue *described = selector_value(selector, value);
    *immediate = described->constant;
    return described->kind == VALUE_IMMEDIATE;
}

bool x86_number(Selector *selector, Value value, int32_t *number) {
    Reference immediate;
    bool is_number = x86_immediate(selector, value, &immediate) && immediate.kind == REFERENCE_NUMBER;
    *number = immediate.offset;
    return is_number;
}

X86Operand x86_displaced(X86Operand address, int32_t offset) {
    address.displacement.offset = (int32_t)((uint32_t)address.displacement.offset + (uint32_t)offset);
    return address;
}

static bool address_implies_base(const Selector *selector, ReferenceKind kind) {
    return kind == REFERENCE_FRAME ||
           (kind != REFERENCE_NUMBER && selector->module->options.is_position_independent);
}

static bool address_excludes_index(const Selector *selector, ReferenceKind kind) {
    return kind != REFERENCE_FRAME && address_implies_base(selector, kind) &&
           x86_word(selector->machine) == 8;
}

static bool address_has_base(const Selector *selector, const X86Operand *address) {
    return address->base || address_implies_base(selector, address->displacement.kind);
}

static bool address_has_index(const Selector *selector, const X86Operand *address) {
    return address->index || address_excludes_index(selector, address->displacement.kind);
}

static bool address_add_offset(const Selector *selector, X86Operand *address, int64_t offset) {
    int64_t limit = address->displacement.kind == REFERENCE_NUMBER ? NUMBER_LIMIT : IR_OFFSET_LIMIT;
    offset += address->displacement.offset;
    if (x86_word(selector->machine) == 8 && (offset < -limit || offset >= limit))
        return false;
    Reference sum = address->displacement;
    sum.offset = (int32_t)offset;
    if (x86_may_wrap(selector->machine, sum))
        return false;
    address->displacement = sum;
    return true;
}

static bool address_add_constant(const Selector *selector, X86Operand *address, Reference constant) {
    ReferenceKind kind = constant.kind;
    if (kind == REFERENCE_NUMBER)
        return address_add_offset(selector, address, constant.offset);
    if (kind == REFERENCE_WIDE_NUMBER || kind == REFERENCE_SYMBOL_SLOT ||
        address->displacement.kind != REFERENCE_NUMBER)
        return false;
    X86Operand tried = *address;
    tried.displacement = constant;
    if (address_implies_base(selector, kind) && tried.base) {
        if (tried.index)
            return false;
        tried.index = tried.base;
        tried.base = VALUE_NONE;
    }
    if ((tried.index && address_excludes_index(selector, kind)) ||
        !address_add_offset(selector, &tried, address->displacement.offset))
        return false;
    *address = tried;
    return true;
}

// Recomputing a value inside an address keeps its operands alive. That is free for a constant offset, but not
// if the value is needed anyway, or is the next round of a loop variable.
static bool address_may_recompute(Selector *selector, Value value, bool only_private) {
    const IrInstruction *instruction = selector_at(selector, value);
    if (value == selector->current)
        return true;
    if (only_private)
        return selector_can_fold(selector, value, instruction->opcode);
    if (selector->feeds_phi[value])
        return false;
    return (instruction->opcode == IR_ADD && machine_is_constant(selector->machine, instruction->b)) ||
           (selector_is_local(selector, value) && !selector->is_needed[value]);
}

static void address_set_index(Selector *selector, X86Operand *address, Value index, unsigned scale,
                              bool only_private) {
    const IrInstruction *sum = selector_at(selector, index);
    int32_t offset;
    if (sum->opcode == IR_ADD && x86_number(selector, sum->b, &offset) &&
        address_may_recompute(selector, index, only_private) &&
        address_add_offset(selector, address, (int64_t)offset * (1 << scale)))
        index = sum->a;
    address->index = index;
    address->scale = (uint8_t)scale;
}

static bool address_add(Selector *selector, X86Operand *address, Value value, int depth, bool only_private);

// Adds the operands of `value` in its place. Leaves the address as it was if that fails.
static bool address_absorb(Selector *selector, X86Operand *address, Value value, int depth,
                           bool only_private) {
    const IrInstruction *instruction = selector_at(selector, value);
    IrOpcode opcode = instruction->opcode;
    int32_t number;
    if ((opcode != IR_ADD && opcode != IR_SHL && opcode != IR_MUL) ||
        !address_may_recompute(selector, value, only_private))
        return false;
    if (opcode == IR_ADD) {
        for (int inner = depth - 1; inner >= 0; inner = inner ? 0 : -1) {
            X86Operand tried = *address;
            if (address_add(selector, &tried, instruction->b, inner, only_private) &&
                address_add(selector, &tried, instruction->a, inner, only_private)) {
                *address = tried;
                return true;
            }
        }
        return false;
    }
    if (address_has_index(selector, address) || !x86_number(selector, instruction->b, &number))
        return false;
    if (opcode == IR_SHL && number >= 1 && number <= 3) {
        address_set_index(selector, address, instruction->a, (unsigned)number, only_private);
        return true;
    }
    if (opcode != IR_MUL || address_has_base(selector, address) ||
        (number != 3 && number != 5 && number != 9))
        return false;
    address->base = address->index = instruction->a;
    address->scale = (uint8_t)bits_lowest((uint64_t)number - 1);
    return true;
}

static bool address_add(Selector *selector, X86Operand *address, Value value, int depth, bool only_private) {
    if (machine_is_constant(selector->machine, value) &&
        address_add_constant(selector, address, selector_value(selector, value)->constant))
        return true;
    if (depth > 0 && address_absorb(selector, address, value, depth, only_private))
        return true;
    if (address_has_base(selector, address) && address_has_index(selector, address))
        return false;
    *(address_has_base(selector, address) ? &address->index : &address->base) = value;
    return true;
}

X86Operand x86_address(Selector *selector, Value address) {
    X86Operand operand = {0};
    address_add(selector, &operand, address, ADDRESS_DEPTH, false);
    return operand;
}

X86Operand x86_private_address(Selector *selector, Value address) {
    X86Operand operand = {0};
    address_add(selector, &operand, address, ADDRESS_DEPTH, true);
    return operand;
}

X86Operand x86_scratch(Selector *selector, int32_t offset) {
    X86Selection *state = selector->target_state;
    if (!state->scratch)
        state->scratch =
            1 + machine_add_frame_object(
                    selector->machine, (FrameObject){.size = X86_SCRATCH_SIZE, .alignment = IR_VECTOR_BYTES});
    return (X86Operand){
        .displacement = {.kind = REFERENCE_FRAME, .index = state->scratch - 1, .offset = offset}};
}

X86Operand x86_incoming(Selector *selector, int32_t offset) {
    uint32_t object =
        machine_add_frame_object(selector->machine, (FrameObject){.offset = offset, .is_incoming = true});
    return (X86Operand){.displacement = {.kind = REFERENCE_FRAME, .index = object}};
}

X86Operand x86_in_register(Value value) {
    return (X86Operand){.value = value, .needs_register = true};
}

// Slots and pooled constants are aligned to their size, which a packed instruction needs.
X86Operand x86_value(Selector *selector, Value value, unsigned size) {
    const MachineValue *described = selector_value(selector, value);
    if (size <= described->size && described->kind == VALUE_POOLED &&
        described->constant.kind == REFERENCE_DATA)
        return (X86Operand){.displacement = described->constant};
    bool may_be_unaligned = described->kind == VALUE_INCOMING && size == IR_VECTOR_BYTES;
    return (X86Operand){
        .value = value, .size = (uint8_t)size, .needs_register = size > described->size || may_be_unaligned};
}

X86Operand x86_source(Selector *selector, Value value, unsigned size) {
    const IrInstruction *load = selector_at(selector, value);
    if (selector_can_fold_load(selector, value) && load->size >= size &&
        (size < IR_VECTOR_BYTES || load->access_alignment >= IR_VECTOR_BYTES))
        return x86_address(selector, load->a);
    return x86_value(selector, value, size);
}

static RegisterSet x86_registers_of_size(const Selector *selector, unsigned size) {
    return size == 1 ? x86_registers(selector->machine)->bytes : REGISTER_ANY;
}

// The low half of an i64 is read where the whole is, which spares a copy. A load is better narrowed.
static Value x86_holder_of(const Selector *selector, Value value) {
    const IrInstruction *half = selector_at(selector, value);
    bool is_nearby = half->opcode == IR_LOW_HALF && selector_is_local(selector, value);
    return is_nearby && selector_at(selector, half->a)->opcode != IR_LOAD ? half->a : value;
}

void x86_add_place(Selector *selector, X86Operand operand) {
    if (operand.value) {
        selector_add_operand(selector, x86_holder_of(selector, operand.value),
                             operand.needs_register ? ROLE_USE : ROLE_USE_ANYWHERE,
                             x86_registers_of_size(selector, operand.size), X86_FIELD_RM);
        return;
    }
    if (operand.base)
        selector_add_operand(selector, operand.base, ROLE_USE, REGISTER_ANY, X86_FIELD_BASE);
    if (operand.index)
        selector_add_operand(selector, operand.index, ROLE_USE, REGISTER_ANY, X86_FIELD_INDEX);
    MachineInstruction *instruction = &VECTOR_LAST(&selector->machine->instructions);
    instruction->scale = operand.scale;
    instruction->displacement = operand.displacement;
}

void x86_fix(Selector *selector, Value value, OperandRole role, X86Register number) {
    selector_add_operand(selector, value, role, REGISTER_BIT(number), X86_IMPLIED);
}

MachineInstruction *x86_emit_m(Selector *selector, X86Form form, X86Operand operand) {
    MachineInstruction *instruction = selector_emit(selector, form);
    x86_add_place(selector, operand);
    return instruction;
}

MachineInstruction *x86_emit_rm(Selector *selector, X86Form form, Value reg, X86Operand operand,
                                unsigned size) {
    MachineInstruction *instruction = selector_emit(selector, form);
    instruction->size = (uint8_t)size;
    selector_add_operand(selector, x86_holder_of(selector, reg), ROLE_USE,
                         x86_registers_of_size(selector, size), X86_FIELD_REG);
    x86_add_place(selector, operand);
    return instruction;
}

MachineInstruction *x86_emit_dm(Selector *selector, X86Form form, Value result, X86Operand operand) {
    MachineInstruction *instruction = selector_emit(selector, form);
    instruction->size = (uint8_t)x86_size(selector, result);
    selector_add_operand(selector, result, ROLE_DEFINE, REGISTER_ANY, X86_FIELD_REG);
    x86_add_place(selector, operand);
    return instruction;
}

static MachineInstruction *x86_emit_tied(Selector *selector, X86Form form, Value result, Value input,
                                         X86Field field) {
    MachineInstruction *instruction = selector_emit(selector, form);
    instruction->size = (uint8_t)x86_size(selector, result);
    selector_add_operand(selector, result, ROLE_DEFINE, REGISTER_ANY, field);
    selector_add_operand(selector, input, ROLE_TIED, REGISTER_ANY, X86_IMPLIED);
    return instruction;
}

MachineInstruction *x86_emit_tm(Selector *selector, X86Form form, Value result, Value input,
                                X86Operand operand) {
    MachineInstruction *instruction = x86_emit_tied(selector, form, result, input, X86_FIELD_REG);
    x86_add_place(selector, operand);
    return instruction;
}

MachineInstruction *x86_emit_t(Selector *selector, X86Form form, Value result, Value input) {
    return x86_emit_tied(selector, form, result, input,
                         x86_forms[form].operands == X86_IN_OPCODE ? X86_FIELD_REG : X86_FIELD_RM);
}

void x86_allow_commuting(Selector *selector, MachineInstruction *instruction) {
    const MachineOperand *operands = machine_operands(selector->machine, instruction);
    if (instruction->operand_count != 3 || operands[2].field != X86_FIELD_RM)
        return;
    // The tied value must be as fit to be read from its slot as the other.
    const MachineValue *tied = selector_value(selector, operands[1].value);
    bool is_fit = tied->size == selector_value(selector, operands[2].value)->size &&
                  (tied->kind != VALUE_INCOMING || tied->size < IR_VECTOR_BYTES);
    if (is_fit || operands[2].role == ROLE_USE)
        instruction->properties |= MACHINE_COMMUTES;
}
