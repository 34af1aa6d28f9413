// Calls with stack arguments, direct and indirect, after code of many lengths.
#include "freestanding.h"

typedef uint64_t Callee(int, int, int, int, int, int, int, uint64_t, int);

APART static uint64_t callee(int a, int b, int c, int d, int e, int f, int g, uint64_t h, int i) {
    return ((((((((uint64_t)a * 3 + b) * 5 + c) * 7 + d) * 11 + e) * 13 + f) * 17 + g) * 19 + h) * 23 + i;
}

Callee *pointer = callee;
volatile int word;

// The bits of N pick stores of several lengths.
#define CALLER(name, N, target) \
    APART uint64_t name(int a) { \
        volatile int local; \
        if (N & 1) local = a; \
        if (N & 2) word = a; \
        if (N & 4) word = 9; \
        if (N & 8) local = 7; \
        if (N & 16) local = a + 1, word = a + 2; \
        if (N & 32) local = a * 300; \
        return target(a, N & 64 ? a : 2, 3, 4, 5, 6, N & 128 ? a : 7, 0x800000009, N) + 1; \
    }

#define EACH4(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define EACH16(X, n) EACH4(X, n) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9) X(n##a) X(n##b) X(n##c) X(n##d) X(n##e) X(n##f)
#define EACH(X) EACH16(X, 0x0) EACH16(X, 0x5) EACH16(X, 0xa) EACH16(X, 0xf)

#define DEFINE(N) CALLER(direct_##N, N, callee) CALLER(indirect_##N, N, pointer)
EACH(DEFINE)

#define LIST(N) direct_##N, indirect_##N,
uint64_t (*callers[])(int) = {EACH(LIST) 0};

int main(void) {
    for (int i = 0; callers[i]; i++)
        show(callers[i](i));
    return 0;
}
