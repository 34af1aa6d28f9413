// Strings, lists and tables.
#include "support/table.h"
#include "tests/unit/unit.h"

#include <string.h>

UNIT_TEST(split_keeps_empty_pieces) {
    TextList pieces = text_split(unit_arena(), ",a,,b,", ',');
    ck_assert_uint_eq(pieces.count, 5);
    ck_assert_str_eq(text_join(unit_arena(), &pieces, "|"), "|a||b|");
}

UNIT_TEST(trim_leaves_the_middle) {
    ck_assert_str_eq(text_trim(unit_arena(), " \t a  b\r\n"), "a  b");
    ck_assert_str_eq(text_trim(unit_arena(), "  "), "");
}

UNIT_TEST(a_list_can_be_appended_to_itself) {
    TextList list = text_split(unit_arena(), "a b c d e f g h", ' ');
    text_list_append(unit_arena(), &list, &list);
    ck_assert_str_eq(text_join(unit_arena(), &list, ""), "abcdefghabcdefgh");
}

UNIT_TEST(a_table_keeps_every_key_as_it_grows) {
    enum { KEYS = 1000 };
    Table table = {0};
    int values[KEYS];
    for (int i = 0; i < KEYS; i++)
        table_put(unit_arena(), &table, text_format(unit_arena(), "key %d", i), &values[i]);
    table_put(unit_arena(), &table, "key 0", &values[1]);
    ck_assert_uint_eq(table.count, KEYS);
    ck_assert_ptr_eq(table_get(&table, "key 0"), &values[1]);
    for (int i = 1; i < KEYS; i++)
        ck_assert_ptr_eq(table_get(&table, text_format(unit_arena(), "key %d", i)), &values[i]);
    ck_assert_ptr_null(table_get(&table, "key"));
}

UNIT_TEST(formatted_text_of_any_length_is_whole) {
    for (int width = 1; width < 1100; width++) {
        const char *text = text_format(unit_arena(), "%*d", width, 7);
        ck_assert_uint_eq(strlen(text), (size_t)width);
        ck_assert_int_eq(text[width - 1], '7');
    }
}
