// Offsets beyond what one instruction reaches, in the frame and from symbols, and floats at odd addresses.
#include <stdio.h>

#define APART __attribute__((noinline))
#define FILL(n) char before##n[n]; signed char byte##n; short half##n; int word##n; float single##n; double wide##n;
#define SET(n) (p->byte##n = -seed, p->half##n = -n / 4, p->word##n = seed * n, p->single##n = seed / 4.0f, p->wide##n = n + 0.1)
#define SUM(n) (p->byte##n + p->half##n + p->word##n + p->single##n + p->wide##n)
#define EACH(F, separator) F(240) separator F(760) separator F(3060) separator F(28600) separator F(70000)
#define WORK(object) ({ __typeof__(object) *p = &(object); EACH(SET, +); escape(p); EACH(SUM, +); })

struct Far { EACH(FILL, ) };
struct __attribute__((packed)) Packed { EACH(FILL, ) };
struct Block { int words[1500]; };

static struct Far private;
struct Far exported;
struct Packed packed;
_Thread_local struct Far own;

APART void escape(void *pointer) { __asm__ volatile("" : : "r"(pointer) : "memory"); }
APART double through_pointer(struct Far *far, int seed) { return WORK(*far); }
APART double after_block(struct Block block, double a, long long b, short c) { return block.words[1499] + a + b + c; }

// The last parameters are on the stack, beyond the whole frame.
APART double in_frame(int a, int b, int c, int d, int seed, long long last) {
    struct Far far;
    struct Packed odd;
    return WORK(far) + WORK(odd) + a + b + c + d + last;
}

// Its slots lie above a large area for arguments.
APART double with_moving_stack(int seed) {
    struct Far far;
    struct Block block = {.words[1499] = seed};
    double total = WORK(far);
    for (int i = 1; i < 4; i++) {
        int variable[seed * i];
        variable[seed - 1] = i;
        escape(variable);
        total += after_block(block, total, i, -seed) + variable[seed - 1];
    }
    return total + WORK(far);
}

int main(int count, char **words) {
    int seed = count + 6;
    printf("%.17g %.17g %.17g %.17g\n", WORK(private), WORK(exported), WORK(packed), WORK(own));
    printf("%.17g %.17g %.17g\n", through_pointer(&exported, seed), in_frame(1, 2, 3, 4, seed, -5), with_moving_stack(seed));
}
