// Integer intrinsics, written in terms of ordinary operations so that each serves every width and vector.
#include "translator/legalize/intrinsic.h"

// Added to the opcode in `detail`.
enum { SIGNED = 0x100 };

static Lowered integer_plain(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_binary(legalizer, call->intrinsic->detail, call->arguments[0], call->arguments[1]);
}

static Lowered integer_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0], b = call->arguments[1];
    return lower_select(legalizer, lower_compare(legalizer, call->intrinsic->detail, a, b), a, b);
}

static Lowered integer_reduce_plain(Legalizer *legalizer, const IntrinsicCall *call) {
    return intrinsic_reduce(legalizer, call, integer_plain);
}

static Lowered integer_reduce_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    return intrinsic_reduce(legalizer, call, integer_extreme);
}

static Lowered integer_is_negative(Legalizer *legalizer, Lowered value) {
    return lower_compare_immediate(legalizer, IR_SLT, value, 0);
}

static Lowered integer_absolute(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered value = call->arguments[0],
            negated = lower_binary(legalizer, IR_SUB, lowered_zero(legalizer, value.type), value);
    return lower_select(legalizer, integer_is_negative(legalizer, value), negated, value);
}

typedef struct Checked {
    Lowered result, overflowed;
} Checked;

static Checked integer_checked_multiply(Legalizer *legalizer, Lowered a, Lowered b, bool is_signed) {
    IrOpcode extend = is_signed ? IR_SEXT : IR_ZEXT;
    Type wide = type_with_element(a.type, type_integer(type_width(a.type) * 2));
    Lowered first = lower_cast(legalizer, extend, a, wide);
    Lowered product = lower_binary(legalizer, IR_MUL, first, lower_cast(legalizer, extend, b, wide));
    Lowered result = lower_cast(legalizer, IR_TRUNC, product, a.type);
    return (Checked){result,
                     lower_compare(legalizer, IR_NE, product, lower_cast(legalizer, extend, result, wide))};
}

static Checked integer_checked(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0], b = call->arguments[1];
    IrOpcode opcode = call->intrinsic->detail & ~SIGNED;
    bool is_signed = call->intrinsic->detail & SIGNED;
    if (opcode == IR_MUL)
        return integer_checked_multiply(legalizer, a, b, is_signed);
    Lowered result = lower_binary(legalizer, opcode, a, b);
    if (!is_signed)
        return (Checked){result, lower_compare(legalizer, opcode == IR_ADD ? IR_ULT : IR_UGT, result, a)};
    // The sign of `a` changed, although that of `b` should have kept it.
    Lowered changed = lower_binary(legalizer, IR_XOR, result, a);
    Lowered against = lower_binary(legalizer, IR_XOR, opcode == IR_ADD ? result : a, b);
    return (Checked){result,
                     integer_is_negative(legalizer, lower_binary(legalizer, IR_AND, changed, against))};
}

static Lowered integer_with_overflow(Legalizer *legalizer, const IntrinsicCall *call) {
    Checked checked = integer_checked(legalizer, call);
    return lowered_from_members(legalizer, call->type, (Lowered[]){checked.result, checked.overflowed});
}

static Lowered integer_saturating(Legalizer *legalizer, const IntrinsicCall *call) {
    static const IrOpcode opcodes[2][2] = {{IR_UADD_SATURATE, IR_SADD_SATURATE},
                                           {IR_USUB_SATURATE, IR_SSUB_SATURATE}};
    unsigned width = type_width(call->type), detail = call->intrinsic->detail;
    IrOpcode opcode = opcodes[(detail & ~SIGNED) == IR_SUB][(detail & SIGNED) != 0];
    if (vector_has_lanes(legalizer, call->type) && vector_target_has(legalizer, opcode, call->type))
        return lower_binary(legalizer, opcode, call->arguments[0], call->arguments[1]);
    Checked checked = integer_checked(legalizer, call);
    Lowered limit = lowered_bit_range(legalizer, call->type, 0,
                                      detail == IR_SUB   ? 0
                                      : detail == IR_ADD ? width
                                                         : width - 1);
    // A signed result overflows on the side of its first operand.
    if (detail & SIGNED)
        limit = lower_binary(legalizer, IR_XOR, limit,
                             lower_immediate(legalizer, IR_ASHR, call->arguments[0], width - 1));
    return lower_select(legalizer, checked.overflowed, limit, checked.result);
}

static Lowered integer_funnel_lanes(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered high = call->arguments[0], low = call->arguments[1];
    unsigned width = type_width(call->type);
    bool left = call->intrinsic->detail == IR_FUNNEL_LEFT;
    uint64_t amount = 0;
    if (!vector_has_lanes(legalizer, call->type) ||
        !vector_uniform_constant(legalizer, call->arguments[2], &amount))
        return intrinsic_each_lane(legalizer, call);
    if (!(amount %= width))
        return left ? high : low;
    high = lower_immediate(legalizer, IR_SHL, high, left ? amount : width - amount);
    return lower_binary(legalizer, IR_OR, high,
                        lower_immediate(legalizer, IR_LSHR, low, left ? width - amount : amount));
}

static Lowered integer_funnel(Legalizer *legalizer, const IntrinsicCall *call) {
    if (type_is_vector(call->type))
        return integer_funnel_lanes(legalizer, call);
    Lowered high = call->arguments[0], low = call->arguments[1];
    unsigned width = type_width(call->type);
    bool left = call->intrinsic->detail == IR_FUNNEL_LEFT;
    Lowered amount = bits_is_single(width) ? lower_immediate(legalizer, IR_AND, call->arguments[2], width - 1)
                                           : lower_immediate(legalizer, IR_UREM, call->arguments[2], width);
    if (call->type == lowered_word(legalizer, call->type))
        return lowered_single(legalizer, call->type,
                              build_funnel(&legalizer->builder, call->intrinsic->detail, high.parts[0],
                                           low.parts[0], amount.parts[0]));
    if (width == 1)
        return left ? high : low;
    // The other half shifts in two steps, since the whole width at once would be undefined.
    IrOpcode along = left ? IR_SHL : IR_LSHR, against = left ? IR_LSHR : IR_SHL;
    Lowered rest = lower_binary(legalizer, IR_SUB, lowered_number(legalizer, call->type, width - 1), amount);
    Lowered incoming =
        lower_binary(legalizer, against, lower_immediate(legalizer, against, left ? low : high, 1), rest);
    return lower_binary(legalizer, IR_OR, incoming,
                        lower_binary(legalizer, along, left ? high : low, amount));
}

// All ones in the lower half of every group of 2 * size bits.
static uint64_t integer_alternating(unsigned size) {
    return UINT64_MAX / (bits_mask(size) + 2);
}

// Every other group of `size` bits, moved down if they are the upper ones.
static Lowered integer_groups(Legalizer *legalizer, Lowered value, unsigned size, bool are_upper) {
    return lower_immediate(legalizer, IR_AND,
                           are_upper ? lower_immediate(legalizer, IR_LSHR, value, size) : value,
                           integer_alternating(size));
}

// For a word, or for lanes. Each step adds neighbouring counts.
static Lowered integer_count_bits(Legalizer *legalizer, Lowered value) {
    unsigned width = type_width(value.type);
    value = lower_binary(legalizer, IR_SUB, value, integer_groups(legalizer, value, 1, true));
    Lowered upper = integer_groups(legalizer, value, 2, true);
    value = lower_binary(legalizer, IR_ADD, upper, integer_groups(legalizer, value, 2, false));
    value = lower_binary(legalizer, IR_ADD, value, lower_immediate(legalizer, IR_LSHR, value, 4));
    value = integer_groups(legalizer, value, 4, false);
    if (!type_is_vector(value.type))
        value = lower_immediate(legalizer, IR_MUL, value, UINT64_MAX / UINT8_MAX);
    for (unsigned size = 8; type_is_vector(value.type) && size < width; size *= 2)
        value = lower_binary(legalizer, IR_ADD, value, lower_immediate(legalizer, IR_SHL, value, size));
    return width > 8 ? lower_immediate(legalizer, IR_LSHR, value, width - 8) : value;
}

static Lowered integer_from_count(Legalizer *legalizer, Value count, Type type) {
    return lower_integer_resize(legalizer, lowered_single(legalizer, lowered_word(legalizer, type), count),
                                type, false);
}

static Lowered integer_population(Legalizer *legalizer, const IntrinsicCall *call) {
    if (type_is_vector(call->type))
        return vector_has_lanes(legalizer, call->type) ? integer_count_bits(legalizer, call->arguments[0])
                                                       : intrinsic_each_lane(legalizer, call);
    Lowered value = lower_integer_extend(legalizer, call->arguments[0], false);
    Type word = lowered_word(legalizer, value.type);
    Value total = build_zero(&legalizer->builder, word);
    for (unsigned i = 0; i < value.count; i++) {
        Lowered count = integer_count_bits(legalizer, lowered_single(legalizer, word, value.parts[i]));
        total = build_binary(&legalizer->builder, IR_ADD, total, count.parts[0]);
    }
    return integer_from_count(legalizer, total, call->type);
}

// Goes from the word that matters least to the one that matters most; each that is not zero overrides.
Lowered lower_count_zeros(Legalizer *legalizer, IrOpcode opcode, Lowered value, bool zero_is_poison) {
    Builder *builder = &legalizer->builder;
    value = lower_integer_extend(legalizer, value, false);
    Type word = lowered_word(legalizer, value.type);
    unsigned width = type_width(value.type), bits = type_width(word);
    Value count = zero_is_poison ? VALUE_NONE : build_constant(builder, word, width);
    for (unsigned n = 0; n < value.count; n++) {
        unsigned i = opcode == IR_LEADING_ZEROS ? n : value.count - 1 - n;
        uint64_t before = opcode == IR_LEADING_ZEROS ? width - (uint64_t)(i + 1) * bits : (uint64_t)i * bits;
        Value here = build_immediate(
            builder, IR_ADD, build_operation(builder, opcode, word, value.parts[i], VALUE_NONE), before);
        count = count ? build_select(builder, build_compare_immediate(builder, IR_NE, value.parts[i], 0),
                                     here, count)
                      : here;
    }
    return integer_from_count(legalizer, count, value.type);
}

static Lowered integer_count_zeros(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_count_zeros(legalizer, call->intrinsic->detail, call->arguments[0],
                             build_is_constant(&legalizer->builder, call->arguments[1].parts[0], 1));
}

// Within each byte of a word or of lanes, reverses the order of units of this many bits.
static Lowered integer_reverse_in_bytes(Legalizer *legalizer, Lowered value, unsigned unit) {
    for (unsigned size = 4; size >= unit; size /= 2) {
        Lowered down = integer_groups(legalizer, value, size, true);
        value = lower_binary(
            legalizer, IR_OR, down,
            lower_immediate(legalizer, IR_SHL, integer_groups(legalizer, value, size, false), size));
    }
    return value;
}

// `detail` is the size in bits of the units that keep their inner order.
static Lowered integer_reverse(Legalizer *legalizer, const IntrinsicCall *call) {
    unsigned unit = call->intrinsic->detail;
    if (vector_has_lanes(legalizer, call->type))
        return integer_reverse_in_bytes(legalizer, vector_swap_bytes(legalizer, call->arguments[0]), unit);
    if (type_is_vector(call->type))
        return intrinsic_each_lane(legalizer, call);
    Builder *builder = &legalizer->builder;
    Type type = lowered_word(legalizer, call->type);
    Lowered value = call->arguments[0],
            whole = lowered_new(legalizer, type_integer(value.count * type_width(type)));
    for (unsigned i = 0; i < value.count; i++) {
        Value word = value.parts[i];
        if (!build_is_constant(builder, word, 0))
            word = build_operation(builder, IR_BYTE_SWAP, type, word, VALUE_NONE);
        whole.parts[value.count - 1 - i] =
            integer_reverse_in_bytes(legalizer, lowered_single(legalizer, type, word), unit).parts[0];
    }
    return lower_cast(
        legalizer, IR_TRUNC,
        lower_immediate(legalizer, IR_LSHR, whole, type_width(whole.type) - type_width(call->type)),
        call->type);
}

const Intrinsic integer_intrinsics[] = {
    {"abs", "II", integer_absolute, 0, false},
    {"smax", "III", integer_extreme, IR_SGT, false},
    {"smin", "III", integer_extreme, IR_SLT, false},
    {"umax", "III", integer_extreme, IR_UGT, false},
    {"umin", "III", integer_extreme, IR_ULT, false},
    {"sadd.with.overflow", "OII", integer_with_overflow, IR_ADD | SIGNED, false},
    {"uadd.with.overflow", "OII", integer_with_overflow, IR_ADD, false},
    {"ssub.with.overflow", "OII", integer_with_overflow, IR_SUB | SIGNED, false},
    {"usub.with.overflow", "OII", integer_with_overflow, IR_SUB, false},
    {"smul.with.overflow", "OII", integer_with_overflow, IR_MUL | SIGNED, false},
    {"umul.with.overflow", "OII", integer_with_overflow, IR_MUL, false},
    {"sadd.sat", "III", integer_saturating, IR_ADD | SIGNED, false},
    {"uadd.sat", "III", integer_saturating, IR_ADD, false},
    {"ssub.sat", "III", integer_saturating, IR_SUB | SIGNED, false},
    {"usub.sat", "III", integer_saturating, IR_SUB, false},
    {"fshl", "IIII", integer_funnel, IR_FUNNEL_LEFT, false},
    {"fshr", "IIII", integer_funnel, IR_FUNNEL_RIGHT, false},
    {"ctpop", "II", integer_population, 0, false},
    {"ctlz", "IIi", integer_count_zeros, IR_LEADING_ZEROS, true},
    {"cttz", "IIi", integer_count_zeros, IR_TRAILING_ZEROS, true},
    {"bswap", "II", integer_reverse, 8, false},
    {"bitreverse", "II", integer_reverse, 1, false},
    {"vector.reduce.add", "eV", integer_reduce_plain, IR_ADD, false},
    {"vector.reduce.mul", "eV", integer_reduce_plain, IR_MUL, false},
    {"vector.reduce.and", "eV", integer_reduce_plain, IR_AND, false},
    {"vector.reduce.or", "eV", integer_reduce_plain, IR_OR, false},
    {"vector.reduce.xor", "eV", integer_reduce_plain, IR_XOR, false},
    {"vector.reduce.smax", "eV", integer_reduce_extreme, IR_SGT, false},
    {"vector.reduce.smin", "eV", integer_reduce_extreme, IR_SLT, false},
    {"vector.reduce.umax", "eV", integer_reduce_extreme, IR_UGT, false},
    {"vector.reduce.umin", "eV", integer_reduce_extreme, IR_ULT, false},
    {0},
};
