// newlib's <math.h>, with x86's long double, and with classification that does not narrow its argument.
#ifndef _SANDBOX_MATH_H
#define _SANDBOX_MATH_H

#include <newlib.h>
#include <sys/cdefs.h>
#include <sys/reent.h>

// It declares the long double functions only where they are the double ones.
#pragma push_macro("_LDBL_EQ_DBL")
#define _LDBL_EQ_DBL 1
// glibc leaves this name to programs, and the library has no such function.
#pragma push_macro("infinity")
#undef infinity
#define infinity __infinity
#include_next <math.h>
#pragma pop_macro("infinity")
#pragma pop_macro("_LDBL_EQ_DBL")

#undef log2
#if __ISO_C_VISIBLE >= 1999
#undef fpclassify
#undef isfinite
#undef isinf
#undef isnan
#undef isnormal
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#endif

#endif
