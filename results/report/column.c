#include "results/report/column.h"

// A repeat with its count, and the token after it.
enum { COLUMN_LAST_DIGITS = 52, COLUMN_MOST_WRITTEN = 32 };

static void column_write(Column *column, uint64_t number) {
    for (; number >= COLUMN_LAST_DIGITS; number >>= 5)
        column->text.items[column->text.count++] = (char)(']' + (number & 31));
    column->text.items[column->text.count++] = (char)('(' + number);
}

static void column_write_repeats(Arena *arena, Column *column) {
    VECTOR_RESERVE(arena, &column->text, column->text.count + COLUMN_MOST_WRITTEN);
    if (column->repeats > 1)
        column_write(column, COLUMN_REPEAT);
    if (column->repeats)
        column_write(column, column->repeats > 1 ? column->repeats : column->token);
    column->repeats = 0;
}

void column_put_token(Arena *arena, Column *column, uint64_t token) {
    column_write_repeats(arena, column);
    column_write(column, token);
    column->token = token;
}

void column_put(Arena *arena, Column *column, int64_t value) {
    if (value < 0)
        column_skip(arena, column, 1);
    else
        column_put_against(arena, column, value, COLUMN_NONE);
}

Bytes column_end(Arena *arena, Column *column) {
    if (column->token != COLUMN_NO_VALUE)
        column_write_repeats(arena, column);
    Bytes text = {column->text.count ? column->text.items : "", column->text.count};
    column->text.count = 0;
    *column = (Column){.text = column->text};
    return text;
}

json_t *column_end_json(Arena *arena, Column *column) {
    Bytes text = column_end(arena, column);
    return json_stringn_nocheck(text.data, text.size);
}
