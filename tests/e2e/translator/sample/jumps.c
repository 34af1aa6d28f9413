// Calls that must be jumps, far deeper than a stack could hold, and functions that are chosen at load time.
#include <stdio.h>
#define APART __attribute__((noinline))
#define JUMP __attribute__((musttail)) return
#ifdef __arm__ // where no argument may be on the stack
#define MORE(...)
#else
#define MORE(...) , __VA_ARGS__
#endif
#define PARAMETERS int left, unsigned a, unsigned b, double x MORE(int c, int d, int e, int f, int g, long long h, int i)

_Bool odd(PARAMETERS);
_Bool (*volatile next)(PARAMETERS) = odd;

APART _Bool even(PARAMETERS) {
    volatile char text[9] = {1};
    if (!left)
        return printf("%u %u %g %lld\n", a, b, x, (0LL MORE(c + 2 * d + 3 * e + 4 * f + 5 * g + 6 * h + 7 * i))) > 0;
    JUMP next(left - text[0], b, a + 1, x + 0.5 MORE(d, e, f, g, i, h + 1, c));
}

APART _Bool odd(PARAMETERS) {
    JUMP even(left - 1, a * 3, b, x MORE(i, c, d, e, g, h, f));
}

static int twice(int n) { return 2 * n; }
static void *choose(void) { return twice; }
int shared(int) __attribute__((ifunc("choose")));
static int own(int) __attribute__((ifunc("choose")));
int (*volatile kept)(int) = shared;

int main(void) {
    int (*volatile taken)(int) = own;
    printf("%d %d %d %d %d\n", shared(1), own(2), kept(3), taken(4), kept == shared);
    return !even(2000006, 1, 2, 0 MORE(1, 2, 3, 4, 5, 6, 7));
}
