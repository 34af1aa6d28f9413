// A test is a .test file of the configured suite. Its RUN line names a program of CMake's code model, whose
// link step stages its data.
#include "suites/common/collector.h"
#include "suites/common/source.h"
#include "suites/common/tests.h"
#include "suites/llvm-testsuite/benchmarks.h"
#include "suites/llvm-testsuite/codemodel.h"
#include "suites/llvm-testsuite/compile_test.h"
#include "suites/llvm-testsuite/configure.h"
#include "suites/llvm-testsuite/local_config.h"
#include "suites/llvm-testsuite/modules.h"
#include "suites/llvm-testsuite/options.h"
#include "suites/llvm-testsuite/release.h"
#include "suites/llvm-testsuite/script.h"
#include "suites/llvm-testsuite/staging.h"
#include "support/tree.h"

#include <string.h>

static const char *const DEFAULT_DIRECTORIES[] = {"SingleSource", "MultiSource", NULL};
// The `torture` suite runs the originals.
static const char TORTURE_COPY[] = "/gcc-c-torture/";
static const char TEST_SUFFIX[] = ".test";
// With these, lit does more with each test than we do.
static const char *const IGNORED_VARIABLES[] = {"TEST_SUITE_PROFILE_GENERATE", "TEST_SUITE_COLLECT_STATS",
                                                "TEST_SUITE_EXTRA_LIT_MODULES"};
// One program runs up to thousands of benchmarks, each for half a second or more.
enum { BENCHMARKS_TIMEOUT_FACTOR = 12 };

typedef struct Discovery {
    Collector *collector;
    SuiteContext *context;
    const SuiteToolchain *toolchain;
    const char *root;
    Configured configured;
    Table variables, programs, staging;
    Table libraries; // by name, as the collector keeps them
    TextList notes;  // for every test
    bool always_compares_numbers;
} Discovery;

static bool testsuite_open(SuiteContext *context, const char *source, SuiteSource *opened, Error *error) {
    static const SourceLayout LAYOUT = {.suite = "llvm-testsuite",
                                        .description = "a checkout or archive of llvm-test-suite",
                                        .marker = "SingleSource/CMakeLists.txt",
                                        .settings = "size cmake",
                                        .recognize = release_recognize};
    CmakeOptions options;
    if (!source_open(context, &LAYOUT, source, opened, error) ||
        !options_read(context, opened->root, &options, error))
        return false;
    opened->cmake_options = options.recorded;
    opened->needs_fortran = options.wants_fortran;
    VECTOR_EACH (directory, &context->directories) {
        const char *plain;
        if (!tests_plain_directory(context->arena, *directory, &plain, error))
            return false;
        opened->needs_fortran |= text_starts_with(path_join(context->arena, plain, ""), "Fortran/");
    }
    return true;
}

// Its value in CMake's cache; NULL if that is absent or false.
static const char *testsuite_variable(const Discovery *discovery, const char *name) {
    const char *value = table_get(&discovery->variables, name);
    return value && options_is_true(value) ? value : NULL;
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
    check.rules.relative_to_output = !check.hashed && !staging_target(test, check.reference);
    const char *output = check.rules.relative_to_output ? check.reference : check.output;
    const char *reference = check.rules.relative_to_output ? check.output : check.reference;
    testsuite_require(discovery->context->arena, test, reference);
    testsuite_settle_rules(discovery, &check.rules);
    return (FileCheck){collector_text(discovery->collector, output),
                       collector_text(discovery->collector, reference), check.rules, check.hashed};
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
    test->has_reports = verification->has_benchmarks;
    test->timeout_factor = verification->has_benchmarks ? BENCHMARKS_TIMEOUT_FACTOR : 0;
    VECTOR_EACH (glob, &script->removed)
        staging_remove(test, *glob);
    if (script->has_metrics)
        tests_note(arena, test, "its METRIC lines need a shell, and are not measured");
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
    else if (verification->files.count == 0 && !verification->has_benchmarks)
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

// Only the compiler's own archiver can index objects that are meant for link-time optimisation.
static const TestLibrary *testsuite_keep_library(Discovery *discovery, const SuiteLibrary *library) {
    Collector *collector = discovery->collector;
    TestLibrary *kept = table_get(&discovery->libraries, library->name);
    if (kept)
        return kept;
    const char *archiver = testsuite_variable(discovery, "CMAKE_C_COMPILER_AR");
    kept = ARENA_NEW(discovery->context->arena, TestLibrary);
    *kept = (TestLibrary){
        collector_text(collector, library->name), collector_sources(collector, library->build.sources),
        collector_text(collector, archiver ? archiver : testsuite_variable(discovery, "CMAKE_AR"))};
    table_put(discovery->context->arena, &discovery->libraries, library->name, kept);
    return kept;
}

static void testsuite_add_extras(Discovery *discovery, Test *test, const SuiteProgram *program,
                                 const Script *script) {
    Collector *collector = discovery->collector;
    if (!program->libraries.count && !script->variables.count)
        return;
    TestExtras *extras = ARENA_NEW(collector->lasting, TestExtras);
    extras->variables = script->variables;
    collector_keep_list(collector, &extras->variables);
    VECTOR_EACH (library, &program->libraries) {
        VECTOR_PUSH(collector->lasting, &extras->libraries, *testsuite_keep_library(discovery, *library));
        if (!VECTOR_LAST(&extras->libraries).archiver)
            tests_set_aside(discovery->context->arena, test, TEST_BROKEN,
                            "CMake found no archiver for %s; install binutils", (*library)->name);
    }
    test->extras = extras;
}

static bool testsuite_describe_program(Discovery *discovery, Test *test, Error *error) {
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
    test->sources = modules_order(arena, &test->sources);
    testsuite_add_extras(discovery, test, program, &script);
    tests_require_compilers(arena, test, discovery->toolchain);
    if (test->state != TEST_READY)
        return true;
    const char *runs = table_get(&discovery->variables, "TEST_SUITE_RUN_BENCHMARKS");
    if (runs && !options_is_true(runs)) {
        test->goal = TEST_GOAL_LINK;
        tests_note(arena, test, "it is only built, since TEST_SUITE_RUN_BENCHMARKS is off");
        return true;
    }
    if (!testsuite_stage(discovery, test, program, executable, error))
        return false;
    testsuite_apply_script(discovery, test, &script);
    return true;
}

static bool testsuite_describe(Discovery *discovery, Test *test, Error *error) {
    Arena *arena = discovery->context->arena;
    const char *build = discovery->configured.build;
    if (!compile_test_describe(arena, discovery->root, build, &discovery->staging, test))
        return testsuite_describe_program(discovery, test, error);
    Error reason;
    if (!local_config_read(arena, build, test->name, &(LocalConfig){0}, &reason))
        tests_set_aside(arena, test, TEST_UNSUPPORTED, "%s", reason.message);
    tests_require_compilers(arena, test, discovery->toolchain);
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
    bool wants_copy =
        discovery->toolchain->is_cmake_set || strstr(path_join(arena, directory, ""), TORTURE_COPY);
    VECTOR_EACH (file, &files) {
        if (!text_ends_with(*file, TEST_SUFFIX) || (!wants_copy && strstr(*file, TORTURE_COPY)))
            continue;
        const char *name = text_copy_range(arena, *file, strlen(*file) - strlen(TEST_SUFFIX));
        if (tests_selected(discovery->context, name))
            VECTOR_PUSH(arena, names, name);
    }
    return true;
}

static void testsuite_note_ignored(Discovery *discovery) {
    Arena *arena = discovery->context->arena;
    for (size_t i = 0; i < COUNT_OF(IGNORED_VARIABLES); i++) {
        if (!testsuite_variable(discovery, IGNORED_VARIABLES[i]))
            continue;
        VECTOR_PUSH(
            arena, &discovery->notes,
            text_format(arena, "what lit would collect for %s is not collected", IGNORED_VARIABLES[i]));
        progress_notice(&discovery->context->host.progress, "%s", VECTOR_LAST(&discovery->notes));
    }
}

// Without `directories`, it takes those that CMake has chosen.
static bool testsuite_collect(Discovery *discovery, TextList directories, Error *error) {
    Arena *arena = discovery->context->arena;
    const char *build = discovery->configured.build;
    if (!configure_read_variables(arena, &discovery->configured, &discovery->variables, error))
        return false;
    testsuite_note_ignored(discovery);
    const char *chosen = testsuite_variable(discovery, "TEST_SUITE_SUBDIRS");
    if (!directories.count && chosen)
        directories = text_split(arena, chosen, ';');
    TextList names = {0};
    VECTOR_EACH (directory, &directories)
        if (!codemodel_is_harness(*directory) && !testsuite_list(discovery, *directory, &names, error))
            return false;
    Table homes = {0};
    VECTOR_EACH (name, &names)
        table_put(arena, &homes, path_directory(arena, *name), name);
    if (!codemodel_read(arena, discovery->root, build, &homes, &discovery->programs, error) ||
        !staging_read_commands(arena, build, &discovery->staging, error))
        return false;
    VECTOR_EACH (name, &names) {
        Test test = {.name = *name};
        if (!testsuite_describe(discovery, &test, error))
            return false;
        text_list_append(arena, &test.notes, &discovery->notes);
        collector_add(discovery->collector, &test);
    }
    return true;
}

static bool testsuite_configure_and_collect(Collector *collector, const SuiteSource *source,
                                            const SuiteToolchain *toolchain, Error *error) {
    SuiteContext *context = &collector->context;
    Arena *arena = context->arena;
    TextList directories, tops = {0};
    const char *const *defaults = toolchain->is_cmake_set ? (const char *const[]){NULL} : DEFAULT_DIRECTORIES;
    if (!tests_directories(context, source->root, defaults, &directories, error))
        return false;
    // A directory inherits settings from its parents, so it can only be configured from the top.
    VECTOR_EACH (directory, &directories) {
        const char *top = text_copy_range(arena, *directory, strcspn(*directory, "/"));
        if (!*top)
            return error_set(error, "--dir: name a directory of llvm-testsuite, such as SingleSource");
        if (!text_list_contains(&tops, top))
            VECTOR_PUSH(arena, &tops, top);
    }
    Discovery discovery = {collector, context, toolchain, source->root,
                           .always_compares_numbers = release_always_compares_numbers(arena, source->root)};
    if (!configure_suite(context, source->root, toolchain, &tops, &discovery.configured, error))
        return false;
    bool done = testsuite_collect(&discovery, directories, error);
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
    .summary = "a checkout of llvm-test-suite, as its CMake files describe it",
    .timeout_seconds = 600,
    .takes_cmake_options = true,
    .records_sizes = true,
    .open = testsuite_open,
    .discover = testsuite_discover,
    .verify = verify_outcome,
    .criteria = verify_criteria,
    .report = benchmarks_report,
};
