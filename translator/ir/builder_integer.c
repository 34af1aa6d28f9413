// Scalar integer arithmetic, with its folding and known bits.
#include "translator/ir/builder.h"

static const IrInstruction *build_at(const Builder *builder, Value value) {
    return ir_at(builder->function, value);
}

// False where the result is undefined: that is left for run time.
static bool build_fold(IrOpcode opcode, unsigned width, uint64_t a, uint64_t b, uint64_t *result) {
    switch (opcode) {
    case IR_ADD: *result = a + b; return true;
    case IR_SUB: *result = a - b; return true;
    case IR_MUL: *result = a * b; return true;
    case IR_AND: *result = a & b; return true;
    case IR_OR: *result = a | b; return true;
    case IR_XOR: *result = a ^ b; return true;
    case IR_SHL: *result = a << (b & (width - 1)); return true;
    case IR_LSHR: *result = a >> (b & (width - 1)); return true;
    case IR_ASHR: *result = (uint64_t)(bits_sign_extend(a, width) >> (b & (width - 1))); return true;
    default: return false;
    }
}

static uint8_t build_clamp_bits(int bits) {
    return (uint8_t)MAXIMUM(MINIMUM(bits, 64), 1);
}

static void build_note_known_bits(const Builder *builder, IrInstruction *result) {
    const IrInstruction *a = build_at(builder, result->a), *b = build_at(builder, result->b);
    int zero = MAXIMUM(a->unsigned_bits, b->unsigned_bits), sign = MAXIMUM(a->signed_bits, b->signed_bits);
    int width = (int)type_width(result->type), unknown = 64;
    int shift = b->opcode == IR_CONSTANT ? (int)(b->bits & 63) : 0;
    switch (result->opcode) {
    case IR_AND: zero = MINIMUM(a->unsigned_bits, b->unsigned_bits); break;
    case IR_OR:
    case IR_XOR: break;
    case IR_ADD: zero += 1, sign += 1; break;
    case IR_SUB: zero = unknown, sign += 1; break;
    case IR_MUL: zero = a->unsigned_bits + b->unsigned_bits, sign = a->signed_bits + b->signed_bits; break;
    case IR_SHL:
        zero = shift ? a->unsigned_bits + shift : unknown;
        sign = shift ? a->signed_bits + shift : unknown;
        break;
    case IR_LSHR: zero = a->unsigned_bits - shift, sign = unknown; break;
    case IR_ASHR:
        zero = a->unsigned_bits < width ? a->unsigned_bits - shift : unknown, sign = a->signed_bits - shift;
        break;
    case IR_UDIV: zero = a->unsigned_bits, sign = unknown; break;
    case IR_UREM: zero = b->unsigned_bits, sign = unknown; break;
    default: zero = sign = unknown; break;
    }
    result->unsigned_bits = build_clamp_bits(zero);
    result->signed_bits = build_clamp_bits(sign);
}

static Value build_unfolded(Builder *builder, IrOpcode opcode, Value a, Value b) {
    IrInstruction *result = build_start(builder);
    *result = (IrInstruction){.opcode = (uint8_t)opcode, .type = build_type_of(builder, a), .a = a, .b = b};
    build_note_known_bits(builder, result);
    return build_finish(builder);
}

// The next four give VALUE_NONE where they have nothing simpler to offer.

static Value build_simpler_add(Builder *builder, Value a, uint64_t bits) {
    const IrInstruction *left = build_at(builder, a);
    uint64_t inner;
    if (left->opcode == IR_SYMBOL || left->opcode == IR_FRAME) {
        uint64_t offset = left->bits + bits;
        if (left->type != TYPE_I32 && offset + IR_OFFSET_LIMIT >= 2 * (uint64_t)IR_OFFSET_LIMIT)
            return VALUE_NONE;
        IrInstruction *sum = build_start(builder);
        *sum = *build_at(builder, a);
        sum->bits = offset;
        return build_finish(builder);
    }
    if (left->opcode == IR_ADD && ir_integer_constant(builder->function, left->b, &inner))
        return build_immediate(builder, IR_ADD, left->a, inner + bits);
    return VALUE_NONE;
}

static Value build_simpler_and(Builder *builder, Value a, uint64_t bits) {
    IrInstruction left = *build_at(builder, a);
    uint64_t possible = bits_mask(left.unsigned_bits), inner;
    if ((bits & possible) == possible)
        return a;
    if ((bits & possible) == 0)
        return build_constant(builder, left.type, 0);
    if (left.opcode == IR_AND && ir_integer_constant(builder->function, left.b, &inner))
        return build_immediate(builder, IR_AND, left.a, inner & bits);
    if (left.opcode == IR_SIGN_EXTEND && bits_length(bits) <= left.size * 8U)
        return build_immediate(builder, IR_AND, build_resize(builder, left.a, left.type, false), bits);
    return VALUE_NONE;
}

static Value build_simpler_not(Builder *builder, Value a) {
    IrInstruction compare = *build_at(builder, a);
    if (compare.opcode == IR_FCMP)
        compare.predicate ^= IR_FLOAT_TRUE;
    else if (compare.opcode == IR_ICMP || compare.opcode == IR_ICMP_PAIR)
        compare.predicate = (uint8_t)ir_predicate(compare.predicate)->inverse;
    else
        return VALUE_NONE;
    return build_instruction(builder, compare);
}

static Value build_simpler_immediate(Builder *builder, IrOpcode opcode, Value a, uint64_t bits) {
    Type type = build_type_of(builder, a);
    unsigned width = type_width(type), known = build_at(builder, a)->unsigned_bits;
    switch (opcode) {
    case IR_ADD: return bits ? build_simpler_add(builder, a, bits) : a;
    case IR_SUB: return build_immediate(builder, IR_ADD, a, -bits);
    case IR_AND: return build_simpler_and(builder, a, bits);
    case IR_OR: return bits ? VALUE_NONE : a;
    case IR_XOR: return bits == 0 ? a : bits == 1 ? build_simpler_not(builder, a) : VALUE_NONE;
    case IR_MUL:
        if (bits_is_single(bits))
            return build_immediate(builder, IR_SHL, a, bits_lowest(bits));
        return bits ? VALUE_NONE : build_constant(builder, type, 0);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR:
        if (bits >= width || (opcode != IR_SHL && bits >= known))
            return build_constant(builder, type, 0);
        return bits ? VALUE_NONE : a;
    default: return VALUE_NONE;
    }
}

static bool build_belongs_right(const Builder *builder, Value a, Value b) {
    const IrInstruction *left = build_at(builder, a), *right = build_at(builder, b);
    return left->opcode == IR_CONSTANT ||
           (ir_has_property(left, IR_FLOATING) && !ir_has_property(right, IR_FLOATING));
}

Value build_binary(Builder *builder, IrOpcode opcode, Value a, Value b) {
    if ((ir_opcodes[opcode].properties & IR_COMMUTES) && build_belongs_right(builder, a, b)) {
        Value left = b;
        b = a;
        a = left;
    }
    Type type = build_type_of(builder, a);
    uint64_t left, right, folded;
    if (!ir_integer_constant(builder->function, b, &right))
        return opcode != IR_SUB && build_is_constant(builder, a, 0) ? a
                                                                    : build_unfolded(builder, opcode, a, b);
    if (ir_integer_constant(builder->function, a, &left) &&
        build_fold(opcode, type_width(type), left, right, &folded))
        return build_constant(builder, type, folded);
    Value simpler = build_simpler_immediate(builder, opcode, a, right);
    return simpler ? simpler : build_unfolded(builder, opcode, a, b);
}

Value build_immediate(Builder *builder, IrOpcode opcode, Value a, uint64_t bits) {
    return build_binary(builder, opcode, a, build_constant(builder, build_type_of(builder, a), bits));
}

static bool build_fold_compare(IrPredicate predicate, unsigned width, uint64_t a, uint64_t b) {
    const IrPredicateInfo *info = ir_predicate(predicate);
    uint64_t bias = info->unsigned_form == predicate ? 0 : bits_sign(width);
    return info->outcomes & (a == b                    ? IR_FLOAT_EQUAL
                             : (a ^ bias) < (b ^ bias) ? IR_FLOAT_LESS
                                                       : IR_FLOAT_GREATER);
}

Value build_compare(Builder *builder, IrPredicate predicate, Value a, Value b) {
    Type type = build_type_of(builder, a);
    uint64_t left, right;
    if (ir_integer_constant(builder->function, a, &left) && ir_integer_constant(builder->function, b, &right))
        return build_constant(builder, TYPE_I32,
                              build_fold_compare(predicate, type_width(type), left, right));
    if (build_belongs_right(builder, a, b))
        return build_compare(builder, ir_predicate(predicate)->swapped, b, a);
    if (type == TYPE_I32 && build_at(builder, a)->unsigned_bits == 1 && build_is_constant(builder, b, 0) &&
        (predicate == IR_EQ || predicate == IR_NE))
        return build_immediate(builder, IR_XOR, a, predicate == IR_EQ);
    *build_start(builder) = (IrInstruction){.opcode = IR_ICMP,
                                            .predicate = (uint8_t)predicate,
                                            .unsigned_bits = 1,
                                            .type = TYPE_I32,
                                            .a = a,
                                            .b = b,
                                            .from = type};
    return build_finish(builder);
}

Value build_compare_immediate(Builder *builder, IrPredicate predicate, Value a, uint64_t bits) {
    return build_compare(builder, predicate, a, build_constant(builder, build_type_of(builder, a), bits));
}

Value build_extend(Builder *builder, Value value, unsigned width, bool is_signed) {
    if ((is_signed ? build_at(builder, value)->signed_bits : build_at(builder, value)->unsigned_bits) <=
        width)
        return value;
    if (!is_signed)
        return build_immediate(builder, IR_AND, value, bits_mask(width));
    IrInstruction source = *build_at(builder, value);
    if (source.opcode == IR_CONSTANT)
        return build_constant(builder, source.type, (uint64_t)bits_sign_extend(source.bits, width));
    IrInstruction result = {
        .opcode = IR_SIGN_EXTEND, .size = (uint8_t)(width / 8), .type = source.type, .a = value};
    if (width == 1 && source.unsigned_bits == 1) {
        result = (IrInstruction){
            .opcode = IR_SUB, .type = source.type, .a = build_zero(builder, source.type), .b = value};
    } else if (width < 8 || !bits_is_single(width)) {
        unsigned excess = type_width(source.type) - width;
        return build_immediate(builder, IR_ASHR, build_immediate(builder, IR_SHL, value, excess), excess);
    }
    result.signed_bits = (uint8_t)width;
    return build_instruction(builder, result);
}

static Value build_low_half(Builder *builder, Value value) {
    IrInstruction source = *build_at(builder, value);
    bool is_widened =
        source.opcode == IR_ZERO_EXTEND || (source.opcode == IR_SIGN_EXTEND && source.size == 4);
    if (is_widened && build_type_of(builder, source.a) == TYPE_I32)
        return source.a;
    return build_instruction(builder, (IrInstruction){.opcode = IR_LOW_HALF,
                                                      .unsigned_bits = source.unsigned_bits,
                                                      .signed_bits = source.signed_bits,
                                                      .type = TYPE_I32,
                                                      .a = value});
}

static Value build_widen(Builder *builder, Value value, bool is_signed) {
    IrInstruction source = *build_at(builder, value), result = {.type = TYPE_I64, .a = value};
    if (source.opcode == IR_LOW_HALF) {
        const IrInstruction *whole = build_at(builder, source.a);
        if ((is_signed ? whole->signed_bits : whole->unsigned_bits) <= 32)
            return source.a;
    }
    if (is_signed && source.unsigned_bits == 32) {
        bool is_extended = source.opcode == IR_SIGN_EXTEND;
        result.opcode = IR_SIGN_EXTEND;
        result.size = is_extended ? source.size : 4;
        result.a = is_extended ? source.a : value;
        result.signed_bits = source.signed_bits;
    } else {
        result.opcode = IR_ZERO_EXTEND;
        result.unsigned_bits = source.unsigned_bits;
    }
    return build_instruction(builder, result);
}

Value build_resize(Builder *builder, Value value, Type type, bool is_signed) {
    Type from = build_type_of(builder, value);
    uint64_t bits;
    if (from == type)
        return value;
    if (ir_integer_constant(builder->function, value, &bits))
        return build_constant(builder, type,
                              is_signed ? (uint64_t)bits_sign_extend(bits, type_width(from)) : bits);
    return type == TYPE_I32 ? build_low_half(builder, value) : build_widen(builder, value, is_signed);
}

// The amount is less than the width.
Value build_funnel(Builder *builder, IrOpcode opcode, Value high, Value low, Value amount) {
    Type type = build_type_of(builder, high);
    bool left = opcode == IR_FUNNEL_LEFT;
    Value kept = left ? high : low, incoming = left ? low : high;
    if (build_is_constant(builder, incoming, 0) || build_is_constant(builder, amount, 0))
        return build_binary(builder, left ? IR_SHL : IR_LSHR, kept, amount);
    uint64_t count;
    if (ir_integer_constant(builder->function, amount, &count) &&
        build_at(builder, kept)->opcode == IR_CONSTANT) {
        Value filling = build_immediate(builder, left ? IR_LSHR : IR_SHL, incoming, type_width(type) - count);
        return build_binary(builder, IR_OR, filling,
                            build_binary(builder, left ? IR_SHL : IR_LSHR, kept, amount));
    }
    return build_instruction(
        builder, (IrInstruction){.opcode = (uint8_t)opcode, .type = type, .a = high, .b = low, .c = amount});
}

static ValuePair build_two_results(Builder *builder, IrInstruction instruction) {
    Value low = build_instruction(builder, instruction);
    return (ValuePair){low, build_result(builder, low, instruction.type)};
}

ValuePair build_pair(Builder *builder, IrOpcode opcode, ValuePair a, ValuePair b) {
    bool adds = opcode == IR_ADD_PAIR;
    if (adds && build_is_constant(builder, a.low, 0))
        return (ValuePair){b.low, build_binary(builder, IR_ADD, a.high, b.high)};
    if (build_is_constant(builder, b.low, 0))
        return (ValuePair){a.low, build_binary(builder, adds ? IR_ADD : IR_SUB, a.high, b.high)};
    IrInstruction pair = {.opcode = (uint8_t)opcode,
                          .type = build_type_of(builder, a.low),
                          .operands = {a.low, a.high, b.low, b.high}};
    return build_two_results(builder, pair);
}

ValuePair build_multiply_wide(Builder *builder, bool is_signed, Value a, Value b) {
    Type type = build_type_of(builder, a);
    if (!is_signed && (build_is_constant(builder, a, 0) || build_is_constant(builder, b, 0) ||
                       build_at(builder, a)->unsigned_bits + build_at(builder, b)->unsigned_bits <=
                           (int)type_width(type))) {
        Value low = build_binary(builder, IR_MUL, a, b);
        return (ValuePair){low, build_constant(builder, type, 0)};
    }
    return build_two_results(
        builder,
        (IrInstruction){.opcode = is_signed ? IR_SMUL_WIDE : IR_UMUL_WIDE, .type = type, .a = a, .b = b});
}
