// Complex products and quotients, with the infinities that C's Annex G asks for, and integer powers.
#include "runtime/sandbox/libc/base/base.h"

#define IS_NAN __builtin_isnan
#define IS_INFINITE __builtin_isinf
#define IS_FINITE __builtin_isfinite
#define SIZE(value) ((value) < 0 ? -(value) : (value))

// `Wide` is what a quotient is worked out in.
#define ARITHMETIC(mode, complex_mode, Type, Wide) \
    static Type arithmetic_signed_##mode(Type size, Type sign) { \
        return __builtin_signbit(sign) ? -size : size; \
    } \
    /* An infinite number becomes its direction; in any other, NaN becomes 0. */ \
    static void arithmetic_tame_##mode(Type *real, Type *imaginary) { \
        bool is_infinite = IS_INFINITE(*real) || IS_INFINITE(*imaginary); \
        if (is_infinite || IS_NAN(*real)) \
            *real = arithmetic_signed_##mode(IS_INFINITE(*real) != 0, *real); \
        if (is_infinite || IS_NAN(*imaginary)) \
            *imaginary = arithmetic_signed_##mode(IS_INFINITE(*imaginary) != 0, *imaginary); \
    } \
    static Type _Complex arithmetic_scale_##mode(Type scale, Type real, Type imaginary) { \
        return __builtin_complex(scale * real, scale * imaginary); \
    } \
    ROUTINE(Type _Complex, __mul##complex_mode##3, (Type a, Type b, Type c, Type d)) { \
        Type real = a * c - b * d, imaginary = a * d + b * c; \
        if (!IS_NAN(real) || !IS_NAN(imaginary) || \
            !(IS_INFINITE(a) || IS_INFINITE(b) || IS_INFINITE(c) || IS_INFINITE(d) || IS_INFINITE(a * c) || \
              IS_INFINITE(b * d) || IS_INFINITE(a * d) || IS_INFINITE(b * c))) \
            return __builtin_complex(real, imaginary); \
        arithmetic_tame_##mode(&a, &b); \
        arithmetic_tame_##mode(&c, &d); \
        return arithmetic_scale_##mode(__builtin_inff(), a * c - b * d, a * d + b * c); \
    } \
    /* Smith's method: dividing through by the larger part of the divisor keeps the products in range. */ \
    static Type _Complex arithmetic_divide_##mode(Wide a, Wide b, Wide c, Wide d) { \
        if (SIZE(c) < SIZE(d)) { \
            Wide ratio = c / d, scale = c * ratio + d; \
            return __builtin_complex((Type)((a * ratio + b) / scale), (Type)((b * ratio - a) / scale)); \
        } \
        Wide ratio = d / c, scale = d * ratio + c; \
        return __builtin_complex((Type)((b * ratio + a) / scale), (Type)((b - a * ratio) / scale)); \
    } \
    ROUTINE(Type _Complex, __div##complex_mode##3, (Type a, Type b, Type c, Type d)) { \
        Type _Complex quotient = arithmetic_divide_##mode(a, b, c, d); \
        if (!IS_NAN(__real__ quotient) || !IS_NAN(__imag__ quotient)) \
            return quotient; \
        if (c == 0 && d == 0) \
            return arithmetic_scale_##mode(arithmetic_signed_##mode(__builtin_inff(), c), a, b); \
        bool overflows = (IS_INFINITE(a) || IS_INFINITE(b)) && IS_FINITE(c) && IS_FINITE(d); \
        if (!overflows && !((IS_INFINITE(c) || IS_INFINITE(d)) && IS_FINITE(a) && IS_FINITE(b))) \
            return quotient; \
        arithmetic_tame_##mode(&a, &b); \
        arithmetic_tame_##mode(&c, &d); \
        return arithmetic_scale_##mode(overflows ? __builtin_inff() : 0, a * c + b * d, b * c - a * d); \
    } \
    ROUTINE(Type, __powi##mode##2, (Type base, int exponent)) { \
        unsigned rest = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent; \
        Type power = rest & 1 ? base : 1; \
        while (rest >>= 1) { \
            base *= base; \
            power = rest & 1 ? power * base : power; \
        } \
        return exponent < 0 ? 1 / power : power; \
    }

ARITHMETIC(sf, sc, float, double)
ARITHMETIC(df, dc, double, double)
#ifndef __arm__
ARITHMETIC(xf, xc, long double, long double)
#endif
