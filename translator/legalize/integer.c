// Scalar integers of any width, as words. Two words use the paired operations; more use plain ones.
#include "translator/legalize/legalizer.h"

static unsigned integer_top_bits(const Legalizer *legalizer, Type type) {
    return (type_width(type) - 1) % legalizer->word_bits + 1;
}

static Value integer_zero(Legalizer *legalizer) {
    return build_constant(&legalizer->builder, legalizer->word, 0);
}

// What the words above an extended value would hold.
static Value integer_filling(Legalizer *legalizer, Lowered extended, bool is_signed) {
    if (!is_signed)
        return integer_zero(legalizer);
    return build_immediate(&legalizer->builder, IR_ASHR, extended.parts[extended.count - 1],
                           legalizer->word_bits - 1);
}

static ValuePair integer_pair(Lowered value) {
    return (ValuePair){value.parts[0], value.parts[1]};
}

Lowered lower_integer_extend(Legalizer *legalizer, Lowered value, bool is_signed) {
    Value top = value.parts[value.count - 1];
    Value extended =
        build_extend(&legalizer->builder, top, integer_top_bits(legalizer, value.type), is_signed);
    if (extended != top) {
        value.parts = arena_copy(legalizer->arena, value.parts, value.count * sizeof(Value));
        value.parts[value.count - 1] = extended;
    }
    return value;
}

static Lowered integer_finish(Legalizer *legalizer, Lowered value) {
    return value.type == TYPE_I1 ? lower_integer_extend(legalizer, value, false) : value;
}

Lowered lower_integer_resize(Legalizer *legalizer, Lowered value, Type type, bool is_signed) {
    Lowered result = lowered_new(legalizer, type);
    if (type_width(type) > type_width(value.type))
        value = lower_integer_extend(legalizer, value, is_signed);
    if (lowered_word(legalizer, type) != lowered_word(legalizer, value.type))
        value = lowered_single(
            legalizer, lowered_word(legalizer, type),
            build_resize(&legalizer->builder, value.parts[0], lowered_word(legalizer, type), is_signed));
    Value filling = result.count > value.count ? integer_filling(legalizer, value, is_signed) : VALUE_NONE;
    for (unsigned i = 0; i < result.count; i++)
        result.parts[i] = i < value.count ? value.parts[i] : filling;
    return integer_finish(legalizer, result);
}

static void integer_add(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b, Value *result) {
    Builder *builder = &legalizer->builder;
    if (a.count == 2) {
        ValuePair sum = build_pair(builder, opcode == IR_ADD ? IR_ADD_PAIR : IR_SUB_PAIR, integer_pair(a),
                                   integer_pair(b));
        result[0] = sum.low;
        result[1] = sum.high;
        return;
    }
    // A step has wrapped if a sum came out smaller than its left operand, or a difference larger.
    IrPredicate wrapped = opcode == IR_ADD ? IR_ULT : IR_UGT;
    Value carry = integer_zero(legalizer);
    for (unsigned i = 0; i < a.count; i++) {
        Value partial = build_binary(builder, opcode, a.parts[i], b.parts[i]);
        Value first = build_compare(builder, wrapped, partial, a.parts[i]);
        result[i] = build_binary(builder, opcode, partial, carry);
        if (i > 0)
            first = build_binary(builder, IR_OR, first, build_compare(builder, wrapped, result[i], partial));
        carry = build_resize(builder, first, legalizer->word, false);
    }
}

static bool integer_is_sign_extension(const Legalizer *legalizer, Lowered value) {
    const Builder *builder = &legalizer->builder;
    const IrInstruction *high = ir_at(builder->function, value.parts[1]),
                        *low = ir_at(builder->function, value.parts[0]);
    if (high->opcode == IR_ASHR)
        return high->a == value.parts[0] && build_is_constant(builder, high->b, legalizer->word_bits - 1);
    return low->unsigned_bits < legalizer->word_bits && build_is_constant(builder, value.parts[1], 0);
}

static void integer_multiply_pair(Legalizer *legalizer, Lowered a, Lowered b, Value *result) {
    Builder *builder = &legalizer->builder;
    bool is_signed = integer_is_sign_extension(legalizer, a) && integer_is_sign_extension(legalizer, b);
    ValuePair product = build_multiply_wide(builder, is_signed, a.parts[0], b.parts[0]);
    for (unsigned i = 0; !is_signed && i < 2; i++)
        product.high = build_binary(builder, IR_ADD, product.high,
                                    build_binary(builder, IR_MUL, a.parts[i], b.parts[1 - i]));
    result[0] = product.low;
    result[1] = product.high;
}

// Long multiplication. A product of two words plus two more words always fits in a pair.
static void integer_multiply(Legalizer *legalizer, Lowered a, Lowered b, Value *result) {
    Builder *builder = &legalizer->builder;
    Value zero = integer_zero(legalizer);
    for (unsigned i = 0; i < a.count; i++)
        result[i] = zero;
    for (unsigned row = 0; row < a.count; row++) {
        Value carry = zero;
        for (unsigned i = 0; row + i < a.count; i++) {
            ValuePair sum = build_multiply_wide(builder, false, a.parts[i], b.parts[row]);
            sum = build_pair(builder, IR_ADD_PAIR, sum, (ValuePair){result[row + i], zero});
            sum = build_pair(builder, IR_ADD_PAIR, sum, (ValuePair){carry, zero});
            result[row + i] = sum.low;
            carry = sum.high;
        }
    }
}

// Shifts by less than a word first, then moves whole words once for each higher bit of the amount.
static void integer_shift(Legalizer *legalizer, IrOpcode opcode, Lowered value, Value amount, Value *result) {
    Builder *builder = &legalizer->builder;
    unsigned last = value.count - 1U;
    bool left = opcode == IR_SHL;
    Value within = build_immediate(builder, IR_AND, amount, legalizer->word_bits - 1);
    Value filling = integer_filling(legalizer, value, opcode == IR_ASHR);
    for (unsigned i = 0; i <= last; i++) {
        if (i == (left ? 0 : last))
            result[i] = build_binary(builder, opcode, value.parts[i], within);
        else if (left)
            result[i] = build_funnel(builder, IR_FUNNEL_LEFT, value.parts[i], value.parts[i - 1], within);
        else
            result[i] = build_funnel(builder, IR_FUNNEL_RIGHT, value.parts[i + 1], value.parts[i], within);
    }
    for (unsigned step = 1; step <= last; step *= 2) {
        Value moves = build_compare_immediate(
            builder, IR_NE, build_immediate(builder, IR_AND, amount, (uint64_t)step * legalizer->word_bits),
            0);
        for (unsigned n = 0; n <= last; n++) {
            unsigned i = left ? last - n : n;
            Value incoming = n + step > last ? filling : result[left ? i - step : i + step];
            result[i] = build_select(builder, moves, incoming, result[i]);
        }
    }
}

static void integer_wide_binary(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b, Value *result) {
    if (opcode == IR_ADD || opcode == IR_SUB)
        integer_add(legalizer, opcode, a, b, result);
    else if (opcode == IR_MUL)
        (a.count == 2 ? integer_multiply_pair : integer_multiply)(legalizer, a, b, result);
    else if (opcode >= IR_SHL && opcode <= IR_ASHR)
        integer_shift(legalizer, opcode, a, b.parts[0], result);
    else
        for (unsigned i = 0; i < a.count; i++)
            result[i] = build_binary(&legalizer->builder, opcode, a.parts[i], b.parts[i]);
}

Lowered lower_integer_binary(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b) {
    if (opcode >= IR_UDIV && opcode <= IR_SREM)
        return integer_finish(legalizer, lower_divide(legalizer, opcode, a, b));
    if (opcode >= IR_SHL && opcode <= IR_ASHR)
        b = lower_integer_extend(legalizer, b, false);
    if (opcode == IR_LSHR || opcode == IR_ASHR)
        a = lower_integer_extend(legalizer, a, opcode == IR_ASHR);
    // A small negative addend makes a shorter instruction than its zero extension.
    if (opcode == IR_ADD && a.type != TYPE_I1 &&
        ir_at(legalizer->builder.function, b.parts[b.count - 1])->opcode == IR_CONSTANT)
        b = lower_integer_extend(legalizer, b, true);
    Lowered result = lowered_new(legalizer, a.type);
    if (a.count == 1)
        result.parts[0] = build_binary(&legalizer->builder, opcode, a.parts[0], b.parts[0]);
    else
        integer_wide_binary(legalizer, opcode, a, b, result.parts);
    return integer_finish(legalizer, result);
}

static Value integer_wide_equality(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b) {
    Builder *builder = &legalizer->builder;
    Value differences = integer_zero(legalizer);
    for (unsigned i = 0; i < a.count; i++)
        differences =
            build_binary(builder, IR_OR, differences, build_binary(builder, IR_XOR, a.parts[i], b.parts[i]));
    return build_compare_immediate(builder, predicate, differences, 0);
}

// The predicate is "less" or "greater or equal".
static Value integer_wide_order(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b) {
    Builder *builder = &legalizer->builder;
    IrPredicate on_words = ir_predicate(predicate)->unsigned_form;
    if (a.count == 2 && build_is_constant(builder, b.parts[0], 0))
        return build_compare(builder, predicate, a.parts[1], b.parts[1]);
    if (a.count == 2) {
        IrInstruction pair = {.opcode = IR_ICMP_PAIR,
                              .predicate = (uint8_t)predicate,
                              .unsigned_bits = 1,
                              .type = TYPE_I32,
                              .operands = {a.parts[0], a.parts[1], b.parts[0], b.parts[1]}};
        return build_instruction(builder, pair);
    }
    Value result = build_compare(builder, on_words, a.parts[0], b.parts[0]);
    for (unsigned i = 1; i < a.count; i++) {
        Value decided =
            build_compare(builder, i + 1 == a.count ? predicate : on_words, a.parts[i], b.parts[i]);
        result =
            build_select(builder, build_compare(builder, IR_EQ, a.parts[i], b.parts[i]), result, decided);
    }
    return result;
}

Value lower_integer_compare(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b) {
    const IrPredicateInfo *info = ir_predicate(predicate);
    bool is_signed = info->unsigned_form != predicate;
    a = lower_integer_extend(legalizer, a, is_signed);
    b = lower_integer_extend(legalizer, b, is_signed);
    if (a.count == 1)
        return build_compare(&legalizer->builder, predicate, a.parts[0], b.parts[0]);
    if (predicate == IR_EQ || predicate == IR_NE)
        return integer_wide_equality(legalizer, predicate, a, b);
    if (info->outcomes == IR_FLOAT_LESS || info->outcomes == (IR_FLOAT_GREATER | IR_FLOAT_EQUAL))
        return integer_wide_order(legalizer, predicate, a, b);
    return integer_wide_order(legalizer, info->swapped, b, a);
}
