#include "suites/torture/checks.h"

#include "suites/common/tests.h"
#include "suites/torture/pattern.h"
#include "suites/torture/tcl.h"
#include "support/visible.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_LIMIT = 500 };
// Before this release, scan-assembler-times counted a match once more for each group in the pattern.
enum { RELEASE_COUNTING_MATCHES = 14 };

static const char DIGITS[] = "0123456789", PLAIN_OUTPUT[] = "-fdiagnostics-plain-output";
static const char IS_GCC[] = "#if !defined __GNUC__ || defined __clang__\n#error no\n#endif\n";

// A check while its directive is read.
typedef struct CheckReading {
    Draft *draft;
    Arena *arena;
    const struct CheckKind *kind;
    const char *text; // of the arguments
    size_t line;
    TestCheck check;
    const char *label; // what follows the file's name; NULL if this is no check after all
    Selection selection;
    Error error;
} CheckReading;

struct CheckKind {
    const char *directive;
    bool (*read)(CheckReading *reading);
    const char *title;  // for the label
    const char *prefix; // of the message, as a pattern; NULL if it need not have a column either
    bool is_error;      // the compiler is to fail
    bool is_absent;
};

static bool checks_select(CheckReading *reading, const TextList *words, size_t position) {
    return words->count <= position || selector_select(draft_subject(reading->draft), words->items[position],
                                                       &reading->selection, &reading->error);
}

static bool checks_read_number(const char *text, long *number) {
    *number = strtol(text, NULL, 10);
    return *text && !text[strspn(text, DIGITS)] && *number < INT_MAX;
}

// A number, `.`, `.+2`, `.-1`, or a name from dg-line.
static bool checks_find_line(CheckReading *reading, const char *text, long *line) {
    const char *named = table_get(&reading->draft->lines, text);
    if (checks_read_number(named ? named : text, line))
        return true;
    long offset = 0;
    if (*text != '.' || (text[1] && !(strchr("+-", text[1]) && checks_read_number(text + 2, &offset))))
        return error_set(&reading->error, "'%s' names no line", text);
    *line = (long)reading->line + (text[1] == '-' ? -offset : offset);
    return true;
}

static bool checks_read_line_name(CheckReading *reading) {
    Arena *arena = reading->arena;
    table_put(arena, &reading->draft->lines, text_trim(arena, reading->text),
              text_format(arena, "%zu", reading->line));
    reading->label = NULL;
    return true;
}

// What is to be pruned can only excuse errors, so a pattern that is not understood is safe to leave out.
static bool checks_read_prune(CheckReading *reading) {
    const char **pruned = &reading->draft->expectation.pruned;
    TextList words;
    reading->label = NULL;
    if (!draft_words(reading->draft, reading->text, &words, &reading->error) || !*words.items[0])
        return true;
    const char *wider =
        *pruned ? text_format(reading->arena, "%s|%s", *pruned, words.items[0]) : words.items[0];
    if (pattern_check(reading->arena, wider, &(int){0}, &reading->error))
        *pruned = wider;
    return true;
}

// Matches a run of whole lines. The test's pattern may begin with a column and a colon, or `-:` for none.
static const char *checks_diagnostic_pattern(const CheckReading *reading, const char *wanted, long line) {
    Arena *arena = reading->arena;
    const char *prefix = reading->kind->prefix, *column = line ? "[0-9]+: " : "";
    size_t digits = strspn(wanted, DIGITS);
    if (prefix && (digits ? wanted[digits] == ':' : text_starts_with(wanted, "-:"))) {
        column = digits ? text_format(arena, "%.*s: ", (int)digits, wanted) : "";
        wanted = strchr(wanted, ':') + 1;
    }
    const char *message = prefix ? text_format(arena, "%s%s[^\n]*%s", column, prefix, wanted) : wanted;
    return text_format(arena, "(^|\n)([^\n]+%s[^\n]*(%s)[^\n]*\n?)+",
                       line ? text_format(arena, ":%ld:", line) : "", message);
}

// PATTERN [COMMENT [SELECTOR [LINE]]]
static bool checks_read_diagnostic(CheckReading *reading) {
    Arena *arena = reading->arena;
    TextList words;
    long line = (long)reading->line;
    reading->label = text_format(arena, " (test for %s, line %ld)", reading->kind->title, line);
    if (!draft_words(reading->draft, reading->text, &words, &reading->error) ||
        (words.count > 3 && !checks_find_line(reading, words.items[3], &line)))
        return false;
    reading->label =
        text_format(arena, "%s%s (test for %s, line %s)", words.count > 1 ? words.items[1] : "",
                    line != (long)reading->line ? text_format(arena, " at line %zu", reading->line) : "",
                    reading->kind->title, line ? text_format(arena, "%ld", line) : "");
    reading->check.pattern = checks_diagnostic_pattern(reading, words.items[0], line);
    reading->check.matches = reading->kind->is_absent ? 0 : TEST_CHECK_ANY;
    return (words.count <= 4 || error_set(&reading->error, "it has too many arguments")) &&
           checks_select(reading, &words, 2) &&
           pattern_check(arena, reading->check.pattern, &(int){0}, &reading->error);
}

// COMMENT [SELECTOR], or for dg-ice a condition.
static bool checks_read_excuse(CheckReading *reading) {
    TextList words;
    reading->label = text_format(reading->arena, "(%s)", reading->kind->title);
    reading->check.refusal = text_format(reading->arena, "%s is not checked", reading->kind->directive);
    if (!draft_words(reading->draft, reading->text, &words, &reading->error))
        return false;
    return words.count > 1 && text_equal(reading->kind->directive, "dg-ice")
               ? draft_condition_holds(reading->draft, &words, &reading->selection.applies, &reading->error)
               : checks_select(reading, &words, 1);
}

static bool checks_read_unmade(CheckReading *reading) {
    reading->label = text_format(reading->arena, "%s %zu", reading->kind->title, reading->line);
    reading->check.refusal = text_format(reading->arena, "%s is not checked", reading->kind->directive);
    reading->draft->expects_errors |= strstr(reading->text, "error") != NULL;
    return true;
}

static const char *checks_printable(Arena *arena, const char *pattern) {
    static const char *const ESCAPES[][2] = {{"\\", "\\\\"}, {"\t", "\\t"}, {"\n", "\\n"}, {"\r", "\\r"}};
    for (size_t i = 0; i < COUNT_OF(ESCAPES); i++)
        pattern = text_replace(arena, pattern, ESCAPES[i][0], ESCAPES[i][1]);
    return pattern;
}

// The words are a procedure and its arguments, of which the first is most often a pattern.
static const char *checks_label_final(Arena *arena, const TextList *words) {
    TextList shown = {0};
    text_list_append(arena, &shown, words);
    if (shown.count > 1)
        shown.items[1] = checks_printable(arena, shown.items[1]);
    if (shown.count > 2 && fnmatch("scan-*-dump*", shown.items[0], 0) == 0) {
        const char *pattern = text_format(arena, "\"%s\"", checks_printable(arena, words->items[1]));
        shown.items[1] = VECTOR_LAST(words);
        shown.items[2] = pattern;
        if (shown.count > 3)
            shown.items[3] = words->items[2];
    }
    return text_join(arena, &shown, " ");
}

static bool checks_read_scan(CheckReading *reading, const TextList *words) {
    TestCheck *check = &reading->check;
    const char *procedure = words->items[0];
    bool counts = text_equal(procedure, "scan-assembler-times"),
         is_absent = text_equal(procedure, "scan-assembler-not");
    if (!counts && !is_absent && !text_equal(procedure, "scan-assembler")) {
        check->refusal = text_format(reading->arena, "%s is not checked", procedure);
        return true;
    }
    long times = is_absent ? 0 : TEST_CHECK_ANY, release = reading->draft->dialect->release;
    int groups;
    if (words->count != 2U + counts || (counts && !checks_read_number(words->items[2], &times)))
        return error_set(&reading->error, "%s takes a pattern%s", procedure, counts ? " and a number" : "");
    if (!pattern_check(reading->arena, words->items[1], &groups, &reading->error))
        return false;
    long weight = counts && release && release < RELEASE_COUNTING_MATCHES ? groups + 1 : 1;
    check->pattern = words->items[1];
    check->matches = (int)(times / weight);
    return times % weight == 0 ||
           error_set(&reading->error, "in this release each match counts %ld times", weight);
}

static bool checks_is_clause(const char *word) {
    word += strspn(word, " \t");
    return (text_starts_with(word, "target") && isblank((unsigned char)word[strlen("target")])) ||
           (text_starts_with(word, "xfail") && isblank((unsigned char)word[strlen("xfail")]));
}

static bool checks_read_final(CheckReading *reading) {
    Arena *arena = reading->arena;
    TextList script, words;
    reading->check.subject = TEST_SUBJECT_ASSEMBLY;
    if (!draft_words(reading->draft, reading->text, &script, &reading->error))
        return false;
    if (script.count > 1)
        return error_set(&reading->error, "it has too many arguments");
    // DejaGnu takes the backslash off every brace before Tcl sees the script.
    const char *command = text_replace(arena, text_replace(arena, script.items[0], "\\{", "{"), "\\}", "}");
    reading->label = text_trim(arena, command);
    if (!draft_words(reading->draft, command, &words, &reading->error))
        return false;
    if (text_starts_with(words.items[0], "cleanup-")) {
        reading->label = NULL;
        return true;
    }
    TextList operands = words;
    operands.count -= words.count > 2 && checks_is_clause(VECTOR_LAST(&words));
    reading->label = checks_label_final(arena, &operands);
    return checks_select(reading, &words, operands.count) && checks_read_scan(reading, &operands);
}

static const struct CheckKind KINDS[] = {
    {"dg-final", .read = checks_read_final},
    {"dg-error", checks_read_diagnostic, "errors", "(fatal )?error:", .is_error = true},
    {"dg-warning", checks_read_diagnostic, "warnings", .prefix = "warning:"},
    {"dg-message", checks_read_diagnostic, "warnings", .prefix = ""},
    {"dg-note", checks_read_diagnostic, "warnings", .prefix = "note:"},
    {"dg-optimized", checks_read_diagnostic, "warnings", .prefix = "optimized:"},
    {"dg-missed", checks_read_diagnostic, "warnings", .prefix = "missed:"},
    {"dg-locus", checks_read_diagnostic, .title = "warnings"},
    {"dg-bogus", checks_read_diagnostic, "bogus messages", "", .is_absent = true},
    {"dg-excess-errors", checks_read_excuse, "test for excess errors", .is_error = true},
    {"dg-ice", checks_read_excuse, "internal compiler error", .is_error = true},
    {"dg-regexp", checks_read_unmade, .title = "dg-regexp"},
    {"dg-begin-multiline-output", checks_read_unmade, .title = "expected multiline pattern at line"},
    {"dg-line", .read = checks_read_line_name},
    {"dg-prune-output", .read = checks_read_prune},
};

// A name that is taken gets a number, as in an imported .sum.
static void checks_add(Draft *draft, const char *label, TestCheck check) {
    Arena *arena = draft->arena;
    label = visible_shorten(arena, visible_text(arena, bytes_of_text(label), ""), LABEL_LIMIT);
    const char *name = text_format(arena, "%s %s", draft->test.name, label);
    size_t *uses = table_get(&draft->check_names, name);
    if (!uses) {
        uses = ARENA_NEW(arena, size_t);
        table_put(arena, &draft->check_names, name, uses);
    }
    for (check.name = name; ++*uses > 1;)
        if (!table_get(&draft->check_names, check.name = text_format(arena, "%s #%zu", name, *uses)))
            break;
    if (check.name != name)
        table_put(arena, &draft->check_names, check.name, arena_copy(arena, &(size_t){1}, sizeof *uses));
    VECTOR_PUSH(arena, &draft->test.checks, check);
    if (draft->test.checks.count > CHECKS_LIMIT)
        tests_set_aside(arena, &draft->test, TEST_UNSUPPORTED, "it has more than %d checks", CHECKS_LIMIT);
}

bool checks_read(Draft *draft, const char *directive, const char *arguments, size_t line) {
    const struct CheckKind *kind = KINDS;
    while (!text_equal(kind->directive, directive))
        if (++kind == KINDS + COUNT_OF(KINDS))
            return false;
    Arena *arena = draft->arena;
    CheckReading reading = {draft,
                            arena,
                            kind,
                            arguments,
                            line,
                            {.subject = TEST_SUBJECT_DIAGNOSTICS},
                            text_format(arena, "%s %zu", directive, line),
                            .selection.applies = true};
    if (!kind->read(&reading))
        reading.check.refusal = text_format(arena, "not understood (%s)", reading.error.message);
    if (!reading.label || !reading.selection.applies)
        return true;
    if (reading.selection.expects_failure)
        reading.check.expected_failure = text_format(arena, "line %zu: xfail", line);
    draft->expects_errors |= kind->is_error && !draft->ignores_directives;
    checks_add(draft, reading.label, reading.check);
    return true;
}

void checks_add_output(Draft *draft, const char *pattern, const char *expected_failure) {
    TestCheck check = {.expected_failure = expected_failure,
                       .pattern = pattern,
                       .matches = TEST_CHECK_ANY,
                       .subject = TEST_SUBJECT_OUTPUT};
    Error error;
    if (!pattern_check(draft->arena, pattern, &(int){0}, &error))
        check.refusal = text_format(draft->arena, "not understood (%s)", error.message);
    checks_add(draft, "output pattern test", check);
}

static const char *checks_refuse(Draft *draft, const TestCheck *check) {
    Arena *arena = draft->arena;
    if (draft->ignores_directives)
        return "this directory's driver reads no directives";
    if (check->subject == TEST_SUBJECT_OUTPUT)
        return draft->test.goal == TEST_GOAL_RUN ? NULL : "the test does not run";
    CompilerProbe probe = {draft->language, TEST_GOAL_COMPILE, IS_GCC, {0}};
    VECTOR_PUSH(arena, &probe.flags, PLAIN_OUTPUT);
    if (!probe_succeeds(draft->prober, &probe))
        return "assembly and diagnostics are checked only with GCC 11 or newer";
    if (check->subject == TEST_SUBJECT_ASSEMBLY && draft->test.goal != TEST_GOAL_ASSEMBLY)
        return "assembly is scanned only under dg-do compile";
    if (draft->unknown_driver)
        return text_format(arena, "it may depend on the flags of %s", draft->unknown_driver);
    return draft->dropped ? text_format(arena, "it may depend on %s, which was dropped", draft->dropped)
                          : NULL;
}

// An error that no check can account for would fail a sound test.
static void checks_settle_errors(Draft *draft) {
    VECTOR_EACH (check, &draft->test.checks)
        if (check->subject == TEST_SUBJECT_DIAGNOSTICS && check->refusal)
            tests_set_aside(draft->arena, &draft->test, TEST_UNSUPPORTED,
                            "it expects the compiler to fail, and not all its diagnostics can be checked: %s",
                            check->refusal);
}

void checks_settle(Draft *draft) {
    Test *test = &draft->test;
    VECTOR_EACH (check, &test->checks)
        check->refusal = check->refusal ? check->refusal : checks_refuse(draft, check);
    if (draft->expects_errors)
        checks_settle_errors(draft);
    test->merge_output = tests_examines(test, TEST_SUBJECT_OUTPUT);
    if (tests_examines(test, TEST_SUBJECT_DIAGNOSTICS))
        VECTOR_PUSH(draft->arena, &draft->check_flags, PLAIN_OUTPUT);
    if (tests_examines(test, TEST_SUBJECT_ASSEMBLY))
        text_list_add(draft->arena, &draft->check_flags, "-fno-ident", "-ffat-lto-objects", NULL);
}
