// Division of integers wider than libgcc's, a bit at a time. They are arrays of words, lowest first.
#include "runtime/szrt.h"

enum { WORD_LIMIT = 4096 / 32 }; // the translator's widest integer

static void divide_negate_if(bool condition, uint32_t *words, unsigned count) {
    for (unsigned i = 0, carry = 1; condition && i < count; i++) {
        words[i] = ~words[i] + carry;
        carry &= words[i] == 0;
    }
}

// Returns the bit that falls out.
static bool divide_shift_in(uint32_t *words, unsigned count, bool bit) {
    for (unsigned i = 0; i < count; i++) {
        bool top = words[i] >> 31;
        words[i] = words[i] << 1 | bit;
        bit = top;
    }
    return bit;
}

static bool divide_subtract_if_fits(uint32_t *rest, const uint32_t *divisor, unsigned count) {
    unsigned differing = count - 1;
    while (differing && rest[differing] == divisor[differing])
        differing--;
    if (rest[differing] < divisor[differing])
        return false;
    for (unsigned i = 0, borrow = 0; i < count; i++) {
        uint64_t difference = (uint64_t)rest[i] - divisor[i] - borrow;
        rest[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    return true;
}

// The quotient replaces `first`, and the remainder `second`.
HELPER(void, divide, (uint32_t * first, uint32_t *second, unsigned count, bool is_signed)) {
    bool first_is_negative = is_signed && first[count - 1] >> 31,
         second_is_negative = is_signed && second[count - 1] >> 31;
    uint32_t divisor[WORD_LIMIT];
    divide_negate_if(first_is_negative, first, count);
    divide_negate_if(second_is_negative, second, count);
    for (unsigned i = 0; i < count; i++) {
        divisor[i] = second[i];
        second[i] = 0;
    }
    for (unsigned step = 0; step < count * 32; step++) {
        divide_shift_in(second, count, divide_shift_in(first, count, false));
        first[0] |= divide_subtract_if_fits(second, divisor, count);
    }
    divide_negate_if(first_is_negative != second_is_negative, first, count);
    divide_negate_if(first_is_negative, second, count);
}
