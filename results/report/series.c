// Packs columns of numbers into strings that need no escapes. page/unpack.js is the other half.
//
// A column is a row of tokens: 0 for no value; 1 and then N to repeat the last token N times; else 2 plus the
// zigzag difference from the last value. A token is written low digits first: any number of base-32 digits
// from
// ']', then one digit below 52 from '('.
#include "results/report/series.h"

#include <stdio.h>

enum { SERIES_NO_VALUE, SERIES_REPEAT, SERIES_FIRST_DIFFERENCE };
enum {
    SERIES_LAST_DIGITS = 52,
    SERIES_TOKEN_SIZE = 12,
    SERIES_CHANGE_SIZE = 80,
    SERIES_SIGNIFICANT_BITS = 10
};

// So that JavaScript's numbers hold every token exactly.
static const int64_t SERIES_LARGEST = (int64_t)1 << 51;

// Its functions are inline so that it stays in registers: a year of nights is over a hundred million values.
typedef struct Column {
    char *end;
    int64_t value;
    uint64_t token, repeats;
    uint64_t last_repeated; // a higher token is written out each time
} Column;

static inline char *series_put_token(char *end, uint64_t token) {
    for (; token >= SERIES_LAST_DIGITS; token >>= 5)
        *end++ = (char)(']' + (token & 31));
    *end++ = (char)('(' + token);
    return end;
}

static inline void series_put_repeats(Column *column) {
    if (!column->repeats)
        return;
    if (column->repeats > 1)
        column->end = series_put_token(column->end, SERIES_REPEAT);
    column->end = series_put_token(column->end, column->repeats > 1 ? column->repeats : column->token);
    column->repeats = 0;
}

// A negative value is none.
__attribute__((always_inline)) static inline void series_put(Column *column, int64_t value) {
    uint64_t token = SERIES_NO_VALUE;
    if (value >= 0) {
        value = MINIMUM(value, SERIES_LARGEST);
        int64_t difference = value - column->value;
        token = SERIES_FIRST_DIFFERENCE + ((uint64_t)difference << 1 ^ (uint64_t)(difference >> 63));
        column->value = value;
    }
    if (token <= column->last_repeated && token == column->token) {
        column->repeats++;
        return;
    }
    series_put_repeats(column);
    column->end = series_put_token(column->end, token);
    column->token = token;
}

// Noise repeats only by chance, and looking for that costs more time than it saves room.
static inline Column series_begin_column(char *end, bool noisy) {
    *end++ = '"';
    return (Column){.end = end, .last_repeated = noisy ? SERIES_NO_VALUE : SERIES_FIRST_DIFFERENCE};
}

static inline char *series_end_column(Column *column) {
    series_put_repeats(column);
    *column->end++ = '"';
    *column->end++ = ',';
    return column->end;
}

// Numbers the values of a small floating-point format in order, so that noise of a few per cent is a small
// difference at any magnitude.
static int64_t series_round(int64_t value) {
    if (value < 1 << SERIES_SIGNIFICANT_BITS)
        return value;
    int shift = 64 - __builtin_clzll((uint64_t)value) - SERIES_SIGNIFICANT_BITS;
    return ((int64_t)shift << (SERIES_SIGNIFICANT_BITS - 1)) + (((value >> (shift - 1)) + 1) >> 1);
}

bool series_is_exact(Metric metric) {
    return metric == METRIC_TEXT_BYTES;
}

static char *series_pack_verdicts(char *end, const Point *points, size_t count) {
    Column column = series_begin_column(end, false);
    for (const Point *point = points; point < points + count; point++)
        series_put(&column, point->present ? point->verdict : -1);
    return series_end_column(&column);
}

// In place of the hash, a number that rises whenever the hash changes.
static char *series_pack_code(char *end, const Point *points, size_t count) {
    Column column = series_begin_column(end, false);
    int64_t hash = 0, code_version = 0;
    for (const Point *point = points; point < points + count; point++) {
        if (point->code_hash && point->code_hash != hash) {
            hash = point->code_hash;
            code_version++;
        }
        series_put(&column, point->code_hash ? code_version : -1);
    }
    return series_end_column(&column);
}

static char *series_pack_metric(char *end, const Point *points, size_t count, Metric metric) {
    bool exact = series_is_exact(metric);
    Column column = series_begin_column(end, !exact);
    for (const Point *point = points; point < points + count; point++) {
        int64_t value = point->present ? point->values[metric] : -1;
        series_put(&column, exact ? value : series_round(value));
    }
    return series_end_column(&column);
}

Bytes series_pack(Arena *arena, const Series *series, const ChangeList *changes) {
    size_t count = series->track->runs.count;
    size_t room = (METRIC_COUNT + 2) * (count + 1) * SERIES_TOKEN_SIZE + changes->count * SERIES_CHANGE_SIZE;
    char *start = arena_allocate_uninitialized(arena, room), *end = start;
    *end++ = '[';
    end = series_pack_verdicts(end, series->points, count);
    end = series_pack_code(end, series->points, count);
    *end++ = '[';
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        end = series_pack_metric(end, series->points, count, metric);
    end[-1] = ']';
    *end++ = ',';
    *end++ = '[';
    VECTOR_EACH (change, changes)
        end +=
            snprintf(end, SERIES_CHANGE_SIZE, "%s[%d,%u,%u,%.10g,%.10g]", change == changes->items ? "" : ",",
                     change->metric, change->previous, change->position, change->before, change->after);
    *end++ = ']';
    *end++ = ']';
    return (Bytes){start, (size_t)(end - start)};
}
