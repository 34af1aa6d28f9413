#include "translator/emit/minifloat.h"

#include "translator/ir/bits.h"

bool minifloat_code(uint64_t bits, unsigned size, int32_t *code) {
    unsigned width = size * 8, fraction = size == sizeof(float) ? 23 : 52;
    int bias = (int)bits_mask(width - fraction - 2);
    int exponent = (int)((bits & bits_mask(width - 1)) >> fraction) - bias;
    *code = (int32_t)(bits >> (width - 1) << 7 | (bits >> (fraction - 4) & 0x7f));
    return exponent >= -3 && exponent <= 4 && !(bits & bits_mask(fraction - 4));
}

// Seven decimals hold every such number exactly.
const char *minifloat_text(Arena *arena, uint32_t code) {
    uint32_t in_128ths = (16 + code % 16) << ((code / 16 % 8) ^ 4);
    return text_format(arena, "#%s%u.%07u", code & 0x80 ? "-" : "", in_128ths / 128, in_128ths % 128 * 78125);
}
