// Square roots by the processor, and what the translator or C23 expects beyond newlib's <math.h>.
//
// For a domain error, newlib's sqrt and fmod give a constant NaN. These give the processor's own, as the
// instructions and LLVM's `frem` do.
#include <errno.h>
#include <math.h>

#define MATH_GAPS(Type, suffix) \
    Type __ieee754_sqrt##suffix(Type x) { \
        return __builtin_sqrt##suffix(x); \
    } \
    Type sqrt##suffix(Type x) { \
        if (x < 0) \
            errno = EDOM; \
        return __builtin_sqrt##suffix(x); \
    } \
    Type __ieee754_fmod##suffix(Type x, Type y); \
    Type fmod##suffix(Type x, Type y) { \
        if (!isunordered(x, y) && (y == 0 || isinf(x))) \
            errno = EDOM; \
        return __ieee754_fmod##suffix(x, y); \
    } \
    Type roundeven##suffix(Type x) { \
        return __builtin_fabs##suffix(x - trunc##suffix(x)) == 0.5 ? 2 * round##suffix(x / 2) \
                                                                   : round##suffix(x); \
    }

MATH_GAPS(double, )
MATH_GAPS(float, f)
