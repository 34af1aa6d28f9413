// Where 32-bit and 64-bit values meet, and offsets and constants outgrow an instruction's fields.
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noinline))

static volatile int64_t junk = (int64_t)0xdeadbeef00000000;
static int table[1 << 21];
extern char **environ;

// Callers leave junk above each i32, and so does `low`.
APART static uint32_t low(uint64_t value) { return value; }
APART uint64_t widen(uint32_t a, int32_t b) { return (uint64_t)a + (int64_t)b * 3 + low(junk + a); }
APART int element(const int *items, uint32_t index, int32_t back) { return items[index] + items[back]; }
APART double to_double(uint32_t value) { return value; }
APART uint64_t either(int which, uint64_t a, uint32_t b) { return which ? (uint32_t)a : b; }
APART uint64_t shifted(uint32_t value, uint32_t amount) { return value << amount; }
APART uint64_t stepped(uint64_t value) { return (uint32_t)value + (uint64_t)1; }

APART int dense(uint32_t value) {
    switch (value) {
    case 0: return low(3);
    case 1: return low(5) * 2;
    case 2: return low(7) + 9;
    case 4: return low(9) ^ 1;
    case 5: return low(2) << 3;
    default: return -1;
    }
}

APART int extremes(int64_t value) {
    switch (value) {
    case INT64_MIN: return low(1);
    case INT64_MIN + 1: return low(2) * 2;
    case -1: return low(3) + 4;
    case 0x80000000: return low(4) ^ 9;
    case INT64_MAX - 4: return low(5) << 2;
    case INT64_MAX - 3: return low(6) - 20;
    case INT64_MAX - 1: return low(7) * 5;
    case INT64_MAX: return low(8) | 64;
    default: return 0;
    }
}

APART int far(const char *base, int64_t index) { return base[0x7fffffff] + base[0x80000000LL] + ((const short *)base)[index + 0x40000000]; }
APART int before(int64_t index) { return (table - 0x30000000)[index] + (table - 100000)[index - 0x30000000 + 100000]; }
APART uintptr_t below(void) { return (uintptr_t)table - 400000; }
APART int compare(const uint32_t *word, const uint8_t *byte) { return ((int64_t)*word > -5) + 2 * (*word == 0xfffffffbULL) + 4 * (*byte < 0x80000000ULL); }
APART uint64_t masks(uint64_t value) { return (value & 0xffffffff) ^ (value & 0x80000000) << 1 ^ (value | 0xffffffff80000000) >> 3 ^ value * 0x80000000; }

APART void constants(uint64_t *to) {
    to[0] = 0x80000000, to[1] += 0xffffffff, to[2] = -0x80000000LL, to[3] ^= -0x80000001LL;
}

APART int large_frame(int index) {
    volatile char bytes[3 << 20];
    bytes[5] = 1, bytes[(3 << 20) - 1] = 2, bytes[index + 600000] = 4;
    return bytes[5] + bytes[(3 << 20) - 1] + bytes[600007];
}

// More of each width than there are registers, so that cycles of moves go through memory.
APART uint64_t rotate(int count) {
    uint32_t small[10];
    uint64_t large[10], total = 0;
#pragma unroll
    for (int i = 0; i < 10; i++)
        large[i] = junk * i + i, small[i] = large[i] >> 29;
#pragma nounroll
    for (; count; count--) {
        uint64_t first = large[0];
        uint32_t other = small[0];
#pragma unroll
        for (int i = 0; i < 9; i++)
            large[i] = large[i + 1], small[i] = small[i + 1];
        large[9] = first, small[9] = other;
    }
#pragma unroll
    for (int i = 0; i < 10; i++)
        total = total * 31 + large[i] + small[i];
    return total;
}

int main(void) {
    uint64_t base = junk, words[4] = {1, 2, 3, 4};
    table[2] = 5, table[3] = 6, table[2000000] = 7;
    printf("%llx %d %g\n", (long long)widen(base + 0x80000001, base + 0xfffffffe), element(table + 3, base + 1999997, base + 0xffffffff), to_double(base + 0xfffffff0));
    printf("%llx %llx %llx %llx\n", (long long)either(base != 0, base + 1, base), (long long)either(base == 0, base, base + 2), (long long)shifted(base + 3, base), (long long)stepped(base + 0xffffffff));
    for (int i = 0; i < 7; i++)
        printf("%d %d %d %d\n", dense(base + i), extremes(INT64_MAX - i), extremes(INT64_MIN + i), extremes(0x80000001LL * i - 1));
    printf("%d %d %d\n", far((const char *)((uintptr_t)(table + 2) - 0x80000000), junk - base + 2), before(junk - base + 0x30000002), (int)((uintptr_t)table - below()));
    constants(words);
    printf("%llx %llx %llx %llx\n", (long long)words[0], (long long)words[1], (long long)words[2], (long long)words[3]);
    printf("%d %llx\n", compare(&(uint32_t){low(-5)}, &(uint8_t){low(200)}), (long long)masks(base + 0x87654321));
    printf("%d %llx %d\n", large_frame(low(7)), (long long)rotate(low(13)), (&environ + 1)[junk - base - 1] != NULL);
    return 0;
}
