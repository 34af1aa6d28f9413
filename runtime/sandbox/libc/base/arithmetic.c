// Complex products and quotients, with the infinities that C's Annex G asks for, and integer powers.
#include "runtime/sandbox/libc/base/base.h"

#define IS_NAN __builtin_isnan
#define IS_INFINITE __builtin_isinf
#define IS_FINITE __builtin_isfinite
#define SIZE(value) ((value) < 0 ? -(value) : (value))

// value * STEP^steps, so that nothing overflows or underflows on the way to a quotient that would not.
typedef struct Scaled {
    long double value;
    int steps;
} Scaled;

#define STEP 0x1p128L

static Scaled scaled_of(long double value, int steps) {
    for (; IS_FINITE(value) && SIZE(value) > STEP; steps++)
        value /= STEP;
    for (; value != 0 && SIZE(value) < 1 / STEP; steps--)
        value *= STEP;
    return (Scaled){value, steps};
}

static long double scaled_value(Scaled scaled, int steps) {
    for (; scaled.steps > steps; scaled.steps--)
        scaled.value *= STEP;
    for (; scaled.steps < steps; scaled.steps++)
        scaled.value /= STEP;
    return scaled.value;
}

static Scaled scaled_divide(Scaled a, Scaled b) {
    return scaled_of(a.value / b.value, a.steps - b.steps);
}

// factor * ratio + term
static Scaled scaled_sum(long double factor, Scaled ratio, long double term) {
    Scaled a = scaled_of(factor, ratio.steps), b = scaled_of(term, 0);
    a = scaled_of(a.value * ratio.value, a.steps);
    int steps = a.value != 0 && (b.value == 0 || a.steps > b.steps) ? a.steps : b.steps;
    return scaled_of(scaled_value(a, steps) + scaled_value(b, steps), steps);
}

// Smith's method, which divides through by the larger part of the divisor.
static long double _Complex arithmetic_divide(long double a, long double b, long double c, long double d) {
    if (SIZE(c) < SIZE(d))
        return arithmetic_divide(b, -a, d, -c);
    Scaled ratio = scaled_divide(scaled_of(d, 0), scaled_of(c, 0)), divisor = scaled_sum(d, ratio, c);
    return __builtin_complex(scaled_value(scaled_divide(scaled_sum(b, ratio, a), divisor), 0),
                             scaled_value(scaled_divide(scaled_sum(-a, ratio, b), divisor), 0));
}

#define ARITHMETIC(mode, complex_mode, Type) \
    static Type arithmetic_signed_##mode(Type size, Type sign) { \
        return __builtin_signbit(sign) ? -size : size; \
    } \
    /* An infinite number becomes its direction; in any other, NaN becomes 0. */ \
    static void arithmetic_box_infinity_##mode(Type *real, Type *imaginary) { \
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
        arithmetic_box_infinity_##mode(&a, &b); \
        arithmetic_box_infinity_##mode(&c, &d); \
        return arithmetic_scale_##mode(__builtin_inff(), a * c - b * d, a * d + b * c); \
    } \
    ROUTINE(Type _Complex, __div##complex_mode##3, (Type a, Type b, Type c, Type d)) { \
        Type _Complex quotient = (Type _Complex)arithmetic_divide(a, b, c, d); \
        if (!IS_NAN(__real__ quotient) || !IS_NAN(__imag__ quotient)) \
            return quotient; \
        if (c == 0 && d == 0) \
            return arithmetic_scale_##mode(arithmetic_signed_##mode(__builtin_inff(), c), a, b); \
        bool overflows = (IS_INFINITE(a) || IS_INFINITE(b)) && IS_FINITE(c) && IS_FINITE(d); \
        if (!overflows && !((IS_INFINITE(c) || IS_INFINITE(d)) && IS_FINITE(a) && IS_FINITE(b))) \
            return quotient; \
        arithmetic_box_infinity_##mode(&a, &b); \
        arithmetic_box_infinity_##mode(&c, &d); \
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

ARITHMETIC(sf, sc, float)
ARITHMETIC(df, dc, double)
#ifndef __arm__
ARITHMETIC(xf, xc, long double)
#endif
