// Private to results/trend/: state as bytes. One series of calls either writes it or reads it back, so its
// layout is stated once.
#ifndef RESULTS_TREND_TAPE_H
#define RESULTS_TREND_TAPE_H

#include "support/file.h"
#include "support/vector.h"

#include <stdint.h>

// To write, set `arena` and zero the rest. To read, set `unread` and zero the rest.
typedef struct Tape {
    Arena *arena;
    VECTOR(char) written;
    Bytes unread;
    int64_t last_hash;
    bool is_damaged; // what is read from here on is 0
} Tape;

enum { TAPE_NUMBER_LIMIT = 10 };

// Each takes the value to write, and returns that or else the value read.

// Seven bits to a byte, the lowest first. Inline, since a year of nights has tens of millions.
static inline uint64_t tape_number(Tape *tape, uint64_t number) {
    if (tape->arena) {
        VECTOR_RESERVE(tape->arena, &tape->written, tape->written.count + TAPE_NUMBER_LIMIT);
        uint64_t rest = number;
        for (; rest >= 0x80; rest >>= 7)
            tape->written.items[tape->written.count++] = (char)(rest | 0x80);
        tape->written.items[tape->written.count++] = (char)rest;
        return number;
    }
    number = 0;
    for (unsigned shift = 0; tape->unread.size && shift < 64; shift += 7) {
        uint8_t byte = (uint8_t)*tape->unread.data++;
        tape->unread.size--;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    tape->is_damaged = true;
    return tape->unread.size = 0;
}

// Short if it is near `base`.
static inline int64_t tape_near(Tape *tape, int64_t value, int64_t base) {
    uint64_t difference = (uint64_t)value - (uint64_t)base;
    uint64_t folded = tape_number(tape, difference << 1 ^ -(difference >> 63));
    return (int64_t)((uint64_t)base + (folded >> 1 ^ -(folded & 1)));
}

// Reading one that is not below `limit` is damage.
uint32_t tape_index(Tape *tape, uint32_t index, size_t limit);
// Short if it equals the last.
int64_t tape_hash(Tape *tape, int64_t hash);
double tape_real(Tape *tape, double real);

#endif
