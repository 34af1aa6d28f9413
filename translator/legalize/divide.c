// Division. A constant divisor becomes a multiplication by its reciprocal, after Granlund and Montgomery,
// "Division by Invariant Integers using Multiplication" (PLDI 1994).
#include "translator/legalize/legalizer.h"

// ceil(2^(32 + shift) / divisor), with the least shift that is exact for every numerator of `bits` bits.
typedef struct Reciprocal {
    uint64_t multiplier;
    unsigned shift;
} Reciprocal;

// The divisor is not a power of two. The multiplier may need one bit more than the numerator.
static Reciprocal divide_reciprocal(uint32_t divisor, unsigned bits) {
    uint64_t quotient = ((uint64_t)1 << 32) / divisor, remainder = ((uint64_t)1 << 32) % divisor;
    unsigned shift = 0;
    for (; divisor - remainder > (uint64_t)1 << (32 + shift - bits); shift++) {
        quotient = quotient * 2 + (remainder * 2 >= divisor);
        remainder = remainder * 2 % divisor;
    }
    return (Reciprocal){quotient + 1, shift};
}

static Value divide_multiply_high(Builder *builder, bool is_signed, Value value, uint64_t multiplier) {
    return build_multiply_wide(builder, is_signed, value, build_constant(builder, TYPE_I32, multiplier)).high;
}

static Value divide_unsigned(Builder *builder, Value numerator, uint32_t divisor) {
    if (bits_is_single(divisor))
        return build_immediate(builder, IR_LSHR, numerator, bits_lowest(divisor));
    Reciprocal reciprocal = divide_reciprocal(divisor, ir_at(builder->function, numerator)->unsigned_bits);
    Value high = divide_multiply_high(builder, false, numerator, reciprocal.multiplier);
    if (reciprocal.multiplier <= UINT32_MAX)
        return build_immediate(builder, IR_LSHR, high, reciprocal.shift);
    // Adds the numerator for the multiplier's 33rd bit, halving as it goes so that nothing overflows.
    Value half = build_immediate(builder, IR_LSHR, build_binary(builder, IR_SUB, numerator, high), 1);
    return build_immediate(builder, IR_LSHR, build_binary(builder, IR_ADD, half, high), reciprocal.shift - 1);
}

// The divisor is positive, and not a power of two.
static Value divide_signed(Builder *builder, Value numerator, uint32_t divisor) {
    Reciprocal reciprocal = divide_reciprocal(divisor, 31);
    Value high = divide_multiply_high(builder, true, numerator, reciprocal.multiplier);
    if (reciprocal.multiplier > INT32_MAX)
        high = build_binary(builder, IR_ADD, high, numerator);
    Value floor = build_immediate(builder, IR_ASHR, high, reciprocal.shift);
    return build_binary(builder, IR_ADD, floor, build_immediate(builder, IR_LSHR, numerator, 31));
}

// A negative numerator is biased so that the shift rounds towards zero.
static Lowered divide_signed_by_power(Legalizer *legalizer, Lowered numerator, unsigned shift) {
    unsigned width = type_width(numerator.type);
    if (shift == 0)
        return numerator;
    Lowered sign = shift == 1 ? numerator : lower_immediate(legalizer, IR_ASHR, numerator, width - 1);
    Lowered bias = lower_immediate(legalizer, IR_LSHR, sign, width - shift);
    return lower_immediate(legalizer, IR_ASHR, lower_binary(legalizer, IR_ADD, numerator, bias), shift);
}

// False if the general way is as good.
static bool divide_by_constant(Legalizer *legalizer, bool is_signed, Lowered numerator, uint64_t divisor,
                               Lowered *quotient) {
    unsigned width = type_width(numerator.type);
    bool negative = is_signed && (divisor & bits_sign(width));
    uint64_t magnitude = negative ? -divisor & bits_mask(width) : divisor;
    if (is_signed && bits_is_single(magnitude))
        *quotient = divide_signed_by_power(legalizer, numerator, bits_lowest(magnitude));
    else if (magnitude && numerator.type == TYPE_I32)
        *quotient = lowered_single(legalizer, TYPE_I32,
                                   (is_signed ? divide_signed : divide_unsigned)(
                                       &legalizer->builder, numerator.parts[0], (uint32_t)magnitude));
    else
        return false;
    if (negative)
        *quotient = lower_binary(legalizer, IR_SUB, lowered_zero(legalizer, numerator.type), *quotient);
    return true;
}

static bool divide_known_divisor(const Legalizer *legalizer, Lowered divisor, uint64_t *bits) {
    *bits = 0;
    for (unsigned i = 0; i < divisor.count; i++) {
        uint64_t word;
        if (!ir_integer_constant(legalizer->builder.function, divisor.parts[i], &word))
            return false;
        *bits |= word << i * legalizer->word_bits;
    }
    return true;
}

// The operands are i32 or i64.
static Lowered divide_extended(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b) {
    static const char *const helpers[] = {
        [IR_UDIV] = "__udivdi3", [IR_SDIV] = "__divdi3", [IR_UREM] = "__umoddi3", [IR_SREM] = "__moddi3"};
    static const char *const word_helpers[] = {
        [IR_UDIV] = "__udivsi3", [IR_SDIV] = "__divsi3", [IR_UREM] = "__umodsi3", [IR_SREM] = "__modsi3"};
    uint64_t divisor;
    Lowered quotient;
    if (divide_known_divisor(legalizer, b, &divisor) &&
        divide_by_constant(legalizer, opcode == IR_SDIV || opcode == IR_SREM, a, divisor, &quotient))
        return opcode <= IR_SDIV
                   ? quotient
                   : lower_binary(legalizer, IR_SUB, a, lower_binary(legalizer, IR_MUL, quotient, b));
    if (a.count == 1 && legalizer->shared->target->lacks_divide)
        return lower_helper_call(legalizer, word_helpers[opcode], 0, a.type, (Lowered[]){a, b}, 2);
    if (a.count == 1)
        return lowered_single(legalizer, a.type,
                              build_binary(&legalizer->builder, opcode, a.parts[0], b.parts[0]));
    return lower_helper_call(legalizer, helpers[opcode], 0, a.type, (Lowered[]){a, b}, 2);
}

Lowered lower_divide(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b) {
    if (type_width(a.type) > 64)
        failure_unsupported(legalizer->failure, "%s of %s", ir_opcodes[opcode].name,
                            type_name(legalizer->arena, a.type));
    bool is_signed = opcode == IR_SDIV || opcode == IR_SREM;
    Type wide = type_width(a.type) <= 32 ? TYPE_I32 : TYPE_I64;
    Lowered numerator = lower_integer_resize(legalizer, a, wide, is_signed);
    Lowered result =
        divide_extended(legalizer, opcode, numerator, lower_integer_resize(legalizer, b, wide, is_signed));
    return lower_integer_resize(legalizer, result, a.type, is_signed);
}
