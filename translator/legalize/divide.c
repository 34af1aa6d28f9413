// Division. A constant divisor becomes a multiplication by its reciprocal, after Granlund and Montgomery,
// "Division by Invariant Integers using Multiplication" (PLDI 1994).
#include "translator/legalize/legalizer.h"

// ceil(2^(width + shift) / divisor), with the least shift that is exact for every numerator of `bits` bits.
typedef struct Reciprocal {
    uint64_t multiplier;
    unsigned shift;
    bool overflows; // the multiplier has one more bit, above the width
} Reciprocal;

// The divisor is not a power of two.
static Reciprocal divide_reciprocal(uint64_t divisor, unsigned width, unsigned bits) {
    uint64_t quotient = bits_mask(width) / divisor, remainder = bits_mask(width) % divisor + 1;
    Reciprocal result = {0};
    for (; divisor - remainder - 1 > bits_mask(width + result.shift - bits); result.shift++) {
        bool carries = remainder >= divisor - remainder;
        result.overflows = quotient & bits_sign(width);
        quotient = quotient * 2 + carries;
        remainder = remainder * 2 - (carries ? divisor : 0);
    }
    result.multiplier = (quotient + 1) & bits_mask(width);
    return result;
}

static Value divide_multiply_high(Builder *builder, bool is_signed, Value value, uint64_t multiplier) {
    Value factor = build_constant(builder, build_type_of(builder, value), multiplier);
    return build_multiply_wide(builder, is_signed, value, factor).high;
}

static Value divide_unsigned(Builder *builder, Value numerator, uint64_t divisor) {
    if (bits_is_single(divisor))
        return build_immediate(builder, IR_LSHR, numerator, bits_lowest(divisor));
    const IrInstruction *known = ir_at(builder->function, numerator);
    Reciprocal reciprocal = divide_reciprocal(divisor, type_width(known->type), known->unsigned_bits);
    Value high = divide_multiply_high(builder, false, numerator, reciprocal.multiplier);
    if (!reciprocal.overflows)
        return build_immediate(builder, IR_LSHR, high, reciprocal.shift);
    // Adds the numerator for the multiplier's extra bit, halving as it goes so that nothing overflows.
    Value half = build_immediate(builder, IR_LSHR, build_binary(builder, IR_SUB, numerator, high), 1);
    return build_immediate(builder, IR_LSHR, build_binary(builder, IR_ADD, half, high), reciprocal.shift - 1);
}

// The divisor is positive, and not a power of two.
static Value divide_signed(Builder *builder, Value numerator, uint64_t divisor) {
    unsigned width = type_width(build_type_of(builder, numerator));
    Reciprocal reciprocal = divide_reciprocal(divisor, width, width - 1);
    Value high = divide_multiply_high(builder, true, numerator, reciprocal.multiplier);
    if (reciprocal.multiplier & bits_sign(width))
        high = build_binary(builder, IR_ADD, high, numerator);
    Value floor = build_immediate(builder, IR_ASHR, high, reciprocal.shift);
    return build_binary(builder, IR_ADD, floor, build_immediate(builder, IR_LSHR, numerator, width - 1));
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
    else if (magnitude && numerator.count == 1)
        *quotient = lowered_single(legalizer, numerator.type,
                                   (is_signed ? divide_signed : divide_unsigned)(
                                       &legalizer->builder, numerator.parts[0], magnitude));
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

// The runtime overwrites the numerator with the quotient, and the divisor with the remainder.
static Lowered divide_in_memory(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b) {
    Type pointer = legalizer->module->pointer;
    unsigned size = type_store_size(a.type);
    Value first = lower_new_local(legalizer, size, sizeof(uint32_t)),
          second = lower_new_local(legalizer, size, sizeof(uint32_t));
    lower_store(legalizer, first, a);
    lower_store(legalizer, second, b);
    const Lowered arguments[] = {lowered_single(legalizer, pointer, first),
                                 lowered_single(legalizer, pointer, second),
                                 lowered_number(legalizer, TYPE_I32, size / sizeof(uint32_t)),
                                 lowered_number(legalizer, TYPE_I32, opcode == IR_SDIV || opcode == IR_SREM)};
    lower_helper_call(legalizer, "__Sz_divide", 0, TYPE_VOID, arguments, COUNT_OF(arguments));
    return lower_load(legalizer, a.type, opcode <= IR_SDIV ? first : second, 0);
}

// The operands are i32, or whole words.
static Lowered divide_extended(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b) {
    static const char *const verbs[] = {
        [IR_UDIV] = "udiv", [IR_SDIV] = "div", [IR_UREM] = "umod", [IR_SREM] = "mod"};
    uint64_t divisor;
    Lowered quotient;
    if (a.count > 2)
        return divide_in_memory(legalizer, opcode, a, b);
    if (type_width(a.type) <= 64 && divide_known_divisor(legalizer, b, &divisor) &&
        divide_by_constant(legalizer, opcode == IR_SDIV || opcode == IR_SREM, a, divisor, &quotient))
        return opcode <= IR_SDIV
                   ? quotient
                   : lower_binary(legalizer, IR_SUB, a, lower_binary(legalizer, IR_MUL, quotient, b));
    if (a.count == 1 && !legalizer->shared->target->lacks_divide)
        return lowered_single(legalizer, a.type,
                              build_binary(&legalizer->builder, opcode, a.parts[0], b.parts[0]));
    const char *name = text_format(legalizer->arena, "__%s%s3", verbs[opcode], lower_library_mode(a.type));
    return lower_helper_call(legalizer, name, 0, a.type, (Lowered[]){a, b}, 2);
}

Lowered lower_divide(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b) {
    bool is_signed = opcode == IR_SDIV || opcode == IR_SREM;
    Type wide = type_integer(a.count * type_width(lowered_word(legalizer, a.type)));
    Lowered numerator = lower_integer_resize(legalizer, a, wide, is_signed);
    Lowered result =
        divide_extended(legalizer, opcode, numerator, lower_integer_resize(legalizer, b, wide, is_signed));
    return lower_integer_resize(legalizer, result, a.type, is_signed);
}
