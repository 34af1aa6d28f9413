// A test takes its directory's defaults, then what its .x file says, then its directives.
#include "suites/torture/torture.h"

#include "suites/common/difference.h"
#include "suites/common/roster.h"
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "suites/common/tree.h"
#include "suites/torture/directives.h"
#include "suites/torture/pattern.h"
#include "suites/torture/selector.h"
#include "suites/torture/xfile.h"
#include "support/visible.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { CHANGE_LOG_LIMIT = 64 << 20, QUOTED_LIMIT = 120 };

static const char *const DEFAULT_DIRECTORIES[] = {"gcc.c-torture/execute", "gcc.c-torture/execute/ieee",
                                                  "gcc.c-torture/execute/builtins", "g++.dg/eh", NULL};
static const char DEBIAN_ARCHIVES[] = "/usr/src/gcc-12/gcc-12*.tar.*";
static const char LIBRARY_SUFFIX[] = "-lib.c";

// What a directory's .exp file would have said.
typedef struct DirectoryRule {
    const char *directory;
    TestGoal goal;
    const char *flags, *ia32_flags;
    const char *options; // the default of dg-options
    bool has_libraries;  // NAME.c links with NAME-lib.c and lib/main.c
} DirectoryRule;

static const DirectoryRule DIRECTORY_RULES[] = {
    {.directory = "gcc.c-torture/execute", .goal = TEST_GOAL_RUN},
    {.directory = "gcc.c-torture/execute/ieee",
     .goal = TEST_GOAL_RUN,
     .flags = "-fno-inline",
     .ia32_flags = "-ffloat-store"},
    {.directory = "gcc.c-torture/execute/builtins",
     .goal = TEST_GOAL_RUN,
     .flags =
         "-fno-tree-dse -fno-tree-loop-distribute-patterns -fno-tracer -fno-ipa-ra -fno-inline-functions",
     .has_libraries = true},
    {.directory = "gcc.c-torture/compile", .goal = TEST_GOAL_COMPILE},
    {.directory = "gcc.dg", .goal = TEST_GOAL_COMPILE, .options = "-ansi"},
    {.directory = "gcc.dg/torture", .goal = TEST_GOAL_COMPILE},
    {.directory = "g++.dg/torture", .goal = TEST_GOAL_COMPILE},
    {.directory = "g++.dg", .goal = TEST_GOAL_COMPILE},
};

typedef struct Discovery {
    Roster *roster;
    Prober prober;
    const char *root;
    TextList dialect;
} Discovery;

typedef struct Directory {
    DirectoryRule rule;
    const char *unknown_driver; // its .exp file, if no rule stands in for that
    TextList files;
} Directory;

// A release's tree holds BASE-VER; a copy of only its tests still has the entry in their ChangeLog.
static const char *torture_recognize(Arena *arena, const char *root) {
    Error ignored;
    TextList lines = {0};
    if (file_read_lines(arena, path_join(arena, root, "../BASE-VER"), QUOTED_LIMIT, &lines, &ignored) &&
        lines.count)
        return text_format(arena, "gcc-%s", lines.items[0]);
    Arena log_arena = {0};
    const char *version = NULL;
    if (file_read_lines(&log_arena, path_join(arena, root, "ChangeLog"), CHANGE_LOG_LIMIT, &lines,
                        &ignored)) {
        char number[32];
        for (size_t i = 0; i < lines.count && !version; i++)
            if (text_ends_with(lines.items[i], " released.") &&
                sscanf(lines.items[i], "* GCC %31[0-9.]", number) == 1)
                version = text_format(arena, "gcc-%s", number);
    }
    arena_release(&log_arena);
    return version;
}

// The whole of GCC's test tree takes longer to unpack than to decompress, so only --dir gets it.
static TextList torture_archive_parts(SuiteContext *context) {
    TextList parts = {0};
    tests_append(context->arena, &parts, "gcc/BASE-VER", "testsuite/ChangeLog", "gcc.c-torture/*",
                 "gcc.dg/*.h", "g++.dg/eh/*", NULL);
    if (context->directories.count > 0)
        tests_append(context->arena, &parts, "gcc.*/*", "g++.*/*", "c-c++-common/*", NULL);
    return parts;
}

static bool torture_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    if (!source) {
        glob_t found = {0};
        if (glob(DEBIAN_ARCHIVES, 0, NULL, &found) == 0)
            source = text_copy(context->arena, found.gl_pathv[found.gl_pathc - 1]);
        globfree(&found);
    }
    if (!source)
        return error_set(error, "the torture tests are not installed: run 'apt-get install gcc-12-source', "
                                "or name a GCC tree or archive, as in torture=DIR");
    SourceLayout layout = {.suite = "torture",
                           .description = "a GCC tree, its gcc/testsuite, or an archive of either",
                           .marker = "gcc.c-torture",
                           .nested_root = "gcc/testsuite",
                           .archive_parts = torture_archive_parts(context),
                           .recognize = torture_recognize};
    return source_open(context, &layout, source, opened, error);
}

static void torture_add_flags(Arena *arena, TextList *flags, const char *text) {
    TextList more = text ? text_split(arena, text, ' ') : (TextList){0};
    text_list_append(arena, flags, &more);
}

static void torture_apply_directory(Draft *draft, const Directory *directory) {
    const DirectoryRule *rule = &directory->rule;
    Error ignored;
    bool ia32 = false;
    draft->test.goal = rule->goal;
    torture_add_flags(draft->arena, &draft->options, rule->options);
    torture_add_flags(draft->arena, &draft->directory_flags, rule->flags);
    if (rule->ia32_flags && selector_holds(draft->prober, draft->language, "ia32", &ia32, &ignored) && ia32)
        torture_add_flags(draft->arena, &draft->directory_flags, rule->ia32_flags);
    const char *name = path_name(draft->path);
    draft_add_source(draft, name, &ignored);
    if (rule->has_libraries) {
        int stem = (int)(strrchr(name, '.') - name);
        draft_add_source(draft, text_format(draft->arena, "%.*s%s", stem, name, LIBRARY_SUFFIX), &ignored);
        draft_add_source(draft, "lib/main.c", &ignored);
    }
    // Only these drivers silence warnings as we do. The others fail a test that has any.
    if (!text_starts_with(draft->test.name, "gcc.c-torture/"))
        tests_note(draft->arena, &draft->test, "not checked: warnings");
    if (directory->unknown_driver)
        tests_note(draft->arena, &draft->test, "not applied: the flags and default action of %s",
                   directory->unknown_driver);
}

static void torture_describe(Draft *draft, const Directory *directory, const TextList *dialect) {
    Test *test = &draft->test;
    torture_apply_directory(draft, directory);
    tests_require_compilers(draft->arena, test, draft->prober->toolchain);
    if (test->state == TEST_READY)
        xfile_apply(draft);
    directives_apply(draft);
    tests_require_compilers(draft->arena, test, draft->prober->toolchain);
    if (test->state == TEST_READY)
        draft_apply_flags(draft, dialect);
    test->merge_output = draft->expectation.output_pattern != NULL;
}

static bool torture_read_directory(Arena *arena, const char *root, const char *name, Directory *directory,
                                   Error *error) {
    *directory = (Directory){.rule = {.goal = TEST_GOAL_COMPILE}};
    if (!tree_list(arena, root, name, TREE_TOP, &directory->files, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(DIRECTORY_RULES); i++)
        if (text_equal(DIRECTORY_RULES[i].directory, name))
            directory->rule = DIRECTORY_RULES[i];
    VECTOR_EACH (file, &directory->files)
        if (!directory->rule.directory && text_ends_with(*file, ".exp"))
            directory->unknown_driver = path_name(*file);
    return true;
}

// Other extensions, such as .cc, mark the additional sources of other tests. The default set is of tests that
// run, which in some directories only a few do.
static bool torture_is_test(Discovery *discovery, const Directory *directory, const char *name) {
    if (!(text_ends_with(name, ".c") || text_ends_with(name, ".C")) ||
        (directory->rule.has_libraries && text_ends_with(name, LIBRARY_SUFFIX)))
        return false;
    return discovery->roster->context.directories.count > 0 || directory->rule.goal == TEST_GOAL_RUN ||
           directives_ask_to_run(path_join(&discovery->prober.scratch, discovery->root, name));
}

static void torture_add_test(Discovery *discovery, const Directory *directory, const char *name) {
    Roster *roster = discovery->roster;
    Arena *arena = &discovery->prober.scratch;
    if (roster->tests.count == 0)
        discovery->dialect = probe_old_dialect(&discovery->prober);
    Draft draft = {&discovery->prober, arena, discovery->root, path_join(arena, discovery->root, name),
                   .test.name = name};
    tests_language_of(name, &draft.language);
    torture_describe(&draft, directory, &discovery->dialect);
    draft.expectation.output_pattern = roster_text(roster, draft.expectation.output_pattern);
    draft.test.expectation = arena_copy(roster->lasting, &draft.expectation, sizeof draft.expectation);
    roster_add(roster, &draft.test);
}

static bool torture_walk(Discovery *discovery, Error *error) {
    SuiteContext *context = &discovery->roster->context;
    TextList names;
    if (!tests_directories(context, discovery->root, DEFAULT_DIRECTORIES, &names, error))
        return false;
    VECTOR_EACH (name, &names) {
        Directory directory;
        if (!torture_read_directory(context->arena, discovery->root, *name, &directory, error))
            return false;
        VECTOR_EACH (file, &directory.files) {
            arena_reset(&discovery->prober.scratch);
            if (!discovery->prober.failed && torture_is_test(discovery, &directory, *file) &&
                tests_selected(context, *file))
                torture_add_test(discovery, &directory, *file);
        }
    }
    return true;
}

static bool torture_collect(Roster *roster, const SuiteSource *source, const SuiteToolchain *toolchain,
                            Error *error) {
    Discovery discovery = {roster, .root = source->root};
    probe_begin(&discovery.prober, &roster->context, toolchain);
    bool walked = torture_walk(&discovery, error);
    return probe_end(&discovery.prober, error) && walked;
}

static bool torture_discover(SuiteContext *context, const SuiteSource *source,
                             const SuiteToolchain *toolchain, TestList *tests, Error *error) {
    return roster_discover(torture_collect, context, source, toolchain, tests, error);
}

static TestJudgement torture_verify(Arena *arena, const Test *test, const TestOutcome *outcome,
                                    const char **reason) {
    const TortureExpectation *expectation = test->expectation;
    if (tests_exited_cleanly(outcome) == expectation->should_fail) {
        *reason = expectation->should_fail ? "it exited with 0, but dg-shouldfail expects a failure" : NULL;
        return expectation->should_fail ? TEST_BAD_OUTPUT : TEST_BAD_EXIT;
    }
    if (!expectation->output_pattern)
        return TEST_PASSED;
    Bytes output;
    Error error;
    bool found;
    if (!difference_read(arena, outcome->output_path, &output, reason))
        return TEST_UNJUDGED;
    if (!pattern_search(arena, expectation->output_pattern, output, &found, &error)) {
        *reason = text_format(arena, "cannot match dg-output: %s", error.message);
        return TEST_UNJUDGED;
    }
    if (found)
        return TEST_PASSED;
    const char *pattern = visible_text(arena, bytes_of_text(expectation->output_pattern), "");
    *reason = text_format(arena, "the output does not match dg-output \"%s\"",
                          visible_shorten(arena, pattern, QUOTED_LIMIT));
    return TEST_BAD_OUTPUT;
}

static void torture_criteria(Arena *arena, const Test *test, TextList *facts, TextList *files) {
    const TortureExpectation *expectation = test->expectation;
    (void)files;
    tests_append(arena, facts, expectation->should_fail ? "fails" : "succeeds", expectation->output_pattern,
                 NULL);
}

const Suite TORTURE_SUITE = {
    .name = "torture",
    .step_name = "torture_tests",
    .summary = "GCC's torture tests, from a GCC tree or archive (default: Debian's gcc-12-source)",
    .timeout_seconds = 30,
    .open = torture_open,
    .discover = torture_discover,
    .verify = torture_verify,
    .criteria = torture_criteria,
};
