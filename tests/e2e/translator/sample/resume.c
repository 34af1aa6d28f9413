// Each function saves something in the first round of a loop, calls setjmp, and comes back to it from the last
// round. By then the operands that the saved value was made from have all changed.
#include <setjmp.h>
#include <stdio.h>

#define APART __attribute__((noinline))
typedef int Lanes __attribute__((vector_size(16)));

static jmp_buf place;
static int table[8] = {10, 11, 12, 13, 14, 15, 16, 17};
static volatile int one = 1, is_armed, sink;

APART static int *row(int round) { return table + round * one; }
APART static void leave_in(int round) {
    if (round == 3)
        longjmp(place, 1);
}

// The crowd leaves no register for the operands, so they wait in the frame.
#define RESUMING(name, Type, saving, using) \
    APART static int name(void) { \
        int a = one, b = one, c = one, d = one, e = one, f = one, g = one, h = one, i = one; \
        is_armed = 0; \
        for (int round = 0; round < 4 * one; round++) { \
            int *p = row(round), x = *p; \
            leave_in(0); \
            if (!is_armed) { \
                is_armed = 1; \
                Type saved; \
                saving; \
                if (setjmp(place)) \
                    return using; \
            } \
            leave_in(round); \
            sink = a, sink = b, sink = c, sink = d, sink = e, sink = f, sink = g, sink = h, sink = i; \
        } \
        return -1; \
    }

static volatile float float_sink;
static volatile long long wide_sink;
static volatile Lanes lanes_sink;

RESUMING(address, int *, (saved = p + 1, *saved += one - 1), *saved)
RESUMING(comparison, _Bool, sink = saved = x < 11, saved ? (leave_in(0), 1) : 0)
RESUMING(negation, float, float_sink = saved = -(float)x, (int)(saved * (float)one + 100))
RESUMING(extension, long long, wide_sink = saved = x, (int)(saved * one * 0x100000000 >> 32))
RESUMING(lanes, Lanes, lanes_sink = saved = ((Lanes){x, 1, 2, 3} * (Lanes){x, 1, 1, 1}), saved[one - 1])

int main(void) {
    printf("%d ", address());
    printf("%d ", comparison());
    printf("%d ", negation());
    printf("%d ", extension());
    printf("%d\n", lanes());
}
