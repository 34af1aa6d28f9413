// A test is a .test file of the configured suite. Its RUN line names a program of CMake's code model, whose
// link step stages its data.
#include "suites/common/collector.h"
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "suites/llvm-testsuite/codemodel.h"
#include "suites/llvm-testsuite/configure.h"
#include "suites/llvm-testsuite/release.h"
#include "suites/llvm-testsuite/script.h"
#include "suites/llvm-testsuite/staging.h"
#include "support/tree.h"

#include <string.h>

static const char *const DEFAULT_DIRECTORIES[] = {"SingleSource", "MultiSource", NULL};
// The `torture` suite runs the originals.
static const char TORTURE_COPY[] = "/gcc-c-torture/";
static const char TEST_SUFFIX[] = ".test";

typedef struct Discovery {
    Collector *collector;
    SuiteContext *context;
    const SuiteToolchain *toolchain;
    Configured configured;
    Table programs, staging;
    bool always_compares_numbers;
} Discovery;

static bool testsuite_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    static const SourceLayout LAYOUT = {.suite = "llvm-testsuite",
                                        .description = "a checkout or archive of llvm-test-suite",
                                        .marker = "SingleSource/CMakeLists.txt",
                                        .settings = "size cmake",
                                        .recognize = release_recognize};
    return source_open(context, &LAYOUT, source, opened, error);
}

// Where a file that the test's script names really is. Its absence makes the test BROKEN.
static const char *testsuite_require(Arena *arena, Test *test, const char *name) {
    const char *path = name[0] == '/' ? name : staging_target(test, name);
    if (!path || !file_exists(path))
        tests_set_aside(arena, test, TEST_BROKEN, "its input %s is missing", path ? path : name);
    return path;
}

// A later run may read what an earlier one wrote, but the first has only what is staged.
static void testsuite_check_run(Arena *arena, Test *test, const TestRun *run) {
    const char *input = script_resolve(arena, run->directory, run->input);
    if (input && (run == test->runs.items || staging_target(test, input)))
        testsuite_require(arena, test, input);
    VECTOR_EACH (argument, &run->arguments) {
        const char *name = script_resolve(arena, run->directory, *argument);
        if (staging_target(test, name))
            testsuite_require(arena, test, name);
    }
    if (run->directory)
        staging_add(arena, test, run->directory, NULL);
}

// Tests stage the inputs of every problem size, so an absent file that no argument names may not matter.
static void testsuite_check_data(Arena *arena, Test *test, Verification *verification) {
    size_t kept = 0;
    VECTOR_EACH (file, &test->files) {
        if (!file->target || file_exists(file->target)) {
            test->files.items[kept++] = *file;
            continue;
        }
        verification->missing = file->target;
        if (test->state == TEST_READY)
            tests_note(arena, test, "its data file %s is missing", file->target);
    }
    test->files.count = kept;
}

static void testsuite_settle_rules(const Discovery *discovery, NumberRules *rules) {
    rules->by_value |= discovery->always_compares_numbers;
    rules->trailing_dot = !discovery->always_compares_numbers;
}

// Of fpcmp's two files, the reference is the one that is staged.
static FileCheck testsuite_settle_check(const Discovery *discovery, Test *test, FileCheck check) {
    check.rules.relative_to_output = !staging_target(test, check.reference);
    const char *output = check.rules.relative_to_output ? check.reference : check.output;
    const char *reference = check.rules.relative_to_output ? check.output : check.reference;
    testsuite_require(discovery->context->arena, test, reference);
    testsuite_settle_rules(discovery, &check.rules);
    return (FileCheck){collector_text(discovery->collector, output),
                       collector_text(discovery->collector, reference), check.rules};
}

static void testsuite_apply_script(const Discovery *discovery, Test *test, const Script *script) {
    Arena *arena = discovery->context->arena;
    Collector *collector = discovery->collector;
    Verification *verification = arena_copy(collector->lasting, &script->verification, sizeof *verification);
    test->expectation = verification;
    // A program can see the name of its working directory, so that is the one it has under lit.
    test->program_name =
        path_join(arena, path_name(path_directory(arena, test->name)), path_name(script->program));
    test->runs = script->runs;
    test->merge_output = verification->traditional;
    testsuite_settle_rules(discovery, &verification->rules);
    verification->files.items = ARENA_ARRAY(collector->lasting, FileCheck, verification->files.count);
    verification->files.capacity = verification->files.count;
    for (size_t i = 0; i < verification->files.count; i++)
        verification->files.items[i] =
            testsuite_settle_check(discovery, test, script->verification.files.items[i]);
    VECTOR_EACH (run, &test->runs)
        testsuite_check_run(arena, test, run);
    if (verification->reference)
        verification->reference =
            collector_text(collector, testsuite_require(arena, test, verification->reference));
    else if (verification->files.count == 0)
        tests_note(arena, test, "it has no reference output, so only its exit status is checked");
    testsuite_check_data(arena, test, verification);
    verification->missing = collector_text(collector, verification->missing);
}

static bool testsuite_stage(const Discovery *discovery, Test *test, const SuiteProgram *program,
                            const char *executable, Error *error) {
    Arena *arena = discovery->context->arena;
    const char *directory = path_join(arena, discovery->configured.build, path_directory(arena, test->name));
    const char *commands = table_get(&discovery->staging, executable);
    if (!commands)
        return error_set(error, "%s/build.ninja does not say how %s is linked", discovery->configured.build,
                         executable);
    // lit makes this directory for itself, and some tests write into it.
    VECTOR_PUSH(arena, &test->files, (TestFile){"Output", NULL});
    VECTOR_EACH (generator, &program->generators) {
        const char *failure;
        if (!configure_generate(discovery->context, &discovery->configured, *generator, &failure, error))
            return false;
        if (failure)
            tests_set_aside(arena, test, TEST_BROKEN, "%s did not generate its inputs: %s", *generator,
                            failure);
    }
    if (program->generators.count > 0)
        staging_add_generated(arena, test, directory);
    staging_add_commands(arena, test, directory, commands);
    return true;
}

static bool testsuite_describe(const Discovery *discovery, Test *test, Error *error) {
    Arena *arena = discovery->context->arena;
    const char *name = test->name;
    Script script;
    Error reason;
    if (!script_read(arena, discovery->configured.build, text_format(arena, "%s%s", name, TEST_SUFFIX),
                     &script, &reason)) {
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "%s", reason.message);
        return true;
    }
    const char *executable = path_join(arena, path_directory(arena, name), script.program);
    const SuiteProgram *program = table_get(&discovery->programs, executable);
    if (!program) {
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "it runs %s, which is not built beside it",
                        script.program);
        return true;
    }
    *test = program->build;
    test->name = name;
    tests_require_compilers(arena, test, discovery->toolchain);
    if (test->state != TEST_READY)
        return true;
    if (!testsuite_stage(discovery, test, program, executable, error))
        return false;
    testsuite_apply_script(discovery, test, &script);
    return true;
}

// Adds the names of the selected tests below a directory.
static bool testsuite_list(const Discovery *discovery, const char *directory, TextList *names, Error *error) {
    Arena *arena = discovery->context->arena;
    const char *build = discovery->configured.build;
    TextList files = {0};
    if (file_is_directory(path_join(arena, build, directory)) &&
        !tree_list(arena, build, directory, TREE_VISIBLE, &files, error))
        return false;
    bool wants_copy = strstr(path_join(arena, directory, ""), TORTURE_COPY);
    VECTOR_EACH (file, &files) {
        if (!text_ends_with(*file, TEST_SUFFIX) || (!wants_copy && strstr(*file, TORTURE_COPY)))
            continue;
        const char *name = text_copy_range(arena, *file, strlen(*file) - strlen(TEST_SUFFIX));
        if (tests_selected(discovery->context, name))
            VECTOR_PUSH(arena, names, name);
    }
    return true;
}

static bool testsuite_collect(Discovery *discovery, const char *root, const TextList *directories,
                              Error *error) {
    Arena *arena = discovery->context->arena;
    const char *build = discovery->configured.build;
    TextList names = {0};
    VECTOR_EACH (directory, directories)
        if (!testsuite_list(discovery, *directory, &names, error))
            return false;
    Table homes = {0};
    VECTOR_EACH (name, &names)
        table_put(arena, &homes, path_directory(arena, *name), name);
    if (!codemodel_read(arena, root, build, &homes, &discovery->programs, error) ||
        !staging_read_commands(arena, build, &discovery->staging, error))
        return false;
    VECTOR_EACH (name, &names) {
        Test test = {.name = *name};
        if (!testsuite_describe(discovery, &test, error))
            return false;
        collector_add(discovery->collector, &test);
    }
    return true;
}

static bool testsuite_configure_and_collect(Collector *collector, const SuiteSource *source,
                                            const SuiteToolchain *toolchain, Error *error) {
    SuiteContext *context = &collector->context;
    Arena *arena = context->arena;
    TextList directories, tops = {0};
    if (!tests_directories(context, source->root, DEFAULT_DIRECTORIES, &directories, error))
        return false;
    // A directory inherits settings from its parents, so it can only be configured from the top.
    VECTOR_EACH (directory, &directories) {
        const char *top = text_copy_range(arena, *directory, strcspn(*directory, "/"));
        if (!*top)
            return error_set(error, "--dir: name a directory of llvm-testsuite, such as SingleSource");
        if (!text_list_contains(&tops, top))
            VECTOR_PUSH(arena, &tops, top);
    }
    Discovery discovery = {collector, context, toolchain,
                           .always_compares_numbers = release_always_compares_numbers(arena, source->root)};
    if (!configure_suite(context, source->root, toolchain, &tops, &discovery.configured, error))
        return false;
    bool done = testsuite_collect(&discovery, source->root, &directories, error);
    cache_folder_close(&discovery.configured.folder);
    return done;
}

static bool testsuite_discover(SuiteContext *context, const SuiteSource *source,
                               const SuiteToolchain *toolchain, TestList *tests, Error *error) {
    return collector_discover(testsuite_configure_and_collect, context, source, toolchain, tests, error);
}

const Suite LLVM_TESTSUITE_SUITE = {
    .name = "llvm-testsuite",
    .step_name = "llvm-test-suite",
    .summary = "SingleSource and MultiSource of a checkout of llvm-test-suite",
    .timeout_seconds = 600,
    .open = testsuite_open,
    .discover = testsuite_discover,
    .verify = verify_outcome,
    .criteria = verify_criteria,
};
