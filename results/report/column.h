// Private to results/report/: packs a column of numbers into a string that needs no escapes, at a character
// or two for a value that changed. page/data/unpack.js is the other half.
//
// A column is a row of tokens: 0 for no value; 1 and then N to repeat the last token N times; else 2 plus the
// zigzag difference from the value's base. Places at the end that have no value are left out. A token is
// written low digits first: any number of base-32 digits from ']', then one digit below 52 from '('.
#ifndef RESULTS_REPORT_COLUMN_H
#define RESULTS_REPORT_COLUMN_H

#include "support/file.h"

#include <jansson.h>
#include <stdint.h>

enum { COLUMN_NONE = -1 };
enum { COLUMN_NO_VALUE, COLUMN_REPEAT, COLUMN_FIRST_DIFFERENCE };

// Zero it. The arena that is passed with it owns the text.
typedef struct Column {
    VECTOR(char) text;
    int64_t value; // the last
    uint64_t token, repeats;
} Column;

void column_put_token(Arena *arena, Column *column, uint64_t token);

// Inline, since a year of nights is hundreds of millions of places, most of them like the one before.
static inline void column_skip(Arena *arena, Column *column, uint64_t count) {
    if (count && column->token != COLUMN_NO_VALUE) {
        column_put_token(arena, column, COLUMN_NO_VALUE);
        count--;
    }
    column->repeats += count;
}

// `value` is not negative. The base is the column's last value, if `base` is COLUMN_NONE.
static inline void column_put_against(Arena *arena, Column *column, int64_t value, int64_t base) {
    // So that JavaScript's numbers hold every token exactly.
    value = MINIMUM(value, (int64_t)1 << 51);
    int64_t difference = value - (base == COLUMN_NONE ? column->value : base);
    column->value = value;
    uint64_t token = COLUMN_FIRST_DIFFERENCE + ((uint64_t)difference << 1 ^ (uint64_t)(difference >> 63));
    if (token == column->token)
        column->repeats++;
    else
        column_put_token(arena, column, token);
}

// A negative value is none.
void column_put(Arena *arena, Column *column, int64_t value);

// These leave the column empty. The bytes last until it is used again.
Bytes column_end(Arena *arena, Column *column);
json_t *column_end_json(Arena *arena, Column *column);

#endif
