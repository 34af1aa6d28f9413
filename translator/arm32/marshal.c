// Between values and the slots of the calling convention. A value has a whole unit to itself, while arguments
// lie side by side in the same registers, so those that share one are packed into it and taken out again.
#include "translator/arm32/select.h"

enum { INLINE_COPY_WORDS = 8, VECTOR_WORDS = IR_VECTOR_BYTES / ARM_WORD, HALF_VECTOR_BITS = 64 };

static bool marshal_is_by_value(const IrParameter *part) {
    return part->flags & IR_PARAMETER_BY_VALUE;
}

// Its lanes travel widened, so that they fill a d register.
static bool marshal_is_short_vector(const IrParameter *part) {
    return type_is_vector(part->type) && type_total_bits(part->leaf) < HALF_VECTOR_BITS;
}

bool arm_stays_on_stack(const IrParameter *part, const ArmSlot *slot) {
    return !slot->is_in_floats && !slot->core_words && !marshal_is_short_vector(part);
}

static unsigned marshal_unit(const Selector *selector, const ArmSlot *slot) {
    return ARM_FIRST_UNIT + slot->first / arm_unit_words(selector->machine);
}

static unsigned marshal_word_in_unit(const Selector *selector, const ArmSlot *slot) {
    return slot->first % arm_unit_words(selector->machine);
}

static Value marshal_new_unit(Selector *selector) {
    return selector_new_value(selector,
                              arm_unit_words(selector->machine) == VECTOR_WORDS ? TYPE_V4I32 : TYPE_F64);
}

static ArmAddress marshal_outgoing(uint32_t offset) {
    return (ArmAddress){.displacement = {.kind = REFERENCE_OUTGOING, .offset = (int32_t)offset}};
}

// Reads no further than the end of the object.
static Value marshal_load_word(Selector *selector, Value object, uint32_t size, uint32_t offset) {
    if (offset >= size)
        return selector_new_number(selector, 0);
    uint32_t left = MINIMUM(size - offset, ARM_WORD);
    ArmForm form = arm_load_form(CLASS_INTEGER, left == 3 ? 2 : left, false);
    Value word = arm_new_word(selector);
    arm_load(selector, form, word, arm_address(selector, form, object, offset));
    if (left != 3)
        return word;
    Value whole = arm_new_word(selector), last = marshal_load_word(selector, object, size, offset + 2);
    arm_emit_flexible(selector, ARM_ORR, whole, word, (ArmFlexible){last, .amount = 16});
    return whole;
}

static void marshal_send_word(Selector *selector, ArmTransfer *transfer, const ArmSlot *slot, uint32_t index,
                              Value word) {
    if (index < slot->core_words)
        transfer->registers[slot->first + index] = word;
    else
        arm_store(selector, ARM_STR, word,
                  marshal_outgoing(slot->offset + (index - slot->core_words) * ARM_WORD));
}

static void marshal_copy_in_loop(Selector *selector, const ArmSlot *slot, Value object, uint32_t count) {
    Value to = arm_new_word(selector), from = arm_new_word(selector);
    arm_take_address(selector, to, marshal_outgoing(slot->offset).displacement);
    arm_emit_flexible(selector, ARM_ADD, from, object, (ArmFlexible){.number = slot->core_words * ARM_WORD});
    const Value operands[] = {to, from, selector_new_number(selector, (int32_t)count)};
    arm_begin(selector, ARM_COPY_WORDS)->clobbers = (RegisterSet)bits_mask(COUNT_OF(operands));
    for (unsigned i = 0; i < COUNT_OF(operands); i++)
        arm_fix(selector, operands[i], ROLE_USE, i);
}

// The words for registers come last, so that they need not outlive the copying.
static void marshal_send_object(Selector *selector, ArmTransfer *transfer, const ArmSlot *slot, Value object,
                                uint32_t size) {
    uint32_t next = slot->core_words;
    if (slot->words - next > INLINE_COPY_WORDS) {
        marshal_copy_in_loop(selector, slot, object, size / ARM_WORD - next);
        next = size / ARM_WORD;
    }
    for (uint32_t i = next; i < slot->words; i++)
        marshal_send_word(selector, transfer, slot, i,
                          marshal_load_word(selector, object, size, i * ARM_WORD));
    for (uint32_t i = 0; i < slot->core_words; i++)
        marshal_send_word(selector, transfer, slot, i,
                          marshal_load_word(selector, object, size, i * ARM_WORD));
}

static Value marshal_widen(Selector *selector, Type type, Value vector) {
    for (unsigned width = type_width(type); width * type_lanes(type) < HALF_VECTOR_BITS; width *= 2) {
        Value wider = selector_new_value(selector, TYPE_V4I32);
        arm_emit(selector, ARM_VMOVL_8 + bits_lowest(width / 8), wider, vector, VALUE_NONE);
        vector = wider;
    }
    return vector;
}

static void marshal_narrow(Selector *selector, Type type, Value result, Value vector) {
    for (unsigned width = HALF_VECTOR_BITS / type_lanes(type) / 2; width >= type_width(type); width /= 2) {
        Value narrower = width == type_width(type) ? result : selector_new_value(selector, TYPE_V4I32);
        arm_emit(selector, ARM_VMOVN_8 + bits_lowest(width / 8), narrower, vector, VALUE_NONE);
        vector = narrower;
    }
}

// A slot at the start of a unit is always filled before those above it.
static void marshal_pack(Selector *selector, ArmTransfer *transfer, const ArmSlot *slot, Value value) {
    Value *held = &transfer->registers[marshal_unit(selector, slot)];
    unsigned word = marshal_word_in_unit(selector, slot);
    if (word || arm_is_core(selector, value)) {
        Value packed = marshal_new_unit(selector);
        arm_move_words(selector, (ArmWords){packed, word}, *held, (ArmWords){value, 0}, slot->words);
        value = packed;
    }
    *held = value;
}

static void marshal_send_part(Selector *selector, ArmTransfer *transfer, const ArmSlot *slot, Value value) {
    if (slot->is_in_floats) {
        marshal_pack(selector, transfer, slot, value);
    } else if (arm_is_core(selector, value)) {
        marshal_send_word(selector, transfer, slot, 0, value);
    } else if (!slot->core_words) {
        arm_store(selector, arm_store_form(CLASS_VECTOR, slot->words * ARM_WORD, true), value,
                  marshal_outgoing(slot->offset));
    } else {
        Value words[VECTOR_WORDS] = {0};
        for (uint32_t i = 0; i < slot->words; i++)
            words[i] = arm_new_word(selector);
        arm_split(selector, words, value, slot->words);
        for (uint32_t i = 0; i < slot->words; i++)
            marshal_send_word(selector, transfer, slot, i, words[i]);
    }
}

void arm_send(Selector *selector, ArmTransfer *transfer, const Value *values) {
    for (uint32_t i = 0; i < transfer->count; i++) {
        const IrParameter *part = &transfer->parts[i];
        if (marshal_is_by_value(part))
            marshal_send_object(selector, transfer, &transfer->slots[i], values[i], part->size);
        else
            marshal_send_part(selector, transfer, &transfer->slots[i],
                              marshal_is_short_vector(part) ? marshal_widen(selector, part->leaf, values[i])
                                                            : values[i]);
    }
}

void arm_expect(Selector *selector, ArmTransfer *transfer, Value first) {
    for (uint32_t i = 0; i < transfer->count; i++) {
        const ArmSlot *slot = &transfer->slots[i];
        Value value = first + i;
        if (marshal_is_by_value(&transfer->parts[i]) || !selector->use_counts[value])
            continue;
        bool is_core = arm_is_core(selector, value);
        for (unsigned n = 0; n < slot->core_words; n++)
            transfer->registers[slot->first + n] = is_core ? value : arm_new_word(selector);
        if (!slot->is_in_floats)
            continue;
        bool is_direct = !marshal_word_in_unit(selector, slot) && !is_core &&
                         !marshal_is_short_vector(&transfer->parts[i]);
        transfer->registers[marshal_unit(selector, slot)] = is_direct ? value : marshal_new_unit(selector);
    }
}

static void marshal_receive_part(Selector *selector, const ArmTransfer *transfer, const ArmSlot *slot,
                                 Value value) {
    if (slot->is_in_floats) {
        ArmWords source = {transfer->registers[marshal_unit(selector, slot)],
                           marshal_word_in_unit(selector, slot)};
        if (source.first || arm_is_core(selector, value))
            arm_move_words(selector, (ArmWords){value, 0}, VALUE_NONE, source, slot->words);
        else if (source.value != value)
            arm_copy(selector, value, source.value);
    } else if (!arm_is_core(selector, value)) {
        Value words[VECTOR_WORDS] = {0};
        for (uint32_t i = 0; i < slot->words; i++) {
            words[i] = i < slot->core_words ? transfer->registers[slot->first + i] : arm_new_word(selector);
            if (i >= slot->core_words)
                arm_load(selector, ARM_LDR, words[i],
                         arm_incoming(selector, (int32_t)(slot->offset + (i - slot->core_words) * ARM_WORD)));
        }
        arm_join(selector, value, words, slot->words);
    }
}

// Going backwards, the part at the start of a unit tends to come last, and then takes over the register.
void arm_receive(Selector *selector, const ArmTransfer *transfer, Value first) {
    for (uint32_t i = transfer->count; i--;) {
        const IrParameter *part = &transfer->parts[i];
        if (marshal_is_by_value(part) || !selector->use_counts[first + i] ||
            arm_stays_on_stack(part, &transfer->slots[i]))
            continue;
        Value value = marshal_is_short_vector(part) ? selector_new_value(selector, TYPE_V4I32) : first + i;
        marshal_receive_part(selector, transfer, &transfer->slots[i], value);
        if (value != first + i)
            marshal_narrow(selector, part->leaf, first + i, value);
    }
}

void arm_fix_registers(Selector *selector, const ArmTransfer *transfer, OperandRole role) {
    for (unsigned number = 0; number < REGISTER_LIMIT; number++)
        if (transfer->registers[number])
            arm_fix(selector, transfer->registers[number], role, number);
}
