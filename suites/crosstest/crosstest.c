// Every source beside driver.c is a test. The driver calls both translations of it, and sums up in its last
// line.
#include "suites/common/collector.h"
#include "suites/common/difference.h"
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "support/tree.h"

#include <stdlib.h>
#include <string.h>

static const char DRIVER[] = "driver.c";

static bool crosstest_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    static const SourceLayout LAYOUT = {
        .suite = "crosstest", .description = "a folder of cross tests with their driver", .marker = DRIVER};
    return source_open(context, &LAYOUT, source ? source : "builtin", opened, error);
}

// Both translations of the subject are in one program, so the translator's get names of their own.
static void crosstest_prefix(Arena *lasting, Test *test) {
    TestExtras *extras = ARENA_NEW(lasting, TestExtras);
    text_list_add(lasting, &extras->back_end_flags, "-prefix=Subzero_", "-externalize", NULL);
    test->extras = extras;
}

// Where llc's code cannot run, the test is two programs: llc's writes its results, and the translator's reads
// them.
static void crosstest_split(Arena *lasting, Test *test) {
    Test *generator = ARENA_NEW(lasting, Test);
    text_list_append(lasting, &generator->link_flags, &test->link_flags);
    VECTOR_EACH (source, &test->sources) {
        VECTOR_PUSH(lasting, &generator->sources,
                    (TestSource){text_copy(lasting, source->path), source->language,
                                 text_list_of(lasting, "-DCROSSTEST_RECORD"), TEST_BACK_END_REFERENCE});
        source->flags = text_list_of(lasting, "-DCROSSTEST_REPLAY");
        source->back_ends = TEST_BACK_END_TESTED;
    }
    test->extras = arena_copy(lasting, &(TestExtras){.generator = generator}, sizeof(TestExtras));
}

static bool crosstest_collect(Collector *collector, const SuiteSource *source,
                              const SuiteToolchain *toolchain, Error *error) {
    static const char *const EVERYTHING[] = {"", NULL};
    Arena *arena = collector->context.arena;
    TextList directories, files = {0};
    if (!tests_directories(&collector->context, source->root, EVERYTHING, &directories, error))
        return false;
    VECTOR_EACH (directory, &directories)
        if (!tree_list(arena, source->root, *directory, TREE_VISIBLE, &files, error))
            return false;
    VECTOR_EACH (file, &files) {
        TestSource subject = {.path = path_join(arena, source->root, *file), .back_ends = TEST_BACK_END_BOTH};
        if (text_equal(*file, DRIVER) || !tests_language_of(*file, &subject.language))
            continue;
        Test test = {.name = text_copy_range(arena, *file, (size_t)(strrchr(*file, '.') - *file))};
        if (!tests_selected(&collector->context, test.name))
            continue;
        VECTOR_PUSH(arena, &test.sources, subject);
        VECTOR_PUSH(arena, &test.sources,
                    (TestSource){.path = path_join(arena, source->root, DRIVER),
                                 .back_ends = TEST_BACK_END_REFERENCE});
        VECTOR_PUSH(arena, &test.link_flags, "-lm");
        (toolchain->host ? crosstest_split : crosstest_prefix)(collector->lasting, &test);
        tests_require_compilers(arena, &test, toolchain);
        collector_add(collector, &test);
    }
    return true;
}

static bool crosstest_discover(SuiteContext *context, const SuiteSource *source,
                               const SuiteToolchain *toolchain, TestList *tests, Error *error) {
    return collector_discover(crosstest_collect, context, source, toolchain, tests, error);
}

// Wrong code can end a program with any status, so only the driver's own words make a pass.
static TestJudgement crosstest_verify(Arena *arena, const Test *test, const TestOutcome *outcome,
                                      const char **reason) {
    static const char TOTAL[] = "TotalTests=";
    (void)test;
    Bytes output;
    if (!difference_read(arena, outcome->output_path, &output, reason))
        return TEST_UNJUDGED;
    const char *summary = strstr(output.data, TOTAL);
    if (!summary && !tests_exited_cleanly(outcome))
        return TEST_BAD_EXIT;
    unsigned long total = summary ? strtoul(summary + strlen(TOTAL), NULL, 10) : 0;
    if (!total) {
        *reason = "the driver compared nothing";
        return TEST_BAD_OUTPUT;
    }
    if (text_equal(output.data, text_format(arena, "%s%lu Passes=%lu Failures=0\n", TOTAL, total, total)))
        return tests_exited_cleanly(outcome) ? TEST_PASSED : TEST_BAD_EXIT;
    *reason = text_copy_range(arena, output.data, strcspn(output.data, "\n"));
    return TEST_BAD_OUTPUT;
}

// The output alone decides.
static void crosstest_criteria(Arena *arena, const Test *test, TextList *facts, TextList *files) {
    (void)arena, (void)test, (void)facts, (void)files;
}

const Suite CROSSTEST_SUITE = {
    .name = "crosstest",
    .step_name = "crosstest",
    .summary = "built in: the translator against llc, function by function, on edge values",
    .timeout_seconds = 30,
    .needs_reference = true,
    .open = crosstest_open,
    .discover = crosstest_discover,
    .verify = crosstest_verify,
    .criteria = crosstest_criteria,
};
