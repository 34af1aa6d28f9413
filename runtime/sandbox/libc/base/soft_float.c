// Floating point that the processors lack: fp128, half, fused multiply-add, and conversions of 128-bit
// integers. Each operation unpacks its operands, works in one wide form, and rounds once, to nearest.
#include "runtime/sandbox/libc/base/base.h"

typedef unsigned _BitInt(128) Bits;

typedef struct Format {
    int precision; // with the leading 1
    int exponent_bits;
    bool stores_leading_bit;
} Format;

static const Format FORMAT_hf = {11, 5, false}, FORMAT_sf = {24, 8, false}, FORMAT_df = {53, 11, false};

typedef enum Kind { KIND_ZERO, KIND_FINITE, KIND_INFINITE, KIND_NAN } Kind;

// A finite value is mantissa * 2^(exponent - TOP), with bit TOP of the mantissa leading, and bit 0 set if
// anything was lost below it. A NaN keeps its payload below bit TOP.
typedef struct Real {
    Kind kind;
    bool is_negative;
    int exponent;
    Bits mantissa;
} Real;

enum { TOP = 126 };

#define BIT(position) ((Bits)1 << (position))
#define OUT_OF_LINE static __attribute__((noinline))

static const Real INVALID = {KIND_NAN, true, 0, 0};

OUT_OF_LINE Bits soft_shift_right(Bits bits, int count) {
    return count >= 128 ? bits != 0 : bits >> count | ((bits & (BIT(count) - 1)) != 0);
}

OUT_OF_LINE Real soft_normal(bool is_negative, int exponent, Bits mantissa) {
    if (!mantissa)
        return (Real){.kind = KIND_ZERO, .is_negative = is_negative};
    uint64_t high = (uint64_t)(mantissa >> 64);
    int excess = (high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)mantissa)) - TOP;
    return (Real){KIND_FINITE, is_negative, exponent + excess,
                  excess > 0 ? soft_shift_right(mantissa, excess) : mantissa << -excess};
}

OUT_OF_LINE Real soft_unpack(const Format *format, Bits bits) {
    int stored = format->precision - !format->stores_leading_bit, highest = (1 << format->exponent_bits) - 1;
    int field = (int)(bits >> stored) & highest;
    bool is_negative = bits >> (stored + format->exponent_bits) & 1;
    Bits fraction = (bits & (BIT(format->precision - 1) - 1)) << (TOP + 1 - format->precision);
    if (field == highest)
        return (Real){fraction ? KIND_NAN : KIND_INFINITE, is_negative, 0, fraction};
    return soft_normal(is_negative, (field ? field : 1) - highest / 2,
                       field ? fraction | BIT(TOP) : fraction);
}

// Gives the biased exponent, and leaves `precision` bits of mantissa.
static int soft_round(const Format *format, Real *real) {
    int highest = (1 << format->exponent_bits) - 1, field = real->exponent + highest / 2;
    int dropped = TOP + 1 - format->precision;
    Bits bits = soft_shift_right(real->mantissa, field < 1 ? 1 - field : 0);
    bits = (bits + BIT(dropped - 1) - 1 + (bits >> dropped & 1)) >> dropped;
    bool carries = bits >> format->precision;
    field = field < 1 ? (int)(bits >> (format->precision - 1)) : field + carries;
    real->mantissa = field >= highest ? 0 : bits >> carries;
    return field < highest ? field : highest;
}

OUT_OF_LINE Bits soft_pack(const Format *format, Real real) {
    int stored = format->precision - !format->stores_leading_bit;
    int field = real.kind == KIND_FINITE ? soft_round(format, &real)
                : real.kind == KIND_ZERO ? 0
                                         : (1 << format->exponent_bits) - 1;
    if (real.kind == KIND_NAN)
        real.mantissa = (real.mantissa | BIT(TOP - 1)) >> (TOP + 1 - format->precision);
    Bits mantissa = (real.mantissa | (field ? BIT(format->precision - 1) : 0)) & (BIT(stored) - 1);
    return (Bits)((unsigned)real.is_negative << format->exponent_bits | (unsigned)field) << stored | mantissa;
}

static bool soft_is_smaller(Real a, Real b) {
    return a.kind != b.kind           ? a.kind < b.kind
           : a.exponent != b.exponent ? a.exponent < b.exponent
                                      : a.mantissa < b.mantissa;
}

OUT_OF_LINE Real soft_add(Real a, Real b) {
    if (soft_is_smaller(a, b))
        return soft_add(b, a);
    bool subtracts = a.is_negative != b.is_negative;
    if (a.kind > KIND_FINITE)
        return a.kind == KIND_INFINITE && b.kind == KIND_INFINITE && subtracts ? INVALID : a;
    Bits less = b.kind == KIND_ZERO ? 0 : soft_shift_right(b.mantissa, a.exponent - b.exponent);
    Bits sum = subtracts ? a.mantissa - less : a.mantissa + less;
    return soft_normal(a.is_negative && (sum || !subtracts), a.exponent, sum);
}

// The product, if a factor is not finite or is 0.
static Real soft_multiply_special(Real a, Real b) {
    if (a.kind == KIND_NAN || b.kind == KIND_NAN)
        return a.kind == KIND_NAN ? a : b;
    if (a.kind != KIND_FINITE && b.kind != KIND_FINITE && a.kind != b.kind)
        return INVALID;
    return (Real){.kind = a.kind == KIND_FINITE ? b.kind : a.kind,
                  .is_negative = a.is_negative != b.is_negative};
}

OUT_OF_LINE Real soft_multiply(Real a, Real b) {
    if (a.kind != KIND_FINITE || b.kind != KIND_FINITE)
        return soft_multiply_special(a, b);
    Bits a_high = a.mantissa >> 64, a_low = (uint64_t)a.mantissa;
    Bits b_high = b.mantissa >> 64, b_low = (uint64_t)b.mantissa;
    Bits low = a_low * b_low, middle = a_high * b_low + a_low * b_high + (low >> 64);
    Bits high = a_high * b_high + (middle >> 64);
    return soft_normal(a.is_negative != b.is_negative, a.exponent + b.exponent + 128 - TOP,
                       high | ((uint64_t)(low | middle) != 0));
}

#define FLOAT_TYPE(mode, Type) \
    typedef Type Float_##mode; \
    static Real soft_from_##mode(Type value) { \
        Bits bits = 0; \
        __builtin_memcpy(&bits, &value, sizeof value); \
        return soft_unpack(&FORMAT_##mode, bits); \
    } \
    static Type soft_to_##mode(Real real) { \
        Bits bits = soft_pack(&FORMAT_##mode, real); \
        Type value; \
        __builtin_memcpy(&value, &bits, sizeof value); \
        return value; \
    }

FLOAT_TYPE(sf, float)
FLOAT_TYPE(df, double)

// newlib's round twice. The product of two doubles fits a Real exactly.
#define FUSED(name, mode) \
    __attribute__((weak)) ROUTINE(Float_##mode, name, (Float_##mode a, Float_##mode b, Float_##mode c)) { \
        return soft_to_##mode( \
            soft_add(soft_multiply(soft_from_##mode(a), soft_from_##mode(b)), soft_from_##mode(c))); \
    }

FUSED(fma, df)
FUSED(fmaf, sf)

#ifdef __arm__
// These pass floats as integers.
ROUTINE(uint32_t, __gnu_h2f_ieee, (uint32_t half)) {
    return (uint32_t)soft_pack(&FORMAT_sf, soft_unpack(&FORMAT_hf, half));
}

ROUTINE(uint32_t, __gnu_f2h_ieee, (uint32_t single)) {
    return (uint32_t)soft_pack(&FORMAT_hf, soft_unpack(&FORMAT_sf, single));
}

ROUTINE(uint32_t, __gnu_d2h_ieee, (uint64_t wide)) {
    return (uint32_t)soft_pack(&FORMAT_hf, soft_unpack(&FORMAT_df, wide));
}
#else
static const Format FORMAT_xf = {64, 15, true}, FORMAT_tf = {113, 15, false};

FLOAT_TYPE(xf, long double)
FLOAT_TYPE(tf, __float128)

// clang 14 cannot pass a half, so these stand in for it in the same places.
typedef uint16_t Float_hf __attribute__((vector_size(16)));
#ifdef __x86_64__
typedef float HalfArgument;
#else
typedef uint32_t HalfArgument;
#endif

static Float_hf soft_to_hf(Real real) {
    return (Float_hf){(uint16_t)soft_pack(&FORMAT_hf, real)};
}

ROUTINE(float, __extendhfsf2, (HalfArgument half)) {
    uint16_t bits;
    __builtin_memcpy(&bits, &half, sizeof bits);
    return soft_to_sf(soft_unpack(&FORMAT_hf, bits));
}

#define RESIZE(verb, from, to) \
    ROUTINE(Float_##to, __##verb##from##to##2, (Float_##from value)) { \
        return soft_to_##to(soft_from_##from(value)); \
    }

RESIZE(extend, sf, tf)
RESIZE(extend, df, tf)
RESIZE(extend, xf, tf)
RESIZE(trunc, tf, sf)
RESIZE(trunc, tf, df)
RESIZE(trunc, tf, xf)
RESIZE(trunc, sf, hf)
RESIZE(trunc, df, hf)
RESIZE(trunc, xf, hf)
RESIZE(trunc, tf, hf)

// Saturates.
OUT_OF_LINE Bits soft_truncate(Real real, int width, bool is_signed) {
    if (real.kind == KIND_ZERO || (real.kind == KIND_FINITE && real.exponent < 0) ||
        (real.is_negative && !is_signed))
        return 0;
    if (real.kind != KIND_FINITE || real.exponent >= width - is_signed)
        return (~(Bits)0 >> (128 - width + is_signed)) + real.is_negative;
    Bits size = real.exponent > TOP ? real.mantissa << 1 : real.mantissa >> (TOP - real.exponent);
    return real.is_negative ? -size : size;
}

#define TO_INTEGERS(mode, integer_mode, Signed, Unsigned) \
    ROUTINE(Signed, __fix##mode##integer_mode, (Float_##mode value)) { \
        return (Signed)soft_truncate(soft_from_##mode(value), 8 * sizeof(Signed), true); \
    } \
    ROUTINE(Unsigned, __fixuns##mode##integer_mode, (Float_##mode value)) { \
        return (Unsigned)soft_truncate(soft_from_##mode(value), 8 * sizeof(Signed), false); \
    }
#define FROM_INTEGERS(mode, integer_mode, Signed, Unsigned) \
    ROUTINE(Float_##mode, __float##integer_mode##mode, (Signed value)) { \
        return soft_to_##mode(soft_normal(value < 0, TOP, value < 0 ? -(Bits)value : (Bits)value)); \
    } \
    ROUTINE(Float_##mode, __floatun##integer_mode##mode, (Unsigned value)) { \
        return soft_to_##mode(soft_normal(false, TOP, value)); \
    }
#define INTEGERS(...) TO_INTEGERS(__VA_ARGS__) FROM_INTEGERS(__VA_ARGS__)

INTEGERS(tf, si, int32_t, uint32_t)
INTEGERS(tf, di, int64_t, uint64_t)
#ifdef __x86_64__
FROM_INTEGERS(sf, ti, __int128, unsigned __int128)
FROM_INTEGERS(df, ti, __int128, unsigned __int128)
INTEGERS(xf, ti, __int128, unsigned __int128)
INTEGERS(tf, ti, __int128, unsigned __int128)
#endif

static Real soft_subtract(Real a, Real b) {
    b.is_negative ^= b.kind != KIND_NAN;
    return soft_add(a, b);
}

static Real soft_divide(Real a, Real b) {
    if (a.kind != KIND_FINITE || b.kind != KIND_FINITE) {
        b.kind = b.kind == KIND_ZERO ? KIND_INFINITE : b.kind == KIND_INFINITE ? KIND_ZERO : b.kind;
        return soft_multiply_special(a, b);
    }
    Bits quotient = 0, rest = a.mantissa;
    for (int i = 0; i <= TOP; i++) {
        bool fits = rest >= b.mantissa;
        rest = (fits ? rest - b.mantissa : rest) << 1;
        quotient = quotient << 1 | fits;
    }
    return soft_normal(a.is_negative != b.is_negative, a.exponent - b.exponent, quotient | (rest != 0));
}

#define OPERATION(name, operation) \
    ROUTINE(__float128, __##name##tf3, (__float128 a, __float128 b)) { \
        return soft_to_tf(operation(soft_from_tf(a), soft_from_tf(b))); \
    }

OPERATION(add, soft_add)
OPERATION(sub, soft_subtract)
OPERATION(mul, soft_multiply)
OPERATION(div, soft_divide)

OUT_OF_LINE int soft_compare(Real a, Real b, int if_unordered) {
    if (a.kind == KIND_NAN || b.kind == KIND_NAN)
        return if_unordered;
    int sign = a.is_negative ? -1 : 1;
    if (a.is_negative != b.is_negative)
        return a.kind == KIND_ZERO && b.kind == KIND_ZERO ? 0 : sign;
    return sign * (soft_is_smaller(b, a) - soft_is_smaller(a, b));
}

#define COMPARISON(name, if_unordered) \
    ROUTINE(int, __##name##tf2, (__float128 a, __float128 b)) { \
        return soft_compare(soft_from_tf(a), soft_from_tf(b), if_unordered); \
    }

COMPARISON(eq, 1)
COMPARISON(lt, 1)
COMPARISON(le, 1)
COMPARISON(gt, -1)
COMPARISON(ge, -1)

ROUTINE(int, __unordtf2, (__float128 a, __float128 b)) {
    return soft_from_tf(a).kind == KIND_NAN || soft_from_tf(b).kind == KIND_NAN;
}
#endif
