// Operations that a vector unit may lack, made from those it has. Each is far shorter than going lane by
// lane.
#include "translator/legalize/legalizer.h"

enum { LANE_SHIFT_LIMIT = 4 }; // lanes in a register

// The shift by the low bytes of `counts`, which may be followed by anything.
static Value expand_shift_by_first(Legalizer *legalizer, const Operation *operation, Value part,
                                   Value counts) {
    Builder *builder = &legalizer->builder;
    Value mask =
        build_wide_constant(builder, TYPE_V16I8, (uint8_t[IR_VECTOR_BYTES]){type_width(operation->type) - 1});
    return build_operation(builder, operation->opcode, vector_register_type(operation->type), part,
                           build_operation(builder, IR_AND, TYPE_V16I8, counts, mask));
}

// The vector whose first lane fills this register, or VALUE_NONE.
static Value expand_splat_source(const Legalizer *legalizer, Value part, unsigned size) {
    const IrInstruction *shuffle = ir_at(legalizer->builder.function, part);
    if (shuffle->opcode != IR_SHUFFLE)
        return VALUE_NONE;
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        if (shuffle->bytes[i] != IR_ANY_BYTE && shuffle->bytes[i] != i % size)
            return VALUE_NONE;
    return shuffle->a;
}

// Shifts the whole register once for each lane, and takes that lane from it.
static Value expand_shift_each_lane(Legalizer *legalizer, const Operation *operation, unsigned part) {
    unsigned size = type_width(operation->type) / 8;
    Value shifted[LANE_SHIFT_LIMIT];
    uint32_t sources[IR_VECTOR_BYTES];
    for (unsigned lane = 0; lane < IR_VECTOR_BYTES / size; lane++) {
        for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
            sources[i] = i < size ? lane * size + i : INDEX_NONE;
        Value counts = vector_permute(legalizer, TYPE_V16I8, &operation->b.parts[part], sources).parts[0];
        shifted[lane] = expand_shift_by_first(legalizer, operation, operation->a.parts[part], counts);
    }
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        sources[i] = i / size * IR_VECTOR_BYTES + i;
    return vector_permute(legalizer, TYPE_V16I8, shifted, sources).parts[0];
}

bool vector_expand_shift(Legalizer *legalizer, const Operation *operation, Lowered *result) {
    unsigned size = type_width(operation->type) / 8;
    *result = lowered_new(legalizer, operation->type);
    for (unsigned i = 0; i < result->count; i++) {
        Value counts = expand_splat_source(legalizer, operation->b.parts[i], size);
        if (!counts && IR_VECTOR_BYTES / size > LANE_SHIFT_LIMIT)
            return false;
        result->parts[i] = counts ? expand_shift_by_first(legalizer, operation, operation->a.parts[i], counts)
                                  : expand_shift_each_lane(legalizer, operation, i);
    }
    return true;
}

// Taking away the sign bit, once it has moved, spreads it.
Lowered vector_expand_signed_shift(Legalizer *legalizer, Lowered value, Lowered amounts) {
    uint64_t amount = 0, top = bits_sign(value.lane_bits);
    Lowered sign =
        vector_uniform_constant(legalizer, amounts, &amount)
            ? lowered_number(legalizer, value.type, top >> amount % value.lane_bits)
            : lower_binary(legalizer, IR_LSHR, lowered_number(legalizer, value.type, top), amounts);
    Lowered shifted = lower_binary(legalizer, IR_LSHR, value, amounts);
    return lower_binary(legalizer, IR_SUB, lower_binary(legalizer, IR_XOR, shifted, sign), sign);
}

// Lane i of the result is lane (i & keep) ^ flip.
static Lowered expand_reorder(Legalizer *legalizer, Lowered vector, unsigned keep, unsigned flip) {
    unsigned count = type_lanes(vector.type);
    uint32_t *lanes = ARENA_ARRAY(legalizer->arena, uint32_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = (i & keep) ^ flip;
    return vector_shuffle(legalizer, vector, vector, lanes, count);
}

// The same registers, with lanes of another width.
static Lowered expand_retype(Lowered vector, unsigned lane_bits) {
    vector.type = type_vector(type_integer(lane_bits), type_total_bits(vector.type) / lane_bits);
    vector.lane_bits = (uint16_t)lane_bits;
    return vector;
}

static Lowered expand_compare_words(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b) {
    return vector_mask_lanes(
        legalizer, lower_compare(legalizer, predicate, expand_retype(a, 32), expand_retype(b, 32)), 32);
}

// The high words decide, unless they are equal. The low ones have no sign.
Lowered vector_expand_compare(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b) {
    if (predicate != IR_EQ) {
        uint64_t bias = bits_sign(32) | (predicate == IR_UGT ? bits_sign(64) : 0);
        a = lower_immediate(legalizer, IR_XOR, a, bias);
        b = lower_immediate(legalizer, IR_XOR, b, bias);
    }
    Lowered equal = expand_compare_words(legalizer, IR_EQ, a, b), holds;
    if (predicate == IR_EQ) {
        holds = lower_binary(legalizer, IR_AND, equal, expand_reorder(legalizer, equal, ~0U, 1));
    } else {
        Lowered greater = expand_compare_words(legalizer, IR_SGT, a, b);
        holds = lower_binary(legalizer, IR_AND, equal, expand_reorder(legalizer, greater, ~1U, 0));
        holds = expand_reorder(legalizer, lower_binary(legalizer, IR_OR, holds, greater), ~1U, 1);
    }
    return vector_as_mask(expand_retype(holds, 64));
}

Lowered vector_swap_bytes(Legalizer *legalizer, Lowered value) {
    unsigned size = value.lane_bits / 8U;
    uint32_t *sources = ARENA_ARRAY(legalizer->arena, uint32_t, type_store_size(value.type));
    for (unsigned i = 0; i < type_store_size(value.type); i++)
        sources[i] = i ^ (size - 1);
    return vector_permute(legalizer, value.type, value.parts, sources);
}

static Lowered expand_power_of_two(Legalizer *legalizer, Type type, unsigned exponent) {
    uint64_t bits = type_width(type) == 32 ? (127ULL + exponent) << 23 : (1023ULL + exponent) << 52;
    return lowered_number(legalizer, type, bits);
}

// Both halves convert exactly, so only their sum is rounded.
Lowered vector_from_unsigned_words(Legalizer *legalizer, Lowered value, Type type) {
    Lowered high = lower_cast(legalizer, IR_SITOFP, lower_immediate(legalizer, IR_LSHR, value, 16), type);
    Lowered low =
        lower_cast(legalizer, IR_SITOFP, lower_immediate(legalizer, IR_AND, value, UINT16_MAX), type);
    high = lower_binary(legalizer, IR_FMUL, high, expand_power_of_two(legalizer, type, 16));
    return lower_binary(legalizer, IR_FADD, high, low);
}

// Below the exponent of 2^52 or 2^84, a word is the low end of a double's mantissa. Only the sum is rounded.
// It is -0 for 0 when rounding down.
Lowered vector_from_unsigned_pairs(Legalizer *legalizer, Lowered value, Type type) {
    const uint64_t low_power = (1023ULL + 52) << 52, high_power = (1023ULL + 84) << 52;
    Lowered low =
        lower_immediate(legalizer, IR_OR, lower_immediate(legalizer, IR_AND, value, UINT32_MAX), low_power);
    Lowered high =
        lower_immediate(legalizer, IR_OR, lower_immediate(legalizer, IR_LSHR, value, 32), high_power);
    high = lower_immediate(legalizer, IR_FSUB, lower_bitcast(legalizer, high, type),
                           high_power | 1U << (52 - 32));
    Lowered sum = lower_binary(legalizer, IR_FADD, high, lower_bitcast(legalizer, low, type));
    return lower_float_sign_logic(legalizer, IR_AND, sum, false);
}

// What is too large for a signed word loses its top bit first, and gets it back afterwards.
Lowered vector_to_unsigned_words(Legalizer *legalizer, Lowered value, Type type) {
    Lowered limit = expand_power_of_two(legalizer, value.type, 31);
    Lowered is_large = lower_compare(legalizer, IR_FLOAT_GREATER | IR_FLOAT_EQUAL, value, limit);
    Lowered mask = vector_mask_lanes(legalizer, is_large, value.lane_bits);
    Lowered excess = lower_binary(legalizer, IR_AND, mask, lower_bitcast(legalizer, limit, mask.type));
    value = lower_binary(legalizer, IR_FSUB, value, lower_bitcast(legalizer, excess, value.type));
    Lowered top =
        lower_immediate(legalizer, IR_AND, vector_mask_lanes(legalizer, is_large, 32), bits_sign(32));
    return lower_binary(legalizer, IR_XOR, lower_cast(legalizer, IR_FPTOSI, value, type), top);
}
