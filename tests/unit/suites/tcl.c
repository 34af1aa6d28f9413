// Tcl's quoting and conditions, and its regular expressions.
#include "suites/torture/tcl.h"
#include "suites/torture/pattern.h"
#include "support/visible.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static const struct {
    const char *text, *words;
} COMMANDS[] = {
    {" a\t\"b c\"  {d {e} \"f}", "a|b c|d {e} \"f"},
    {"\"\" {}", "|"},
    {"\"\\[^\\n\\]\\x41\\101\\\\\" {\\n\\}}", "[^\n]AA\\|\\n\\}"},
    {"a\"b a{b \\{", "a\"b|a{b|{"},
    {"$top/x \"${top}y\" {$top} end$", "/t/x|/ty|$top|end$"},
    {"a \\\n b", "a|b"},
};

UNIT_TEST_ROWS(splits_and_substitutes_words, COUNT_OF(COMMANDS)) {
    Error error;
    Tcl tcl = {.arena = unit_arena(), .error = &error};
    table_put(tcl.arena, &tcl.variables, "top", "/t");
    TextList words;
    ASSERT_SUCCEEDS(tcl_words(&tcl, COMMANDS[row].text, &words), error);
    ck_assert_str_eq(text_join(tcl.arena, &words, "|"), COMMANDS[row].words);
}

static const struct {
    const char *text, *message;
} MISTAKES[] = {
    {"{a", "brace is not closed"},
    {"\"a", "quotation mark is not closed"},
    {"{a}b", "space is missing before 'b'"},
    {"$other", "unknown Tcl variable $other"},
    {"\"[0-9]\"", "unknown Tcl command '0-9'"},
    {"a; b", "second command"},
    {"\\0", "NUL"},
    {"[", "bracket is not closed"},
};

UNIT_TEST_ROWS(names_what_it_cannot_read, COUNT_OF(MISTAKES)) {
    Error error;
    TextList words;
    ck_assert(!tcl_words(&(Tcl){.arena = unit_arena(), .error = &error}, MISTAKES[row].text, &words));
    ASSERT_CONTAINS(error.message, MISTAKES[row].message);
}

// Without commands, any bracket that is evaluated is an error.
static const struct {
    const char *expression;
    bool holds;
} CONDITIONS[] = {
    {"1 || 0 && 0", true},
    {"(1 || 0) && 0", false},
    {" ! 0 ", true},
    {"!!7", true},
    {"0 && [never $set]", false},
    {"1 || ![never]", true},
    {"0 && [never] || 1", true},
    {"!(0 ||\n 1)", false},
};

UNIT_TEST_ROWS(conditions_bind_and_short_circuit, COUNT_OF(CONDITIONS)) {
    Error error;
    bool holds;
    ASSERT_SUCCEEDS(
        tcl_condition(&(Tcl){.arena = unit_arena(), .error = &error}, CONDITIONS[row].expression, &holds),
        error);
    ck_assert_int_eq(holds, CONDITIONS[row].holds);
}

UNIT_TEST_ROWS(deep_nesting_is_refused, 2) {
    char *text = arena_allocate(unit_arena(), 100001);
    memset(text, "[("[row], 100000);
    Error error;
    bool holds;
    ck_assert(!tcl_condition(&(Tcl){.arena = unit_arena(), .error = &error}, text, &holds));
    ASSERT_CONTAINS(error.message, "more than 64 deep");
}

UNIT_TEST(any_text_survives_quoting) {
    static const char ALPHABET[] = "{}[]\"\\$; \n#ax0";
    unsigned seed = 1;
    for (int round = 0; round < 5000; round++) {
        char text[12] = "";
        for (int i = rand_r(&seed) % 11; i >= 0; i--)
            text[i] = ALPHABET[(size_t)rand_r(&seed) % strlen(ALPHABET)];
        Error error;
        TextList items;
        ASSERT_SUCCEEDS(tcl_list(unit_arena(), tcl_quote(unit_arena(), text), &items, &error), error);
        ck_assert(items.count == 1 && text_equal(items.items[0], text));
        // Read as a script, it is understood or refused with a message.
        error.message[0] = '\0';
        const char *result;
        ck_assert(tcl_evaluate(&(Tcl){.arena = unit_arena(), .error = &error}, text, &result) ||
                  error.message[0]);
    }
}

static const struct {
    const char *pattern, *text;
    bool found;
} SEARCHES[] = {
    {"a.*c", "a\nb\nc", true},
    {"^b", "a\nb", false},
    {"\\d+\\.\\d", "v12.5", true},
    {"\\d+\\.\\d", "v12x5", false},
    {"[^\\n\\r]*x$", "n\nrx", true},
    {"^[\\w\\]-]+$", "a_]-", true},
    {"(?:ab)+?c", "ababc", true},
    {"f\\(\\) {", "f() {", true},
    {"^a{2}$", "aaa", false},
    {"\\<a", "a", false},
    {"a$", "a\n", false},
    {"x|[[:digit:](*+]+b", "a(1b", true},
    {"((((((((((((((((((((((((a)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+)+", "a", true},
};

UNIT_TEST_ROWS(patterns_match_as_in_tcl, COUNT_OF(SEARCHES)) {
    Error error;
    bool found;
    ASSERT_SUCCEEDS(pattern_search(unit_arena(), SEARCHES[row].pattern, bytes_of_text(SEARCHES[row].text),
                                   &found, &error),
                    error);
    ck_assert_int_eq(found, SEARCHES[row].found);
}

UNIT_TEST(a_pattern_is_searched_past_a_nul) {
    Error error;
    bool found;
    ASSERT_SUCCEEDS(pattern_search(unit_arena(), "end", (Bytes){"a\0end", 5}, &found, &error), error);
    ck_assert(found);
}

static const char *const FOREIGN_PATTERNS[] = {
    "(?=a)", "\\ma", "(a", "((a{99}){99}){99}", "[a", "a)|(b", "a++", "(*ACCEPT)b", "\\b", "a\\"};

UNIT_TEST_ROWS(patterns_that_tcl_may_read_otherwise_are_refused, COUNT_OF(FOREIGN_PATTERNS)) {
    Error error;
    bool found;
    ck_assert(!pattern_search(unit_arena(), FOREIGN_PATTERNS[row], bytes_of_text("a"), &found, &error));
}

UNIT_TEST(a_search_that_would_not_end_is_given_up) {
    enum { SIZE = 1 << 20 };
    Bytes text = {memset(arena_allocate(unit_arena(), SIZE), 'a', SIZE), SIZE};
    Error error;
    bool found;
    ck_assert(!pattern_search(unit_arena(), "a[a-z]*\\d", text, &found, &error));
    ASSERT_CONTAINS(error.message, "limit");
}
