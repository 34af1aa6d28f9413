// A test takes its directory's defaults, then what its .x file says, then its directives.
#include "suites/common/collector.h"
#include "suites/common/gcc_tree.h"
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "suites/torture/checks.h"
#include "suites/torture/directives.h"
#include "suites/torture/directory.h"
#include "suites/torture/examine.h"
#include "suites/torture/xfile.h"

static const char *const DEFAULT_DIRECTORIES[] = {"gcc.c-torture/execute", "gcc.c-torture/execute/ieee",
                                                  "gcc.c-torture/execute/builtins", "g++.dg/eh", NULL};

typedef struct Discovery {
    Collector *collector;
    Prober prober;
    const SuiteSource *source;
    Dialect dialect;
} Discovery;

// The whole of GCC's test tree takes longer to unpack than to decompress, so only --dir gets it.
static TextList torture_archive_parts(SuiteContext *context) {
    TextList parts = {0};
    text_list_add(context->arena, &parts, "gcc/BASE-VER", "testsuite/ChangeLog", "gcc.c-torture/*",
                  "gcc.dg/*.h", "g++.dg/eh/*", NULL);
    if (context->directories.count > 0)
        text_list_add(context->arena, &parts, "gcc.*/*", "g++.*/*", "c-c++-common/*", NULL);
    return parts;
}

static bool torture_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    if (!source && !gcc_tree_find_installed(context->arena, "torture", &source, error))
        return false;
    SourceLayout layout = {.suite = "torture",
                           .description = "a GCC tree, its gcc/testsuite, or an archive of either",
                           .marker = "gcc.c-torture",
                           .nested_root = "gcc/testsuite",
                           .archive_parts = torture_archive_parts(context),
                           .recognize = gcc_tree_version};
    return source_open(context, &layout, source, opened, error);
}

static void torture_describe(Draft *draft, const Directory *directory) {
    Test *test = &draft->test;
    directory_apply(directory, draft);
    tests_require_compilers(draft->arena, test, draft->prober->toolchain);
    if (test->state == TEST_READY && !directory->ignores_scripts)
        xfile_apply(draft);
    directives_apply(draft);
    tests_require_compilers(draft->arena, test, draft->prober->toolchain);
    // As under DejaGnu, a test that is left out has no checks.
    if (test->state != TEST_READY) {
        test->checks.count = 0;
        return;
    }
    draft_try_flags(draft);
    checks_settle(draft);
    draft_apply_flags(draft);
}

// The default set is of tests that run, which in some directories only a few do.
static bool torture_is_test(Discovery *discovery, const Directory *directory, const char *name) {
    if (!directory_has_test(directory, name))
        return false;
    return discovery->collector->context.directories.count > 0 || directory->rule.goal == TEST_GOAL_RUN ||
           directives_ask_to_run(path_join(&discovery->prober.scratch, discovery->source->root, name));
}

static void torture_add_test(Discovery *discovery, const Directory *directory, const char *name) {
    Collector *collector = discovery->collector;
    Arena *arena = &discovery->prober.scratch;
    if (collector->tests.count == 0)
        discovery->dialect = dialect_choose(&discovery->prober, discovery->source);
    Draft draft = {&discovery->prober,      arena,
                   discovery->source->root, path_join(arena, discovery->source->root, name),
                   &discovery->dialect,     .test.name = name};
    tests_language_of(name, &draft.language);
    torture_describe(&draft, directory);
    draft.expectation.pruned = collector_text(collector, draft.expectation.pruned);
    draft.test.expectation = arena_copy(collector->lasting, &draft.expectation, sizeof draft.expectation);
    collector_add(collector, &draft.test);
}

static bool torture_walk(Discovery *discovery, Error *error) {
    SuiteContext *context = &discovery->collector->context;
    TextList names;
    if (!tests_directories(context, discovery->source->root, DEFAULT_DIRECTORIES, &names, error))
        return false;
    VECTOR_EACH (name, &names) {
        Directory directory;
        if (!directory_read(context->arena, discovery->source->root, *name, &directory, error))
            return false;
        VECTOR_EACH (file, &directory.files) {
            arena_reset(&discovery->prober.scratch);
            if (!discovery->prober.failed && torture_is_test(discovery, &directory, *file) &&
                (tests_selected(context, *file) || context->host.selects_checks))
                torture_add_test(discovery, &directory, *file);
        }
    }
    return true;
}

static bool torture_collect(Collector *collector, const SuiteSource *source, const SuiteToolchain *toolchain,
                            Error *error) {
    Discovery discovery = {collector, .source = source};
    probe_begin(&discovery.prober, &collector->context, toolchain);
    bool walked = torture_walk(&discovery, error);
    return probe_end(&discovery.prober, error) && walked;
}

static bool torture_discover(SuiteContext *context, const SuiteSource *source,
                             const SuiteToolchain *toolchain, TestList *tests, Error *error) {
    return collector_discover(torture_collect, context, source, toolchain, tests, error);
}

const Suite TORTURE_SUITE = {
    .name = "torture",
    .step_name = "torture_tests",
    .summary = "GCC's torture tests, from a GCC tree or archive (default: Debian's gcc-12-source)",
    .timeout_seconds = 30,
    .open = torture_open,
    .discover = torture_discover,
    .verify = examine_run,
    .criteria = examine_criteria,
    .check = examine_checks,
    .expects_errors = examine_errors,
};
