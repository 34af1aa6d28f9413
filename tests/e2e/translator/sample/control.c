// Control flow, the stack, and more live values than there are registers.
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

static volatile int zero;

APART static int choose(int value) {
    switch (value) {
    case -2147483647 - 1: return zero + 1;
    case -3 ... -1: return zero + 2;
    case 1: return puts("one");
    case 2: return zero * 3;
    case 3: zero = 0; __attribute__((fallthrough));
    case 5: return zero - 5;
    case 6 ... 9: return zero ^ 6;
    case 1000: return zero + 7;
    case 2000: return zero | 8;
    case 2147483647: return zero + 9;
    default: return -1;
    }
}

APART static int choose_wide(int64_t value) {
    switch (value) {
    case -1: return zero + 1;
    case 0xffffffff: return zero * 2;
    case 1LL << 32: return zero - 3;
    case 1: return zero | 4;
    default: return 0;
    }
}

APART static int interpret(const unsigned char *code) {
    static const int offsets[] = {&&add - &&add, &&twice - &&add, &&swap - &&add, &&stop - &&add};
    int a = 1, b = 2;
    goto *(&&add + offsets[*code++]);
add:
    a += b;
    goto *(&&add + offsets[*code++]);
twice:
    b *= 2;
    goto *(&&add + offsets[*code++]);
swap:
    a ^= b, b ^= a, a ^= b;
    goto *(&&add + offsets[*code++]);
stop:
    return a * 1000 + b;
}

// The loop has two ways in.
APART static unsigned irreducible(unsigned count) {
    unsigned a = 1, b = 2;
    if (count & 1)
        goto middle;
    while (count--) {
        a = a * 3 + zero;
    middle:
        b += a;
    }
    return a ^ b;
}

// The phis form cycles, in registers and in memory, for both kinds of register.
APART static void rotate(int count) {
    int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10;
    double p = 1, q = 2, r = 3, s = 4, t = 5, u = 6, v = 7, w = 8, x = 9, y = 10;
#pragma nounroll
    for (; count; count--) {
        int first = a, other = h;
        a = b, b = c, c = d, d = e, e = f, f = g, g = first, h = i, i = j, j = other;
        double early = p, late = x;
        p = q, q = r, r = s, s = t, t = u, u = v, v = w, w = early, x = y, y = late;
        if (count % 3 == 0)
            c += choose(count), s *= 2;
    }
    printf("%d %d %d %d %d %d %d %d %d %d\n", a, b, c, d, e, f, g, h, i, j);
    printf("%g %g %g %g %g %g %g %g %g %g\n", p, q, r, s, t, u, v, w, x, y);
}

// Division, shifts and byte stores all want particular registers at once.
APART static unsigned crowd(unsigned char *bytes, unsigned count, unsigned a, unsigned b, unsigned c) {
    uint64_t wide = a;
    unsigned d = a ^ b, e = b ^ c, f = c + a;
    for (unsigned i = 1; i < count; i++) {
        a += b / i, b ^= c << (i & 31), c -= d % (e | 1), d += e >> (a & 7), e *= f | 1, f += a < b;
        wide = (wide << (i & 63)) + (uint64_t)c * d;
        bytes[i] = a, bytes[count - i] ^= e;
    }
    return a + b + c + d + e + f + (wide >> 29) + bytes[count / 2];
}

APART static int is_aligned(void *pointer, uintptr_t alignment) { return (uintptr_t)pointer % alignment == 0; }
APART static int many(int a, int b, int c, int d, int e, int f) { return a + b + c + d + e + f + zero; }

APART static int stack(int count) {
    _Alignas(128) char fixed[3];
    int total = is_aligned(fixed, 128);
    // Without the stack being given back, this would overflow it.
    for (int i = 0; i < 4000; i++) {
        char growing[count * 1000 + i];
        _Alignas(64) int aligned[count];
        memset(growing, 1, 64);
        aligned[0] = many(i, i, i, i, i, i);
        total += is_aligned(aligned, 64) + is_aligned(growing, 1) + growing[0] + aligned[0] % 7;
    }
    return total;
}

#ifdef __aarch64__ // clang lacks these there
#define __builtin_setjmp(buffer) setjmp(library_buffer)
#define __builtin_longjmp(buffer, value) longjmp(library_buffer, value)
#endif
static jmp_buf library_buffer;
static void *builtin_buffer[5];
APART static void leave(int how) {
    rotate(how);
    if (how == 1)
        longjmp(library_buffer, 5);
    __builtin_longjmp(builtin_buffer, 1);
}

// What was computed before the first return must still be there for the second.
APART static int resume(int how, int kept) {
    int a = kept * 3 + zero, b = kept * 5 + zero, c = kept * 7 + zero, d = kept * 11 + zero, e = kept * 13 + zero;
    if (how == 1 ? setjmp(library_buffer) : __builtin_setjmp(builtin_buffer))
        return many(a, b, c, d, e, 0);
    int f = zero, g = zero, h = zero, i = zero, j = zero, k = zero;
    choose(2);
    zero = many(f, g, h, i, j, k);
    leave(how);
    return -1;
}

APART static void *return_address(void) { return zero ? NULL : __builtin_return_address(0); }

int main(void) {
    static const int values[] = {-2147483647 - 1, -4, -3, -1, 0, 1, 2, 3, 4, 5, 6, 9, 10, 1000, 1001, 2000, 2147483647};
    for (unsigned i = 0; i < sizeof values / sizeof *values; i++)
        printf("%d %d %d %d\n", choose(values[i]), choose_wide(values[i]), choose_wide((unsigned)values[i]), choose_wide(values[i] + (1LL << 32)));
    printf("%d\n", interpret((const unsigned char[]){0, 1, 2, 0, 0, 1, 2, 3}));
    printf("%u %u\n", irreducible(zero + 10), irreducible(zero + 11));
    rotate(zero + 23);
    unsigned char bytes[100] = {0};
    printf("%u\n", crowd(bytes, zero + 99, zero + 12345, zero + 99991, zero + 7));
    printf("%d\n", stack(zero + 5));
    printf("%d\n", resume(zero + 1, zero + 2));
    printf("%d\n", resume(zero + 2, zero + 3));
    printf("%d\n", return_address() > (void *)main && return_address() != return_address());
    int hidden = 42, tied;
    __asm__("# nothing" : "=r"(tied), "+g"(hidden) : "0"(hidden + 1) : "memory");
    printf("%d %d\n", hidden, tied);
    return 0;
}
