// The fields of the unwind tables. Each function moves past what it reads.
#ifndef RUNTIME_SANDBOX_LIBCXX_TABLES_H
#define RUNTIME_SANDBOX_LIBCXX_TABLES_H

#include <stdint.h>
#include <string.h>

static inline uint32_t tables_read(const uint8_t **next, size_t size) {
    uint32_t value = 0;
    memcpy(&value, *next, size);
    *next += size;
    return value;
}

// LEB128.
static inline uint32_t tables_read_unsigned(const uint8_t **next) {
    uint32_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint32_t byte = *(*next)++;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

static inline int32_t tables_read_signed(const uint8_t **next) {
    const uint8_t *start = *next;
    int64_t value = tables_read_unsigned(next);
    return (int32_t)((*next)[-1] & 0x40 ? value - ((int64_t)1 << 7 * (*next - start)) : value);
}

// An address, as its distance from the field; 0 stays 0.
static inline uintptr_t tables_read_relative(const uint8_t **next) {
    uintptr_t place = (uintptr_t)*next, distance = tables_read(next, 4);
    return distance ? place + distance : 0;
}

#endif
