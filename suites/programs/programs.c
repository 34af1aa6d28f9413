// A program passes if it exits with 0 and, where NAME.c.expected exists, prints what that file holds.
#include "suites/common/collector.h"
#include "suites/common/difference.h"
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "support/tree.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

static const char EXPECTED[] = ".expected";

static bool programs_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    static const SourceLayout LAYOUT = {.suite = "programs", .description = "a tree of C or C++ programs"};
    return source_open(context, &LAYOUT, source, opened, error);
}

static Test programs_test(Arena *arena, const char *root, const char *name, TestLanguage language) {
    Test test = {.name = name};
    const char *path = path_join(arena, root, name);
    VECTOR_PUSH(arena, &test.sources, (TestSource){.path = path, .language = language});
    VECTOR_PUSH(arena, &test.link_flags, "-lm");
    if (!file_exists(path))
        tests_set_aside(arena, &test, TEST_BROKEN, "%s is a link to nothing", path);
    // A dangling link must not read as "nothing is expected".
    const char *expected = text_format(arena, "%s%s", path, EXPECTED);
    struct stat status;
    if (lstat(expected, &status) == 0 || errno != ENOENT)
        test.expectation = expected;
    return test;
}

// It looks like expected output, but no program will be held to it. Editors on Windows add the .txt.
static bool programs_is_stray(Arena *arena, const char *root, const char *name) {
    if (fnmatch("*.expected?(.txt)", name, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
        return false;
    if (!text_ends_with(name, EXPECTED))
        return true;
    const char *program =
        path_join(arena, root, text_copy_range(arena, name, strlen(name) - strlen(EXPECTED)));
    TestLanguage language;
    struct stat status;
    return !tests_language_of(program, &language) || lstat(program, &status) != 0 ||
           file_is_directory(program);
}

static Test programs_stray_test(Arena *arena, const char *name) {
    Test test = {.name = name};
    tests_set_aside(arena, &test, TEST_BROKEN,
                    "it belongs to no program; the output of NAME.c goes beside it, in NAME.c%s", EXPECTED);
    return test;
}

static bool programs_collect(Collector *collector, const SuiteSource *source, const SuiteToolchain *toolchain,
                             Error *error) {
    static const char *const EVERYTHING[] = {"", NULL};
    SuiteContext *context = &collector->context;
    Arena *arena = context->arena;
    TextList directories, files = {0};
    if (!tests_directories(context, source->root, EVERYTHING, &directories, error))
        return false;
    VECTOR_EACH (directory, &directories)
        if (!tree_list(arena, source->root, *directory, TREE_VISIBLE, &files, error))
            return false;
    Arena draft = {0};
    VECTOR_EACH (name, &files) {
        TestLanguage language;
        bool is_program = tests_language_of(*name, &language);
        if (!(is_program || programs_is_stray(&draft, source->root, *name)) ||
            !tests_selected(context, *name))
            continue;
        Test test = is_program ? programs_test(&draft, source->root, *name, language)
                               : programs_stray_test(&draft, *name);
        tests_require_compilers(&draft, &test, toolchain);
        test.expectation = collector_text(collector, test.expectation);
        collector_add(collector, &test);
        arena_reset(&draft);
    }
    arena_release(&draft);
    return true;
}

static bool programs_discover(SuiteContext *context, const SuiteSource *source,
                              const SuiteToolchain *toolchain, TestList *tests, Error *error) {
    return collector_discover(programs_collect, context, source, toolchain, tests, error);
}

// The text as it was before an editor on Windows saved it: no BOM, and LF for CRLF.
static Bytes programs_plain_text(Arena *arena, Bytes text) {
    char *plain = arena_allocate(arena, text.size + 1);
    size_t size = 0;
    for (size_t i = text_starts_with(text.data, "\xef\xbb\xbf") ? 3 : 0; i < text.size; i++)
        if (text.data[i] != '\r' || text.data[i + 1] != '\n')
            plain[size++] = text.data[i];
    return (Bytes){plain, size};
}

static TestJudgement programs_verify(Arena *arena, const Test *test, const TestOutcome *outcome,
                                     const char **reason) {
    if (!tests_exited_cleanly(outcome))
        return TEST_BAD_EXIT;
    if (!test->expectation)
        return TEST_PASSED;
    Bytes output, expected;
    if (!difference_read(arena, outcome->output_path, &output, reason) ||
        !difference_read(arena, test->expectation, &expected, reason))
        return TEST_UNJUDGED;
    if (!difference_find(arena, output, expected))
        return TEST_PASSED;
    *reason = difference_find(arena, output, programs_plain_text(arena, expected));
    return *reason ? TEST_BAD_OUTPUT : TEST_PASSED;
}

static void programs_criteria(Arena *arena, const Test *test, TextList *facts, TextList *files) {
    (void)facts;
    if (test->expectation)
        VECTOR_PUSH(arena, files, test->expectation);
}

const Suite PROGRAMS_SUITE = {
    .name = "programs",
    .step_name = "programs",
    .summary = "any tree of single-file C or C++ programs, with optional NAME.c.expected output",
    .timeout_seconds = 30,
    .open = programs_open,
    .discover = programs_discover,
    .verify = programs_verify,
    .criteria = programs_criteria,
};
