// The long double functions, which newlib lacks on x86. Those with exact results have them. The others are
// only as precise as a double.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define THROUGH_DOUBLE(name) \
    long double name##l(long double x) { \
        return name((double)x); \
    }
#define THROUGH_DOUBLES(name) \
    long double name##l(long double x, long double y) { \
        return name((double)x, (double)y); \
    }

THROUGH_DOUBLE(acos)
THROUGH_DOUBLE(acosh)
THROUGH_DOUBLE(asin)
THROUGH_DOUBLE(asinh)
THROUGH_DOUBLE(atan)
THROUGH_DOUBLE(atanh)
THROUGH_DOUBLE(cbrt)
THROUGH_DOUBLE(cos)
THROUGH_DOUBLE(cosh)
THROUGH_DOUBLE(erf)
THROUGH_DOUBLE(erfc)
THROUGH_DOUBLE(exp)
THROUGH_DOUBLE(exp2)
THROUGH_DOUBLE(expm1)
THROUGH_DOUBLE(lgamma)
THROUGH_DOUBLE(log)
THROUGH_DOUBLE(log10)
THROUGH_DOUBLE(log1p)
THROUGH_DOUBLE(log2)
THROUGH_DOUBLE(sin)
THROUGH_DOUBLE(sinh)
THROUGH_DOUBLE(tan)
THROUGH_DOUBLE(tanh)
THROUGH_DOUBLE(tgamma)
THROUGH_DOUBLES(atan2)
THROUGH_DOUBLES(hypot)
THROUGH_DOUBLES(pow)

long double fabsl(long double x) {
    return __builtin_fabsl(x);
}

long double copysignl(long double x, long double y) {
    return __builtin_copysignl(x, y);
}

long double sqrtl(long double x) {
    return __builtin_sqrtl(x);
}

long double nanl(const char *payload) {
    return nan(payload);
}

long double fmaxl(long double x, long double y) {
    return x > y || isnan(y) ? x : y;
}

long double fminl(long double x, long double y) {
    return x < y || isnan(y) ? x : y;
}

long double fdiml(long double x, long double y) {
    return x <= y ? 0 : x - y;
}

// From here up, every number is whole.
#define WHOLE_LIMIT (1 / LDBL_EPSILON)

long double truncl(long double x) {
    return fabsl(x) < WHOLE_LIMIT ? copysignl((int64_t)x, x) : x;
}

long double floorl(long double x) {
    return truncl(x) > x ? truncl(x) - 1 : truncl(x);
}

long double ceill(long double x) {
    return -floorl(-x);
}

long double roundl(long double x) {
    return fabsl(x - truncl(x)) >= 0.5L ? truncl(x) + copysignl(1, x) : truncl(x);
}

long double rintl(long double x) {
    volatile long double shifted = x + copysignl(WHOLE_LIMIT, x);
    return fabsl(x) < WHOLE_LIMIT ? copysignl(shifted - copysignl(WHOLE_LIMIT, x), x) : x;
}

long double nearbyintl(long double x) {
    return rintl(x);
}

#define TO_INTEGER(Type, name, round) \
    Type name(long double x) { \
        return (Type)round(x); \
    }

TO_INTEGER(long, lrintl, rintl)
TO_INTEGER(long long, llrintl, rintl)
TO_INTEGER(long, lroundl, roundl)
TO_INTEGER(long long, llroundl, roundl)

long double modfl(long double x, long double *whole) {
    *whole = truncl(x);
    return copysignl(isinf(x) ? 0 : x - *whole, x);
}

long double frexpl(long double x, int *exponent) {
    *exponent = 0;
    if (x == 0 || !isfinite(x))
        return x;
    for (; fabsl(x) >= 0x1p64L; *exponent += 64)
        x *= 0x1p-64L;
    for (; fabsl(x) < 0.5L; *exponent -= 64)
        x *= 0x1p64L;
    for (; fabsl(x) >= 1; *exponent += 1)
        x *= 0.5L;
    return x;
}

// The exponent is that of a normal number.
static long double long_double_power_of_two(int exponent) {
    long double power = 1, square = exponent < 0 ? 0.5L : 2;
    for (int rest = exponent < 0 ? -exponent : exponent; rest; rest >>= 1) {
        power = rest & 1 ? power * square : power;
        square = rest > 1 ? square * square : square;
    }
    return power;
}

// In two halves, of which only the second can round.
long double scalblnl(long double x, long change) {
    enum { REACH = LDBL_MAX_EXP + 2 * LDBL_MANT_DIG };
    int exponent;
    x = frexpl(x, &exponent);
    long long wanted = (long long)exponent + change;
    exponent = wanted > REACH ? REACH : wanted < -REACH ? -REACH : (int)wanted;
    return x * long_double_power_of_two(exponent / 2) * long_double_power_of_two(exponent - exponent / 2);
}

long double scalbnl(long double x, int change) {
    return scalblnl(x, change);
}

long double ldexpl(long double x, int change) {
    return scalblnl(x, change);
}

int ilogbl(long double x) {
    int exponent;
    frexpl(x, &exponent);
    return x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : isinf(x) ? INT_MAX : exponent - 1;
}

long double logbl(long double x) {
    return x == 0 ? -1 / fabsl(x) : isfinite(x) ? ilogbl(x) : x * x;
}

// Each subtraction is of numbers within a factor of two, and so exact.
long double fmodl(long double x, long double y) {
    if (!isfinite(x) || isnan(y) || y == 0)
        return (x * y) / (x * y);
    long double rest = fabsl(x);
    for (y = fabsl(y); rest >= y;) {
        long double multiple = ldexpl(y, ilogbl(rest) - ilogbl(y));
        rest -= multiple > rest ? multiple / 2 : multiple;
    }
    return copysignl(rest, x);
}

long double nextafterl(long double x, long double y) {
    if (x == y || isnan(x) || isnan(y))
        return x == y ? y : x + y;
    if (x == 0 || isinf(x))
        return x == 0 ? copysignl(LDBL_TRUE_MIN, y) : copysignl(LDBL_MAX, x);
    int exponent;
    bool leaves_power_of_two = fabsl(frexpl(x, &exponent)) == 0.5L && (y < x) == (x > 0);
    long double step = fmaxl(ldexpl(1, exponent - LDBL_MANT_DIG - leaves_power_of_two), LDBL_TRUE_MIN);
    return copysignl(y > x ? x + step : x - step, x);
}
