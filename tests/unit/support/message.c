#include "support/message.h"

#include "support/visible.h"
#include "tests/unit/unit.h"

UNIT_TEST(a_message_is_taken_only_once_it_is_whole) {
    Bytes fields[] = {bytes_of_text("run"), {"a\0\nb", 4}, {0}};
    Bytes packed = message_pack(unit_arena(), &(Message){fields, COUNT_OF(fields), COUNT_OF(fields)});
    Message message;
    for (size_t size = 0; size < packed.size; size++)
        ck_assert_int_eq(message_take(unit_arena(), &(Bytes){packed.data, size}, &message),
                         MESSAGE_INCOMPLETE);
    ck_assert_int_eq(message_take(unit_arena(), &packed, &message), MESSAGE_TAKEN);
    ck_assert_uint_eq(packed.size, 0);
    ck_assert_uint_eq(message.count, 3);
    ck_assert_mem_eq(message.items[1].data, "a\0\nb", 5);
    ck_assert_str_eq(message_text(&message, 2), "");
}

UNIT_TEST(other_text_is_no_message) {
    static const char *const TEXTS[] = {"hello", "\n", "1x\nab", "1\nab", "99999999999999999999999\n"};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        Bytes rest = bytes_of_text(TEXTS[i]);
        ck_assert_int_eq(message_take(unit_arena(), &rest, &(Message){0}), MESSAGE_MALFORMED);
    }
}
