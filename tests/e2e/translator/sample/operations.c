// Feeds edge values to each function that operations.py wrote, and prints a digest of its results.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { OPERAND_BYTES = 128, RESULT_BYTES = 256, ROUNDS = 300 };

extern const struct Operation {
    void (*run)(unsigned char *result, const unsigned char *operands);
    const char *name;
    unsigned width, is_float;
} operations[];

static uint64_t state;

static uint32_t pick(uint32_t limit) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33) % limit;
}

static void flip(unsigned char *bytes, unsigned bit) {
    bytes[bit / 8] ^= 1 << bit % 8;
}

// Mostly runs of equal bits that end near a word's edge or the sign, where carries and comparisons go wrong.
static void make_integer(unsigned char *bytes, unsigned size, unsigned width) {
    for (unsigned i = 0; i < size; i++)
        bytes[i] = pick(256);
    if (pick(3) == 0)
        return;
    unsigned ones = pick(2);
    for (unsigned bit = 0; bit < width; bit++)
        if ((bytes[bit / 8] >> bit % 8 & 1) != ones)
            flip(bytes, bit);
    const unsigned edges[] = {0, 1, 5, 7, 31, 32, width - 1, width - 1, pick(width)};
    for (unsigned count = pick(3); count--;)
        flip(bytes, edges[pick(sizeof edges / sizeof *edges)] % width);
}

static void make_float(unsigned char *bytes, unsigned width) {
    static const long double edges[] = {0,      0.5,    1,      1.5,    2.5,     127,      255.9, 65535, 0x1p31 - 1,
                                        0x1p31, 0x1p32, 0x1p53, 0x1p63, 1e-320L, INFINITY, NAN,   1e38,  0.1L};
    long double value = pick(3) ? edges[pick(sizeof edges / sizeof *edges)] : ldexpl(pick(1 << 30) + 1.0L / 3, (int)pick(70) - 36);
    value = pick(2) ? value : -value;
    float single = value;
    double twice = value;
    if (width == 16) {
        static const uint16_t halves[] = {0, 1, 0x3ff, 0x400, 0x3800, 0x3c00, 0x3e00, 0x7bff, 0x7c00, 0x7e00};
        memcpy(bytes, &(uint16_t){pick(2) ? pick(1 << 16) : halves[pick(10)] | pick(2) << 15}, 2);
        return;
    }
#ifdef __x86_64__
    if (width == 128) {
        memcpy(bytes, &(__float128){(__float128)value / (pick(4) ? 1 : 3)}, 16);
        return;
    }
#endif
    memcpy(bytes, width == 32 ? (void *)&single : width == 64 ? (void *)&twice : (void *)&value, width / 8);
}

int main(void) {
    for (const struct Operation *operation = operations; operation->run; operation++) {
        unsigned size = 1;
        while (size * 8 < operation->width)
            size *= 2;
        // Consecutive rounds overlap, so every number meets others in each position.
        static unsigned char operands[(ROUNDS + 2) * OPERAND_BYTES];
        if (operation == operations || operation->width != operation[-1].width || operation->is_float != operation[-1].is_float)
            for (unsigned offset = 0; offset < sizeof operands; offset += size) {
                if (offset >= OPERAND_BYTES && pick(8) == 0)
                    memcpy(operands + offset, operands + offset - OPERAND_BYTES, size);
                else if (operation->is_float)
                    make_float(operands + offset, operation->width);
                else
                    make_integer(operands + offset, size, operation->width);
            }
        uint32_t digest = 0, result[RESULT_BYTES / 4];
        for (unsigned round = 0; round < ROUNDS; round++) {
            memset(result, 0xa5, sizeof result);
            operation->run((unsigned char *)result, operands + round * OPERAND_BYTES);
            for (unsigned i = 0; i < RESULT_BYTES / 4; i++)
                digest = ((digest << 5 | digest >> 27) ^ result[i]) * 2654435761U;
        }
        printf("%s: %08x\n", operation->name, digest);
    }
    return 0;
}
