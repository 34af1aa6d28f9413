// `tcrun build`: one program, built as a test is, but not run.
#include "runner/cli/commands.h"
#include "runner/cli/config/axes.h"
#include "runner/judge/sinks/grid.h"
#include "runner/toolchain/toolchain.h"
#include "runner/tools/experiment.h"
#include "runner/tools/hybrid/choice.h"
#include "runner/tools/variant.h"
#include "suites/common/tests.h"
#include "support/command.h"
#include "support/refusal.h"

#include <sys/stat.h>

typedef struct Build {
    Context *context;
    const Settings *settings;
    Experiments experiments;
    Test test;
    const Configuration *configuration;
    Choice choice;
    int *status;
    Error *error;
} Build;

static bool build_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static TextList build_compiler_flags(Arena *arena, const Settings *settings) {
    TextList flags = {0};
    VECTOR_EACH (macro, &settings->macros)
        VECTOR_PUSH(arena, &flags, text_format(arena, "-D%s", *macro));
    VECTOR_EACH (directory, &settings->header_directories)
        VECTOR_PUSH(arena, &flags, text_format(arena, "-I%s", path_absolute(arena, *directory)));
    if (settings->shared || settings->pie)
        VECTOR_PUSH(arena, &flags, settings->shared ? "-fPIC" : "-fPIE");
    return flags;
}

static TextList build_link_flags(Arena *arena, const Settings *settings) {
    TextList flags = {0};
    if (settings->shared || settings->pie)
        VECTOR_PUSH(arena, &flags, settings->shared ? "-shared" : "-pie");
    VECTOR_EACH (library, &settings->libraries)
        VECTOR_PUSH(arena, &flags, text_format(arena, "-l%s", *library));
    VECTOR_PUSH(arena, &flags, "-lm");
    return flags;
}

// With the relocation model that the options ask for. An old llc takes only one.
static const Configuration *build_relocate(Build *build, const Configuration *configuration) {
    Arena *arena = &build->context->arena;
    if (!configuration->back || !(build->settings->shared || build->settings->pie))
        return configuration;
    Configuration *copy = arena_copy(arena, configuration, sizeof *copy);
    copy->back_end = (TextList){0};
    VECTOR_EACH (word, &configuration->back_end)
        if (!text_starts_with(*word, "-relocation-model="))
            VECTOR_PUSH(arena, &copy->back_end, *word);
    return variant_with_flag(arena, copy, "-relocation-model=pic");
}

static bool build_add_source(Build *build, const char *path) {
    Arena *arena = &build->context->arena;
    TestSource source = {.path = path_absolute(arena, path)};
    if (!file_exists(path))
        return error_set_system(build->error, "cannot read %s", path);
    if (!tests_language_of(path, &source.language))
        return error_set(build->error,
                         "%s is not a C or C++ source; pass objects and libraries with --ldflags", path);
    if (!build->configuration->drivers[source.language].count)
        return error_set(build->error, "%s needs a C++ compiler; name one with --cxx", path);
    if (build_same_file(path, build->settings->output))
        return error_set(build->error, "-o would overwrite the source %s", path);
    source.flags = build_compiler_flags(arena, build->settings);
    VECTOR_PUSH(arena, &build->test.sources, source);
    return true;
}

static bool build_deliver(Build *build, const char *from) {
    const char *to = build->settings->output;
    Bytes program;
    struct stat written;
    mode_t mask = umask(0);
    umask(mask);
    if (!file_read(&build->context->arena, from, SIZE_MAX, &program, build->error) ||
        !file_write(to, program.data, program.size, build->error))
        return false;
    return (stat(to, &written) == 0 && (!S_ISREG(written.st_mode) || chmod(to, 0777 & ~mask) == 0)) ||
           error_set_system(build->error, "cannot make %s executable", to);
}

// Tells the user how it went. False, with the exit status set, if the build can go no further.
static bool build_try(Build *build, Experiment experiment, TestGoal goal, Outcome *outcome) {
    Context *context = build->context;
    *outcome = experiment_try_until(&build->experiments, experiment, goal);
    const Result *result = &outcome->result;
    if (build->experiments.halt)
        return false;
    if (build->settings->verbose)
        console_print_indented(&context->console, "", result->commands);
    Console diagnostics = {.stream = stderr};
    if (!outcome_passed(outcome) || !build->settings->quiet)
        console_print_indented(&diagnostics, "", result->log);
    console_release(&diagnostics);
    if (outcome_passed(outcome))
        return true;
    *build->status =
        severity_exit_status(MAXIMUM(verdict_severity(result->verdict, false), SEVERITY_FAILURE));
    console_error(&context->console, result->phase ? text_format(&context->arena, "%s: %s",
                                                                 phase_name(result->phase), result->reason)
                                                   : result->reason);
    return false;
}

static void build_list_symbols(Build *build, const Hybrid *hybrid, const TextList *listing,
                               const bool *chosen, const Outcome sides[SIDE_COUNT]) {
    Grid grid = {.arena = &build->context->arena};
    Table makers = {0};
    VECTOR_EACH (shared, &hybrid->shared)
        if (shared->name)
            table_put(grid.arena, &makers, shared->name,
                      (void *)sides[hybrid_side_of(hybrid, chosen, shared->piece)]
                          .experiment.configuration->back->name);
    grid_add_heading(&grid, "position|from|symbol");
    for (size_t i = 0; i < listing->count; i++) {
        const char *maker = table_get(&makers, listing->items[i]);
        grid_add_row(&grid, STYLE_PLAIN);
        grid_add_number(&grid, i);
        grid_add(&grid, maker ? maker : "-");
        grid_add(&grid, listing->items[i]);
    }
    grid_print(&grid, &build->context->console);
}

static bool build_splice(Build *build, const Outcome sides[SIDE_COUNT], Experiment *experiment) {
    Context *context = build->context;
    Hybrid hybrid;
    if (!experiment_pair(&build->experiments, &sides[SIDE_TRUSTED], &sides[SIDE_SUSPECT], &hybrid,
                         build->error))
        return false;
    TextList listing = choice_listing(&context->arena, &hybrid.sides[SIDE_SUSPECT].object);
    const bool *chosen = choice_apply(&context->arena, &build->choice, &hybrid, &listing);
    VECTOR_EACH (pattern, &build->choice.patterns)
        if (!pattern->matched)
            console_warning(&context->console,
                            "--%s '%s' matches nothing that the program defines; -v lists the symbols",
                            pattern->excludes ? "exclude" : "include", pattern->text);
    if (build->settings->verbose)
        build_list_symbols(build, &hybrid, &listing, chosen, sides);
    bool spliced = experiment_splice(&build->experiments, &sides[SIDE_SUSPECT], &hybrid, chosen,
                                     experiment_directory(&build->experiments), experiment, build->error);
    experiment->test = &build->test;
    return spliced;
}

// These two return false only for an error that has yet to be printed.
static bool build_link(Build *build, Experiment experiment) {
    Outcome outcome;
    return !build_try(build, experiment, TEST_GOAL_LINK, &outcome) || build_deliver(build, outcome.program);
}

// The translator may refuse functions that the hybrid does not take from it.
static const Configuration *build_leave_out_refused(Build *build, const Configuration *configuration) {
    Arena *arena = &build->context->arena;
    for (;;) {
        Outcome outcome = experiment_try_until(&build->experiments,
                                               (Experiment){&build->test, .configuration = configuration},
                                               TEST_GOAL_COMPILE);
        const char *name = build->experiments.halt || outcome.result.phase != PHASE_TRANSLATE
                               ? NULL
                               : refusal_function(arena, outcome.result.log);
        if (!name || !choice_rules_out(&build->choice, name))
            return configuration;
        const char *flag = text_format(arena, "-leave-out=%s", name);
        if (text_list_contains(&configuration->back->flags, flag))
            return configuration;
        configuration = variant_with_flag(arena, configuration, flag);
    }
}

static bool build_hybrid(Build *build) {
    Arena *arena = &build->context->arena;
    if (!configuration_uses(build->configuration, OPT_TRANSLATOR))
        return error_set(build->error, "--include and --exclude need an _sz set, such as --opt O2b_sz");
    Variant change = {.back = variant_partners(arena, build->configuration).items[0]};
    const Configuration *partner =
        variant_resolve(build->context, build->configuration, change, false, build->error);
    if (!partner)
        return false;
    Outcome sides[SIDE_COUNT];
    Experiment experiment = {&build->test, .configuration = build_leave_out_refused(
                                               build, variant_split(arena, build->configuration))};
    if (!build_try(build, experiment, TEST_GOAL_COMPILE, &sides[SIDE_SUSPECT]))
        return true;
    experiment = (Experiment){&build->test, variant_split(arena, build_relocate(build, partner)),
                              .supplied = experiment_front_stages(&sides[SIDE_SUSPECT])};
    return !build_try(build, experiment, TEST_GOAL_COMPILE, &sides[SIDE_TRUSTED]) ||
           (build_splice(build, sides, &experiment) && build_link(build, experiment));
}

static Configuration *build_configuration(Context *context, const Settings *settings, Error *error) {
    Matrix matrix = {0};
    if (!axes_add(context, settings, &matrix, NULL, axes_of_settings(settings), error) ||
        !axes_check(context, settings, &matrix, error))
        return NULL;
    if (matrix.configurations.count > 1) {
        error_set(error, "the options give %zu configurations; 'tcrun build' takes one",
                  matrix.configurations.count);
        return NULL;
    }
    Configuration *configuration = matrix.configurations.items[0];
    return cli_start_work(context, settings, error) && toolchain_resolve(context, configuration, false, error)
               ? configuration
               : NULL;
}

static bool build_program(Build *build, const TextList *paths) {
    Arena *arena = &build->context->arena;
    if (!choice_add(arena, &build->choice, &build->settings->included_symbols, false, build->error) ||
        !choice_add(arena, &build->choice, &build->settings->excluded_symbols, true, build->error))
        return false;
    build->configuration = build_configuration(build->context, build->settings, build->error);
    if (!build->configuration)
        return false;
    build->configuration = build_relocate(build, build->configuration);
    VECTOR_EACH (path, paths)
        if (!build_add_source(build, *path))
            return false;
    build->test.link_flags = build_link_flags(arena, build->settings);
    bool done = build->choice.patterns.count
                    ? build_hybrid(build)
                    : build_link(build, (Experiment){&build->test, .configuration = build->configuration});
    return done && (!build->experiments.halt || error_set(build->error, "%s", build->experiments.halt));
}

static bool cli_build(Context *context, const Settings *settings, const TextList *operands, int *status,
                      Error *error) {
    if (!operands->count || !settings->output)
        return error_set(error, "name the sources and the output, as in 'tcrun build main.c -o main'");
    if (settings->pie && settings->shared)
        return error_set(error, "--pie makes a program and --shared a library; give one of them");
    Build build = {context,
                   settings,
                   {context, .keeps_programs = true},
                   {.name = settings->output, .goal = TEST_GOAL_LINK},
                   .status = status,
                   .error = error};
    bool done = build_program(&build, operands);
    choice_release(&build.choice);
    return done;
}

const Subcommand SUBCOMMAND_BUILD = {
    .name = "build",
    .use = FOR_BUILD,
    .operands = "FILE... -o EXE ",
    .summary = "build one program through one configuration",
    .description =
        "Builds C and C++ sources into one executable or library, exactly as a test would be built.\n"
        "With --include or --exclude, some symbols come from the translator and the rest from llc.\n"
        "Exits with 1 if a tool refuses the program. Paths inside --cflags must be absolute.",
    .examples = "  tcrun build hello.c -o hello --arch x86-32 --opt O3f,O2b_sz\n"
                "  tcrun build main.c util.c -o main --arch arm -DNDEBUG -Iinclude -lpthread --pie\n"
                "  tcrun build main.c util.c -o main --opt O2b_sz --include 'parse_.*' --exclude 0:10\n",
    .perform = cli_build,
};
