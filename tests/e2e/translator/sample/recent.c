// What clang 19 turns into intrinsics that clang 14 lacks.
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdio.h>

#define CLASS(bit) | __builtin_isfpclass(value, 1 << bit) << bit

#define SHOW(Type, suffix, LIMITS) \
    static volatile Type edges##suffix[] = {0, LIMITS##_TRUE_MIN, LIMITS##_MIN, 1.5, LIMITS##_MAX, INFINITY, NAN, \
                                            __builtin_nans##suffix("")}; \
    __attribute__((noinline)) static void show##suffix(Type value) { \
        int exponent = 0; \
        Type fraction = isfinite(value) ? __builtin_frexp##suffix(value, &exponent) : 0; \
        printf("%03x %d %d %La %d %La\n", 0 CLASS(0) CLASS(1) CLASS(2) CLASS(3) CLASS(4) CLASS(5) CLASS(6) CLASS(7) \
               CLASS(8) CLASS(9), __builtin_isfpclass(value, 0x2a5), !!isnormal(value), (long double)fraction, \
               exponent, (long double)__builtin_ldexp##suffix(fraction, exponent - 2)); \
    }

SHOW(float, f, FLT)
SHOW(double, , DBL)
SHOW(long double, l, LDBL)

_Thread_local _Alignas(16) char own[32];
static volatile int offset = 19;

int main(void) {
    for (int i = 0; i < 8; i++) {
        showf(edgesf[i]), show(edges[i]), showl(edgesl[i]);
        showf(-edgesf[i]), show(-edges[i]), showl(-edgesl[i]);
    }
    char *volatile aligned = __builtin_align_down(own + offset, 16);
    printf("%d %g %g\n", (int)(aligned - own), __builtin_exp10(edges[3]), __builtin_tan(edges[3]));
}
