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

// Lanes without an instruction for it are widened, or multiplied as unsigned and then corrected.
static Lowered divide_multiply_high(Legalizer *legalizer, bool is_signed, Lowered value,
                                    uint64_t multiplier) {
    Lowered factor = lowered_number(legalizer, value.type, multiplier);
    IrOpcode opcode = is_signed ? IR_SMUL_HIGH : IR_UMUL_HIGH;
    unsigned width = type_width(value.type);
    if (!type_is_vector(value.type))
        return lowered_single(
            legalizer, value.type,
            build_multiply_wide(&legalizer->builder, is_signed, value.parts[0], factor.parts[0]).high);
    if (vector_target_has(legalizer, opcode, value.type))
        return lower_binary(legalizer, opcode, value, factor);
    if (width == 8) {
        Lowered wide = vector_resize(legalizer, value, 16, is_signed);
        wide = lower_immediate(legalizer, IR_MUL, wide,
                               is_signed ? (uint16_t)bits_sign_extend(multiplier, width) : multiplier);
        return vector_resize(legalizer, lower_immediate(legalizer, IR_LSHR, wide, width), width, false);
    }
    Lowered excess =
        lower_binary(legalizer, IR_AND, lower_immediate(legalizer, IR_ASHR, value, width - 1), factor);
    if (multiplier & bits_sign(width))
        excess = lower_binary(legalizer, IR_ADD, excess, value);
    return lower_binary(legalizer, IR_SUB, lower_binary(legalizer, IR_UMUL_HIGH, value, factor), excess);
}

static Lowered divide_unsigned(Legalizer *legalizer, Lowered numerator, uint64_t divisor) {
    if (bits_is_single(divisor))
        return lower_immediate(legalizer, IR_LSHR, numerator, bits_lowest(divisor));
    unsigned width = type_width(numerator.type);
    Reciprocal reciprocal =
        divide_reciprocal(divisor, width,
                          type_is_vector(numerator.type)
                              ? width
                              : ir_at(legalizer->builder.function, numerator.parts[0])->unsigned_bits);
    Lowered high = divide_multiply_high(legalizer, false, numerator, reciprocal.multiplier);
    if (!reciprocal.overflows)
        return lower_immediate(legalizer, IR_LSHR, high, reciprocal.shift);
    // Adds the numerator for the multiplier's extra bit, halving as it goes so that nothing overflows.
    Lowered half = lower_immediate(legalizer, IR_LSHR, lower_binary(legalizer, IR_SUB, numerator, high), 1);
    return lower_immediate(legalizer, IR_LSHR, lower_binary(legalizer, IR_ADD, half, high),
                           reciprocal.shift - 1);
}

// The divisor is positive, and not a power of two.
static Lowered divide_signed(Legalizer *legalizer, Lowered numerator, uint64_t divisor) {
    unsigned width = type_width(numerator.type);
    Reciprocal reciprocal = divide_reciprocal(divisor, width, width - 1);
    Lowered high = divide_multiply_high(legalizer, true, numerator, reciprocal.multiplier);
    if (reciprocal.multiplier & bits_sign(width))
        high = lower_binary(legalizer, IR_ADD, high, numerator);
    Lowered floor = lower_immediate(legalizer, IR_ASHR, high, reciprocal.shift);
    return lower_binary(legalizer, IR_ADD, floor, lower_immediate(legalizer, IR_LSHR, numerator, width - 1));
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
static bool divide_by_constant(Legalizer *legalizer, IrOpcode opcode, Lowered numerator, uint64_t divisor,
                               Lowered *result) {
    bool is_signed = opcode == IR_SDIV || opcode == IR_SREM;
    unsigned width = type_width(numerator.type);
    bool negative = is_signed && (divisor & bits_sign(width));
    uint64_t magnitude = negative ? -divisor & bits_mask(width) : divisor;
    if (is_signed && bits_is_single(magnitude))
        *result = divide_signed_by_power(legalizer, numerator, bits_lowest(magnitude));
    else if (magnitude && (numerator.count == 1 || type_is_vector(numerator.type)))
        *result = (is_signed ? divide_signed : divide_unsigned)(legalizer, numerator, magnitude);
    else
        return false;
    if (negative)
        *result = lower_binary(legalizer, IR_SUB, lowered_zero(legalizer, numerator.type), *result);
    if (opcode >= IR_UREM)
        *result =
            lower_binary(legalizer, IR_SUB, numerator, lower_immediate(legalizer, IR_MUL, *result, divisor));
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
    Lowered result;
    if (a.count > 2)
        return divide_in_memory(legalizer, opcode, a, b);
    if (type_width(a.type) <= 64 && divide_known_divisor(legalizer, b, &divisor) &&
        divide_by_constant(legalizer, opcode, a, divisor, &result))
        return result;
    if (a.count == 1 && lower_target_has(legalizer, IR_SDIV))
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

bool lower_vector_divide(Legalizer *legalizer, const Operation *operation, Lowered *result) {
    uint64_t divisor = 0;
    Type lanes = type_element(operation->type) == TYPE_I8 ? TYPE_I16 : operation->type;
    return vector_target_has(legalizer, IR_UMUL_HIGH, lanes) &&
           vector_uniform_constant(legalizer, operation->b, &divisor) &&
           divide_by_constant(legalizer, operation->opcode, operation->a, divisor, result);
}
