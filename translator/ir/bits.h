// Arithmetic on bit fields, and on sets held in a word.
#ifndef TRANSLATOR_IR_BITS_H
#define TRANSLATOR_IR_BITS_H

#include <stdbool.h>
#include <stdint.h>

// `index` takes the position of each set bit, lowest first.
#define BITS_EACH(index, set) \
    for (uint64_t index##_rest = (set), index; index##_rest && ((index) = bits_lowest(index##_rest), true); \
         index##_rest &= index##_rest - 1)

static inline uint64_t bits_mask(unsigned count) {
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

// The sign bit of a value of this width, from 1 to 64.
static inline uint64_t bits_sign(unsigned width) {
    return (bits_mask(width) >> 1) + 1;
}

static inline int64_t bits_sign_extend(uint64_t value, unsigned width) {
    return (int64_t)(((value & bits_mask(width)) ^ bits_sign(width)) - bits_sign(width));
}

// The value must not be 0.
static inline unsigned bits_lowest(uint64_t value) {
    return (unsigned)__builtin_ctzll(value);
}

// How many bits it takes to write the value.
static inline unsigned bits_length(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

static inline bool bits_is_single(uint64_t value) {
    return value && !(value & (value - 1));
}

// The alignment is a power of two.
static inline uint64_t bits_align(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t bits_round_to_power(uint64_t value) {
    return value <= 1 ? 1 : (uint64_t)1 << bits_length(value - 1);
}

// Little-endian, whatever the host is.
static inline uint64_t bits_load(const uint8_t *bytes, unsigned size) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static inline void bits_store(uint8_t *bytes, uint64_t value, unsigned size) {
    for (unsigned i = 0; i < size; i++, value >>= 8)
        bytes[i] = (uint8_t)value;
}

#endif
