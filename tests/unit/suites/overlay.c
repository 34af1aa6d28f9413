// Overlay files, and what they do to a test.
#include "suites/common/overlay.h"
#include "tests/unit/suites/fixture.h"

static const struct {
    const char *text, *compile_flags, *link_flags;
} FORMS[] = {
    {"t.c -fa '-DA=b #c' # why", "-fa|-DA=b #c", "-fa|-DA=b #c"},
    {"\xef\xbb\xbf# first\r\n\r\n  sub/t.c\t-fa  \r\n", "-fa", "-fa"},
    {"t.c,CFLAGS:-fa", "-fa", ""},
    {"t.c , CFLAGS : -fa -fb", "-fa|-fb", ""},
    {"t.c,CFLAGS:-Wp,-DX,LDFLAGS:-Wl,-z,now,CFLAGS:'-DY=,CFLAGS:' # why",
     "-Wp,-DX|-DY=,CFLAGS:", "-Wl,-z,now"},
    {"*/t.[cC] -fa\n\"t.*\",CFLAGS:-fb", "-fa|-fb", "-fa"},
    {"at.c -fa\nsub -fb\nother/t.c -fc", "", ""},
};

UNIT_TEST_ROWS(a_line_adds_flags_to_its_tests, COUNT_OF(FORMS)) {
    Arena *arena = unit_arena();
    Overlay overlay = {0};
    Error error;
    ASSERT_SUCCEEDS(overlay_read(arena, unit_write("flags", FORMS[row].text), &overlay, &error), error);
    Test test = {.name = "sub/t.c"};
    VECTOR_PUSH(arena, &test.sources, (TestSource){0});
    overlay_apply(arena, &overlay, &test);
    ck_assert_str_eq(text_join(arena, &test.sources.items[0].flags, "|"), FORMS[row].compile_flags);
    ck_assert_str_eq(text_join(arena, &test.link_flags, "|"), FORMS[row].link_flags);
}

UNIT_TEST(a_generator_gets_the_flags_of_its_test) {
    Arena *arena = unit_arena();
    Overlay overlay = {0};
    Error error;
    ASSERT_SUCCEEDS(overlay_read(arena, unit_write("flags", "t,CFLAGS:-DN=2,LDFLAGS:-lx"), &overlay, &error),
                    error);
    Test generator = {0}, test = {.name = "t", .extras = &(TestExtras){.generator = &generator}};
    VECTOR_PUSH(arena, &generator.sources, (TestSource){0});
    VECTOR_PUSH(arena, &test.sources, (TestSource){0});
    overlay_apply(arena, &overlay, &test);
    ck_assert_str_eq(text_join(arena, &test.extras->generator->sources.items[0].flags, "|"), "-DN=2");
    ck_assert_str_eq(text_join(arena, &test.extras->generator->link_flags, "|"), "-lx");
}

static const struct {
    const char *text, *message;
} MISTAKES[] = {
    {"\nt.c", "flags:2: a flag is missing"},
    {"t.c # -fa", "flags:1: a flag is missing"},
    {"t.c,CFLAGS:", "flags:1: a flag is missing"},
    {"t.c x86-32 -fa", "flags:1: 'x86-32' is not a flag"},
    {"t.c,-fa", "flags:1: ',-fa' is not understood"},
    {"t.c,CFLAGS:-fa,CLFAGS:-fb", "flags:1: ',CLFAGS:-fb' is not understood"},
    {",CFLAGS:-fa", "flags:1: the test's name is missing"},
    {"\"t.c -fa", "flags:1: the quote"},
    {"t.c '-fa", "flags:1: "},
};

UNIT_TEST_ROWS(a_mistake_is_refused_with_its_place, COUNT_OF(MISTAKES)) {
    Overlay overlay = {0};
    Error error;
    ck_assert(!overlay_read(unit_arena(), unit_write("flags", MISTAKES[row].text), &overlay, &error));
    ASSERT_CONTAINS(error.message, MISTAKES[row].message);
}
