// Whole files and paths.
#include "tests/unit/unit.h"

#include <unistd.h>

static const char *const SAVED_FORMS[] = {"a\n\nb c\n", "a\r\n\r\nb c\r\n", "\357\273\277a\n\nb c",
                                          " a\t\n \nb c  \n", "a\r\rb c\r"};

UNIT_TEST_ROWS(lines_read_alike_however_they_were_saved, COUNT_OF(SAVED_FORMS)) {
    TextList lines;
    Error error;
    const char *path = unit_write("list", SAVED_FORMS[row]);
    ASSERT_SUCCEEDS(file_read_lines(unit_arena(), path, 100, &lines, &error), error);
    ck_assert_str_eq(text_join(unit_arena(), &lines, "|"), "a||b c");
}

UNIT_TEST(a_file_past_the_limit_is_refused) {
    Bytes contents;
    Error error;
    const char *path = unit_write("five", "12345");
    ASSERT_SUCCEEDS(file_read(unit_arena(), path, 5, &contents, &error), error);
    ck_assert(!file_read(unit_arena(), path, 4, &contents, &error));
    ASSERT_CONTAINS(error.message, "five is larger than the limit of 4 bytes");
    ck_assert(!file_read(unit_arena(), "/dev/zero", 4096, &contents, &error));
}

UNIT_TEST(writing_follows_a_link) {
    ck_assert_int_eq(symlink(unit_write("target", "old"), "link"), 0);
    unit_write("link", "new");
    ck_assert_str_eq(unit_read("target"), "new");
}

UNIT_TEST(a_file_in_the_way_of_a_directory_is_named) {
    Error error;
    ck_assert(!file_make_directories(unit_write("taken", ""), &error));
    ASSERT_CONTAINS(error.message, "taken: a file is in the way");
}
