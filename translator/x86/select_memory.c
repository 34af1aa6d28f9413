// Loads, stores, and arithmetic straight on memory.
#include "translator/x86/select.h"

// By the logarithm of the size.
static const X86Form load_forms[CLASS_COUNT][5] = {
    [CLASS_INTEGER] = {X86_MOVZX_RM8, X86_MOVZX_RM16, X86_MOV_RM, X86_MOV_RM},
    [CLASS_VECTOR] = {[2] = X86_MOVSS_RM, X86_MOVSD_RM, X86_MOVUPS_RM},
};

static const X86Form store_forms[CLASS_COUNT][5] = {
    [CLASS_INTEGER] = {X86_MOV_MR, X86_MOV_MR, X86_MOV_MR, X86_MOV_MR},
    [CLASS_VECTOR] = {[2] = X86_MOVSS_MR, X86_MOVSD_MR, X86_MOVUPS_MR},
};

X86Form x86_load_form(RegisterClass register_class, unsigned size) {
    return load_forms[register_class][bits_lowest(size)];
}

X86Form x86_store_form(RegisterClass register_class, unsigned size) {
    return store_forms[register_class][bits_lowest(size)];
}

void x86_load(Selector *selector, Value result, X86Operand address, unsigned size) {
    if (size == type_store_size(TYPE_F80)) {
        x86_load_extended(selector, result, address);
        return;
    }
    x86_emit_dm(selector, x86_load_form(selector_value(selector, result)->register_class, size), result,
                address)
        ->size = (uint8_t)size;
}

// Only a whole word can be relocated.
static bool memory_immediate(Selector *selector, Value value, unsigned size, Reference *immediate) {
    const IrInstruction *constant = selector_at(selector, value);
    if (constant->opcode == IR_CONSTANT && constant->type == TYPE_F32) {
        *immediate = x86_number_reference((int32_t)constant->bits);
        return true;
    }
    if (!x86_immediate(selector, value, immediate))
        return false;
    if (immediate->kind == REFERENCE_NUMBER)
        immediate->offset = (int32_t)bits_sign_extend((uint64_t)immediate->offset, size * 8);
    return size == x86_pointer_size(selector->machine) || immediate->kind == REFERENCE_NUMBER;
}

// `with_register` and `with_immediate` are the _MR and _MI forms.
static void memory_write(Selector *selector, X86Form with_register, X86Form with_immediate,
                         X86Operand address, Value value, unsigned size) {
    Reference immediate;
    if (!memory_immediate(selector, value, size, &immediate)) {
        x86_emit_rm(selector, with_register, value, address, size);
        return;
    }
    MachineInstruction *instruction = x86_emit_m(selector, with_immediate, address);
    instruction->size = (uint8_t)size;
    instruction->immediate = immediate;
}

void x86_store(Selector *selector, X86Operand address, Value value, unsigned size) {
    memory_write(selector, x86_store_form(selector->machine->values.items[value].register_class, size),
                 X86_MOV_MI, address, value, size);
}

// Constants are built afresh for each use, so equal addresses may be different values.
static bool memory_same_value(const Selector *selector, Value first, Value second) {
    const IrInstruction *a = selector_at(selector, first), *b = selector_at(selector, second);
    if (first == second || a->opcode != b->opcode)
        return first == second;
    if (a->opcode == IR_ADD)
        return a->a == b->a && memory_same_value(selector, a->b, b->b);
    return ir_has_property(a, IR_FLOATING) && a->count == b->count && a->index == b->index &&
           a->bits == b->bits;
}

static bool memory_reads_target(const Selector *selector, Value value, const IrInstruction *store) {
    return selector_can_fold_load(selector, value) && selector_at(selector, value)->size == store->size &&
           memory_same_value(selector, selector_at(selector, value)->a, store->a);
}

static bool memory_update(Selector *selector, const IrInstruction *store) {
    const IrInstruction *operation = selector_at(selector, store->b);
    X86Form form = x86_arithmetic_form(operation->opcode);
    if (!form || !type_is_scalar_integer(operation->type) ||
        !selector_can_fold(selector, store->b, operation->opcode))
        return false;
    bool swapped =
        ir_has_property(operation, IR_COMMUTES) && memory_reads_target(selector, operation->b, store);
    if (!swapped && !memory_reads_target(selector, operation->a, store))
        return false;
    memory_write(selector, X86_TO_MEMORY(form), X86_WITH_IMMEDIATE(form), x86_address(selector, store->a),
                 swapped ? operation->a : operation->b, store->size);
    return true;
}

// A store is an exchange whose result is dropped.
void x86_select_atomic(Selector *selector, const IrInstruction *atomic) {
    bool compares = atomic->opcode == IR_COMPARE_SWAP;
    Value result = atomic->opcode == IR_STORE
                       ? selector_new_value(selector, selector_at(selector, atomic->b)->type)
                       : selector->current;
    RegisterSet allowed = atomic->size == 1 ? x86_registers(selector->machine)->bytes : REGISTER_ANY;
    X86Operand address = x86_address(selector, atomic->a);
    X86Form form = compares                         ? X86_LOCK_CMPXCHG_MR
                   : atomic->opcode == IR_FETCH_ADD ? X86_LOCK_XADD_MR
                                                    : X86_XCHG_MR;
    selector_emit(selector, form)->size = atomic->size;
    if (compares) {
        x86_fix(selector, result, ROLE_DEFINE, X86_EAX);
        x86_fix(selector, atomic->b, ROLE_USE, X86_EAX);
        selector_add_operand(selector, atomic->c, ROLE_USE, allowed, X86_FIELD_REG);
    } else {
        selector_add_operand(selector, result, ROLE_DEFINE, allowed, X86_FIELD_REG);
        selector_add_operand(selector, atomic->b, ROLE_TIED, allowed, X86_IMPLIED);
    }
    x86_add_place(selector, address);
}

void x86_select_store(Selector *selector, const IrInstruction *store) {
    if (store->size == type_store_size(TYPE_F80))
        x86_store_extended(selector, x86_address(selector, store->a), store->b);
    else if (store->flags == IR_ATOMIC)
        x86_select_atomic(selector, store);
    else if (!memory_update(selector, store))
        x86_store(selector, x86_address(selector, store->a), store->b, store->size);
}
