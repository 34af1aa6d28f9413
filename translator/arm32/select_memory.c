// Addresses, loads and stores.
#include "translator/arm32/select.h"

static ArmForm memory_form(const ArmForm *forms, RegisterClass register_class, unsigned size,
                           bool is_aligned) {
    enum { VFP = 3, NEON };
    unsigned order = bits_lowest(size);
    if (register_class == CLASS_INTEGER)
        return forms[order];
    return forms[is_aligned && size < IR_VECTOR_BYTES ? VFP : NEON] + order - bits_lowest(ARM_WORD);
}

ArmForm arm_load_form(RegisterClass register_class, unsigned size, bool is_aligned) {
    static const ArmForm forms[] = {ARM_LDRB, ARM_LDRH, ARM_LDR, ARM_VLDR_F32, ARM_VLD1_4};
    return memory_form(forms, register_class, size, is_aligned);
}

ArmForm arm_store_form(RegisterClass register_class, unsigned size, bool is_aligned) {
    static const ArmForm forms[] = {ARM_STRB, ARM_STRH, ARM_STR, ARM_VSTR_F32, ARM_VST1_4};
    return memory_form(forms, register_class, size, is_aligned);
}

static bool memory_takes_index(ArmForm form, ArmFlexible index) {
    ArmOperandKind kind = arm_forms[form].operands[1];
    return index.value && !index.count && index.shift == ARM_LSL &&
           (kind == ARM_ADDRESS || (kind == ARM_HALF_ADDRESS && !index.amount));
}

static ArmAddress memory_indexed(Selector *selector, ArmForm form, Value address) {
    const IrInstruction *sum = selector_at(selector, address);
    bool swaps = selector_at(selector, sum->a)->opcode == IR_SHL;
    Value base = swaps ? sum->b : sum->a, other = swaps ? sum->a : sum->b;
    ArmFlexible index = arm_flexible(selector, other);
    if (!index.value)
        index = (ArmFlexible){.value = other};
    return memory_takes_index(form, index) ? (ArmAddress){base, index.value, index.amount, {0}}
                                           : (ArmAddress){.base = address};
}

ArmAddress arm_address(Selector *selector, ArmForm form, Value address, uint32_t offset) {
    const IrInstruction *sum = selector_at(selector, address);
    uint32_t number;
    // Looking through a loop's next pointer would keep the old one alive beside it.
    if (sum->opcode == IR_ADD && !selector->feeds_phi[address] && arm_number(selector, sum->b, &number) &&
        arm_reaches(form, (int32_t)(offset + number))) {
        address = sum->a;
        offset += number;
    }
    const MachineValue *value = &selector->machine->values.items[address];
    if (value->kind == VALUE_ADDRESS) {
        Reference place = value->constant;
        place.offset = (int32_t)((uint32_t)place.offset + offset);
        return (ArmAddress){.displacement = place};
    }
    if (!offset && selector_can_fold(selector, address, IR_ADD) && !selector->module->options.is_sandboxed)
        return memory_indexed(selector, form, address);
    if (arm_reaches(form, (int32_t)offset))
        return (ArmAddress){.base = address, .displacement.offset = (int32_t)offset};
    Value far = arm_new_word(selector);
    arm_emit_flexible(selector, ARM_ADD, far, address, (ArmFlexible){.number = offset});
    return (ArmAddress){.base = far};
}

ArmAddress arm_incoming(Selector *selector, int32_t offset) {
    uint32_t object =
        machine_add_frame_object(selector->machine, (FrameObject){.offset = offset, .is_incoming = true});
    return (ArmAddress){.displacement = {.kind = REFERENCE_FRAME, .index = object}};
}

static void memory_add_address(Selector *selector, MachineInstruction *instruction, ArmAddress address) {
    instruction->size = address.index ? ARM_REGISTER : ARM_IMMEDIATE;
    instruction->scale = address.amount;
    instruction->immediate = address.displacement;
    if (address.base)
        arm_use(selector, address.base);
    if (address.index)
        arm_use(selector, address.index);
}

void arm_load(Selector *selector, ArmForm form, Value result, ArmAddress address) {
    memory_add_address(selector, arm_emit(selector, form, result, VALUE_NONE, VALUE_NONE), address);
}

void arm_store(Selector *selector, ArmForm form, Value value, ArmAddress address) {
    memory_add_address(selector, arm_emit(selector, form, VALUE_NONE, value, VALUE_NONE), address);
}

void arm_take_address(Selector *selector, Value result, Reference place) {
    arm_emit(selector, ARM_ADD, result, VALUE_NONE, VALUE_NONE)->immediate = place;
}

// The legaliser leaves only aligned floats, but says nothing of vectors.
void arm_select_load(Selector *selector, const IrInstruction *load) {
    ArmForm form = arm_load_form(selector_value(selector, selector->current)->register_class, load->size,
                                 !type_is_vector(load->type));
    arm_load(selector, form, selector->current, arm_address(selector, form, load->a, 0));
    if (load->flags & IR_ATOMIC)
        arm_begin(selector, ARM_DMB);
}

void arm_select_store(Selector *selector, const IrInstruction *store) {
    const IrInstruction *source = selector_at(selector, store->b);
    Value value = source->opcode == IR_CONSTANT && source->type == TYPE_F32
                      ? selector_new_number(selector, (int32_t)source->bits)
                      : store->b;
    ArmForm form = arm_store_form(selector->machine->values.items[value].register_class, store->size,
                                  !type_is_vector(source->type));
    if (store->flags & IR_ATOMIC)
        arm_begin(selector, ARM_DMB);
    arm_store(selector, form, value, arm_address(selector, form, store->a, 0));
    if (store->flags == IR_ATOMIC)
        arm_begin(selector, ARM_DMB);
}

void arm_select_compare_swap(Selector *selector, const IrInstruction *swap) {
    enum { OPERANDS = 3 };
    arm_begin(selector, ARM_COMPARE_SWAP)->scale = (uint8_t)bits_lowest(swap->size);
    arm_fix(selector, selector->current, ROLE_DEFINE, OPERANDS);
    for (unsigned i = 0; i < OPERANDS; i++)
        arm_fix(selector, swap->operands[i], ROLE_USE, i);
}
