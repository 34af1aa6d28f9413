// Calls with stack arguments, direct and indirect, after code of many lengths.
#include "freestanding.h"

typedef uint64_t Callee(int, int, int, int, int, int, int, uint64_t, int);

APART static uint64_t callee(int a, int b, int c, int d, int e, int f, int g, uint64_t h, int i) {
    return ((((((((uint64_t)a * 3 + b) * 5 + c) * 7 + d) * 11 + e) * 13 + f) * 17 + g) * 19 + h) * 23 + i;
}

Callee *pointer = callee;
volatile int word;

// The bits of N pick stores of several lengths, and arguments that take short or long instructions.
#define ARGUMENT(N, bit, value) (N >> bit & 1 ? (N >> (bit + 3) % 8 & 1 ? value << 12 : a) : value)
#define CALLER(name, N, target) \
    APART uint64_t name(int a) { \
        volatile int local; \
        if (N & 1) local = a; \
        if (N & 2) word = a; \
        if (N & 4) word = 9; \
        if (N & 8) local = 7; \
        if (N & 16) local = a + 1, word = a + 2; \
        if (N & 32) local = a * 300; \
        return target(ARGUMENT(N, 0, 1), ARGUMENT(N, 6, 2), ARGUMENT(N, 1, 0), ARGUMENT(N, 5, 4), ARGUMENT(N, 2, 5), \
                      ARGUMENT(N, 4, 0), ARGUMENT(N, 7, 7), 0x800000009, N) + 1; \
    }

#define EACH4(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define EACH16(X, n) EACH4(X, n) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9) X(n##a) X(n##b) X(n##c) X(n##d) X(n##e) X(n##f)
#define EACH64(X, a, b, c, d) EACH16(X, a) EACH16(X, b) EACH16(X, c) EACH16(X, d)
#define EACH(X) EACH64(X, 0x0, 0x1, 0x2, 0x3) EACH64(X, 0x4, 0x5, 0x6, 0x7) EACH64(X, 0x8, 0x9, 0xa, 0xb) EACH64(X, 0xc, 0xd, 0xe, 0xf)

#define DEFINE(N) CALLER(direct_##N, N, callee) CALLER(indirect_##N, N, pointer)
EACH(DEFINE)

#define LIST(N) direct_##N, indirect_##N,
uint64_t (*callers[])(int) = {EACH(LIST) 0};

int main(void) {
    for (int i = 0; callers[i]; i++)
        show(callers[i](i));
    return 0;
}
