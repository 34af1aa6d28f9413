// The text that the runner reads from users and tools, and shows to them.
#include "runner/judge/judge.h"
#include "runner/toolchain/resolver.h"
#include "suites/common/compiler_name.h"
#include "support/command.h"
#include "support/visible.h"
#include "tests/unit/runner/engine_fixture.h"

#include <stdlib.h>

static const char *const VERSIONS[][3] = {
    {"Debian clang version 14.0.6\nTarget: x86_64\n", "clang-14", "Debian clang version 14.0.6"},
    {"cc (Debian 12.2.0-14) 12.2.0\nCopyright (C) 2022 Free Software Foundation, Inc.\n", "gcc-12",
     "cc (Debian 12.2.0-14) 12.2.0"},
    {"tcc version 0.9.27 (x86_64 Linux)\n", "tcc", "tcc version 0.9.27 (x86_64 Linux)"},
    {"LLVM (http://llvm.org/):\n  LLVM version 19.1.0\n", NULL, "LLVM version 19.1.0"},
    {"", NULL, ""},
};

UNIT_TEST_ROWS(tools_are_named_by_their_version_text, COUNT_OF(VERSIONS)) {
    ck_assert_pstr_eq(compiler_name_of(unit_arena(), VERSIONS[row][0]), VERSIONS[row][1]);
    ck_assert_str_eq(compiler_version_line(unit_arena(), VERSIONS[row][0]), VERSIONS[row][2]);
}

UNIT_TEST(a_digest_follows_the_contents) {
    Engine *engine = fixture_open_engine(1);
    const char *digest = resolver_digest(unit_arena(), engine, unit_write("a", "one"));
    ck_assert_str_eq(digest, resolver_digest(unit_arena(), engine, unit_write("b", "one")));
    ck_assert_str_ne(digest, resolver_digest(unit_arena(), engine, unit_write("a", "two")));
    engine_close(engine);
}

UNIT_TEST(the_diagnostic_is_the_first_error_or_else_the_first_line) {
    Arena *arena = unit_arena();
    ck_assert_str_eq(
        judge_diagnostic(arena, bytes_of_text("error.c:1: warning: w\nerror.c:2: error: e\nx: error: f")),
        "error.c:2: error: e");
    ck_assert_str_eq(judge_diagnostic(arena, bytes_of_text("\n  refused\r\nmore")), "refused");
}

static const char *const ESCAPES[][2] = {
    {"caf\xc3\xa9 \xf0\x9f\x99\x82", "caf\xc3\xa9 \xf0\x9f\x99\x82"},
    {"\033[31m\x7f", "\\x1b[31m\\x7f"},
    {"\xc0\x80\xed\xa0\x80", "\\xc0\\x80\\xed\\xa0\\x80"},
    {"\xc2\x9b\xe2\x82", "\\xc2\\x9b\\xe2\\x82"},
};

UNIT_TEST_ROWS(only_printable_utf8_is_shown_as_it_is, COUNT_OF(ESCAPES)) {
    ck_assert_str_eq(visible_text(unit_arena(), bytes_of_text(ESCAPES[row][0]), ""), ESCAPES[row][1]);
}

UNIT_TEST(random_words_survive_quoting_and_splitting) {
    static const char ALPHABET[] = "a '\"\\$\n*\xff";
    Arena *arena = unit_arena();
    unsigned seed = 1;
    for (int round = 0; round < 500; round++) {
        TextList words = {0}, again = {0};
        for (int count = rand_r(&seed) % 4; count >= 0; count--) {
            char word[8] = "";
            for (size_t i = 0; i + 1 < sizeof word; i++)
                word[i] = ALPHABET[(size_t)rand_r(&seed) % sizeof ALPHABET];
            VECTOR_PUSH(arena, &words, text_copy(arena, word));
        }
        Error error;
        ASSERT_SUCCEEDS(command_split(arena, command_quote(arena, &words), &again, &error), error);
        ck_assert_str_eq(text_join(arena, &again, "|"), text_join(arena, &words, "|"));
    }
}
