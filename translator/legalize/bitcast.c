// Bitcasts. A value is either an image in vector registers, or a string of bits in words. Each type converts
// to one of the two, and the two convert to each other.
#include "translator/legalize/legalizer.h"

static bool bitcast_has_image(const Legalizer *legalizer, Type type) {
    if (type_is_vector(type))
        return vector_is_packed(legalizer, type) && !vector_is_mask(type);
    return type_is_float(type) && !lower_target_has(legalizer, IR_FLOAT_TO_WORDS);
}

static Lowered bitcast_float_to_words(Legalizer *legalizer, Lowered value) {
    Builder *builder = &legalizer->builder;
    IrInstruction source = *ir_at(builder->function, value.parts[0]);
    Lowered words = lowered_new(legalizer, type_integer(type_width(value.type)));
    if (source.opcode == IR_CONSTANT)
        return lowered_number(legalizer, words.type, source.bits);
    words.parts[0] = build_operation(builder, IR_FLOAT_TO_WORDS, legalizer->word, value.parts[0], VALUE_NONE);
    if (words.count > 1)
        words.parts[1] = build_result(builder, words.parts[0], legalizer->word);
    return words;
}

static Lowered bitcast_float_from_words(Legalizer *legalizer, Lowered words, Type type) {
    Builder *builder = &legalizer->builder;
    Lowered result = lowered_new(legalizer, type);
    Value low = words.parts[0], high = words.parts[words.count - 1];
    uint64_t low_bits, high_bits;
    bool is_constant = ir_integer_constant(builder->function, low, &low_bits) &&
                       ir_integer_constant(builder->function, high, &high_bits);
    result.parts[0] = is_constant ? build_constant(builder, type, high_bits << 32 | low_bits)
                                  : build_operation(builder, IR_FLOAT_FROM_WORDS, type, low, high);
    return result;
}

static Type bitcast_integer_type(Legalizer *legalizer, Type type) {
    if (type_total_bits(type) > TYPE_WIDTH_LIMIT)
        failure_unsupported(legalizer->failure, "reinterpreting a %s", type_name(legalizer->arena, type));
    return type_integer(type_total_bits(type));
}

static Lowered bitcast_to_integer(Legalizer *legalizer, Lowered value) {
    if (!type_is_vector(value.type))
        return type_is_float(value.type) ? bitcast_float_to_words(legalizer, value) : value;
    Type type = bitcast_integer_type(legalizer, value.type);
    unsigned width = type_width(value.type);
    Lowered bits = lowered_zero(legalizer, type);
    for (unsigned i = 0; i < type_lanes(value.type); i++) {
        Lowered lane = lower_bitcast(legalizer, lowered_member(legalizer, value, i), type_integer(width));
        lane = lower_immediate(legalizer, IR_SHL, lower_cast(legalizer, IR_ZEXT, lane, type),
                               (uint64_t)i * width);
        bits = lower_binary(legalizer, IR_OR, bits, lane);
    }
    return bits;
}

static Lowered bitcast_from_integer(Legalizer *legalizer, Lowered bits, Type type) {
    if (!type_is_vector(type))
        return type_is_float(type) ? bitcast_float_from_words(legalizer, bits, type) : bits;
    unsigned width = type_width(type);
    Lowered *lanes = ARENA_ARRAY(legalizer->arena, Lowered, type_lanes(type));
    for (unsigned i = 0; i < type_lanes(type); i++) {
        Lowered lane =
            lower_cast(legalizer, IR_TRUNC, lower_immediate(legalizer, IR_LSHR, bits, (uint64_t)i * width),
                       type_integer(width));
        lanes[i] = lower_bitcast(legalizer, lane, type_element(type));
    }
    return lowered_from_members(legalizer, type, lanes);
}

static Value *bitcast_to_image(Legalizer *legalizer, Lowered value) {
    if (!bitcast_has_image(legalizer, value.type)) {
        Lowered bits = bitcast_to_integer(legalizer, value);
        Value *registers = ARENA_ARRAY(legalizer->arena, Value, bits.count);
        vector_assemble(legalizer, bits.parts, bits.count,
                        type_store_size(lowered_word(legalizer, bits.type)), registers);
        return registers;
    }
    if (ir_is_wide(value.type))
        return value.parts;
    return lowered_single(legalizer, value.type, build_to_vector(&legalizer->builder, value.parts[0])).parts;
}

static Lowered bitcast_from_image(Legalizer *legalizer, Value *registers, Type type) {
    if (!bitcast_has_image(legalizer, type)) {
        Lowered bits = lowered_new(legalizer, bitcast_integer_type(legalizer, type));
        for (unsigned i = 0; i < bits.count; i++)
            bits.parts[i] = vector_read(legalizer, registers, i * legalizer->word_bits / 8,
                                        lowered_word(legalizer, bits.type));
        return bitcast_from_integer(legalizer, bits, type);
    }
    Lowered result = lowered_new(legalizer, type);
    if (ir_is_wide(type))
        result.parts = registers;
    else
        result.parts[0] = build_from_vector(&legalizer->builder, type, registers[0]);
    return result;
}

// To or from a half, by way of the float that holds it.
static Lowered bitcast_half(Legalizer *legalizer, Lowered value, Type type) {
    if (type == TYPE_F16) {
        value = lower_cast(legalizer, IR_ZEXT, lower_bitcast(legalizer, value, TYPE_I16), TYPE_I32);
        return lowered_single(legalizer, type, lower_bitcast(legalizer, value, TYPE_F32).parts[0]);
    }
    value.type = TYPE_F32;
    return lower_bitcast(legalizer,
                         lower_cast(legalizer, IR_TRUNC, lower_bitcast(legalizer, value, TYPE_I32), TYPE_I16),
                         type);
}

Lowered lower_bitcast(Legalizer *legalizer, Lowered value, Type type) {
    if (value.type == type)
        return value;
    if (value.type == TYPE_F16 || type == TYPE_F16)
        return bitcast_half(legalizer, value, type);
    if (bitcast_has_image(legalizer, value.type) || bitcast_has_image(legalizer, type))
        return bitcast_from_image(legalizer, bitcast_to_image(legalizer, value), type);
    return bitcast_from_integer(legalizer, bitcast_to_integer(legalizer, value), type);
}
