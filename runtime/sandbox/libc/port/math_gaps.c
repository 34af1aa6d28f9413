// Square roots by the processor, and what the translator or C23 expects beyond newlib's <math.h>.
#include <math.h>

#define MATH_GAPS(Type, suffix) \
    Type __ieee754_sqrt##suffix(Type x) { \
        return __builtin_sqrt##suffix(x); \
    } \
    Type roundeven##suffix(Type x) { \
        return __builtin_fabs##suffix(x - trunc##suffix(x)) == 0.5 ? 2 * round##suffix(x / 2) \
                                                                   : round##suffix(x); \
    }

MATH_GAPS(double, )
MATH_GAPS(float, f)
