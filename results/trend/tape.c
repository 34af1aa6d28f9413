#include "results/trend/tape.h"

#include <string.h>

uint32_t tape_index(Tape *tape, uint32_t index, size_t limit) {
    uint64_t number = tape_number(tape, index);
    if (number < limit)
        return (uint32_t)number;
    tape->is_damaged = true;
    tape->unread.size = 0;
    return 0;
}

int64_t tape_hash(Tape *tape, int64_t hash) {
    return tape->last_hash = tape_near(tape, hash, tape->last_hash);
}

double tape_real(Tape *tape, double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    bits = tape_number(tape, bits);
    memcpy(&real, &bits, sizeof real);
    return real;
}
