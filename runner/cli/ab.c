// `tcrun ab`: from two strings of options to two plans.
#include "runner/cli/print/ab.h"
#include "runner/cli/arguments.h"
#include "runner/cli/config/secrets.h"
#include "runner/cli/recorder.h"
#include "runner/cli/suite_choice.h"
#include "support/command.h"

#include <stdlib.h>
#include <string.h>

typedef struct CliSide {
    const char *option; // "--a"
    Settings *settings;
    SuiteChoice suites; // its own copies
    Plan plan;
} CliSide;

// The rest say which tests are compared, or how the command works.
static bool cli_ab_may_differ(const Option *option) {
    static const char *const OTHERS[] = {"revision", "known-failures", "runtest-flags"};
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        if (text_equal(option->name, OTHERS[i]))
            return true;
    return text_equal(option->heading, "Matrix") || text_equal(option->heading, "Tools");
}

static bool cli_ab_assign(Context *context, CliSide *side, const Arguments *arguments, Error *error) {
    Arena *arena = &context->arena;
    VECTOR_EACH (argument, &arguments->options) {
        SettingOrigin origin = {LAYER_COMMAND_LINE, text_format(arena, "--%s", argument->option->name), ""};
        if (!cli_ab_may_differ(argument->option))
            return error_set(error, "%s is for both sides; put it outside --a and --b", origin.place);
        if (!settings_assign(arena, side->settings, argument->option, argument->value, origin, error))
            return false;
    }
    secrets_find_in_settings(arena, &context->console.secrets, side->settings);
    return true;
}

static bool cli_ab_names_suite(const TextList *operands, const char *operand) {
    size_t length = strcspn(operand, "=");
    VECTOR_EACH (other, operands)
        if (strcspn(*other, "=") == length && strncmp(*other, operand, length) == 0)
            return true;
    return false;
}

// A side's own source of a suite replaces the common one.
static bool cli_ab_choose_suites(Context *context, CliSide *side, const TextList *common, TextList operands,
                                 Error *error) {
    Arena *arena = &context->arena;
    TextList own = operands;
    VECTOR_EACH (operand, common)
        if (!cli_ab_names_suite(&own, *operand))
            VECTOR_PUSH(arena, &operands, *operand);
    SuiteSettings *shared = context->catalog.suites.items;
    context->catalog.suites.items = arena_copy(arena, shared, context->catalog.suites.count * sizeof *shared);
    bool is_chosen = operands.count || error_set(error, "name a suite; 'tcrun ab --help' lists them");
    VECTOR_EACH (operand, &operands)
        is_chosen = is_chosen && suite_choice_add(context, *operand, &side->suites, error);
    context->catalog.suites.items = shared;
    return is_chosen;
}

static bool cli_ab_blame(const CliSide *side, Error *error) {
    return error_set(error, "%s: %s", side->option, error->message);
}

static bool cli_ab_read_side(Context *context, const Settings *common, const TextList *operands, size_t index,
                             CliSide *side, Error *error) {
    side->settings = settings_copy(&context->arena, common);
    side->settings->side = side->option + strlen("--");
    // They are the configuration file's, and meant for `run`.
    side->settings->run.samples = side->settings->run.max_failures = 0;
    side->settings->run.check_excludes = false;
    side->plan.settings = &side->settings->plan;
    Arguments arguments;
    if (!arguments_parse(&context->arena, &SUBCOMMAND_AB, &common->sides[index], &arguments, error) ||
        !cli_ab_assign(context, side, &arguments, error))
        return cli_ab_blame(side, error);
    return cli_ab_choose_suites(context, side, operands, arguments.operands, error) ||
           (arguments.operands.count && cli_ab_blame(side, error));
}

// A harness chooses its own commands, so the engine itself must keep them from the cache. A compiler
// may be ccache in disguise.
static bool cli_ab_start_work(Context *context, const Settings *settings, const CliSide *side, Error *error) {
    static const char NO_CCACHE[] = "CCACHE_DISABLE";
    EngineSettings engine = settings->engine;
    setenv(NO_CCACHE, "1", true);
    if (!text_list_contains(&engine.kept_variables, NO_CCACHE))
        VECTOR_PUSH(&context->arena, &engine.kept_variables, NO_CCACHE);
    engine.no_warm = true;
    VECTOR_EACH (suite, &side->suites)
        engine.no_cache |= (*suite)->suite->settle_harness || (*suite)->suite->builds_itself;
    return context_start_work(context, &engine, &settings->limits, settings->database, error);
}

static bool cli_ab_make_matrix(Context *context, CliSide *side, Error *error) {
    const Settings *settings = side->settings;
    VECTOR_EACH (suite, &side->suites)
        if (!axes_add(context, settings, &side->plan.matrix, *suite, axes_of_settings(settings), error))
            return cli_ab_blame(side, error);
    return selection_read(&context->arena, &settings->plan.selection, &side->plan.selection, error) &&
           (axes_check(context, settings, &side->plan.matrix, error) || cli_ab_blame(side, error));
}

static bool cli_ab_make_plans(Context *context, CliSide *sides, Error *error) {
    if (!cli_ab_make_matrix(context, &sides[STUDY_A], error) ||
        !cli_ab_make_matrix(context, &sides[STUDY_B], error) ||
        !ab_check_matrices(&sides[STUDY_A].plan.matrix, &sides[STUDY_B].plan.matrix, error))
        return false;
    for (CliSide *side = sides; side < sides + STUDY_SIDES; side++)
        if (!plan_make(context, &side->plan, error))
            return cli_ab_blame(side, error);
    return true;
}

static AbSide cli_ab_describe_side(Context *context, const CliSide *side, const TextList *words) {
    RunRecord record = recorder_describe(&(Recorder){context, .settings = side->settings});
    record.command = context_hide(context, record.command);
    return (AbSide){context_hide(context, command_quote(&context->arena, words)),
                    &side->plan,
                    {&side->settings->run, .record = record}};
}

static bool cli_ab_run(Recorder *recorder, const CliSide *sides, int *status, Error *error) {
    Context *context = recorder->context;
    const Settings *settings = recorder->settings;
    AbRequest request = {.budget_seconds = settings->budget, .uses_cpu_time = settings->cpu_time};
    for (size_t i = 0; i < STUDY_SIDES; i++)
        request.sides[i] = cli_ab_describe_side(context, &sides[i], &settings->sides[i]);
    AbReport report;
    if (!recorder_open(recorder, STORE_CREATE, error) ||
        !ab_run(context, &request, recorder->store, &report, error))
        return false;
    int interruption = engine_interruption(context->engine);
    *status = interruption ? 128 + interruption : severity_exit_status(ab_severity(&report));
    if (interruption)
        console_warning(&context->console, "interrupted by SIG%s; the samples so far are used",
                        sigabbrev_np(interruption));
    ab_print(&context->console, &report,
             settings_origin(settings, "db").layer == LAYER_COMMAND_LINE ? settings->database : NULL);
    if (settings->json)
        ab_print_json(&report);
    if (settings->markdown)
        ab_print_markdown(&context->console, &report);
    return true;
}

static bool cli_ab(Context *context, const Settings *settings, const TextList *operands, int *status,
                   Error *error) {
    if (!settings->sides[STUDY_A].count && !settings->sides[STUDY_B].count)
        return error_set(error, "say how the sides differ, as in --a '--cc gcc-12' --b '--cc build/bin/gcc'");
    if (settings->json && settings->markdown)
        return error_set(error, "--json and --markdown each need standard output to itself; choose one");
    CliSide sides[] = {{.option = "--a"}, {.option = "--b"}};
    Recorder recorder = {context, settings, .path = settings->database};
    bool done = cli_ab_read_side(context, settings, operands, STUDY_A, &sides[STUDY_A], error) &&
                cli_ab_read_side(context, settings, operands, STUDY_B, &sides[STUDY_B], error) &&
                cli_ab_start_work(context, settings, &sides[STUDY_A], error) &&
                cli_ab_make_plans(context, sides, error) && cli_ab_run(&recorder, sides, status, error);
    plan_release(&sides[STUDY_A].plan);
    plan_release(&sides[STUDY_B].plan);
    recorder_close(&recorder);
    return done;
}

const Subcommand SUBCOMMAND_AB = {
    .name = "ab",
    .use = FOR_AB,
    .operands = "SUITE[=SOURCE]... --a OPTIONS --b OPTIONS ",
    .summary = "tell whether one toolchain is faster or smaller than another",
    .description =
        "Runs both sides, and stores each as a run. Then measures the tests that pass on both, in turns,\n"
        "until the intervals are tight or --budget is spent. Options outside --a and --b apply to both.\n"
        "Exits 1 if any verdict differs, and 2 if nothing could be measured.",
    .examples = "  tcrun ab torture --a '--cc old/bin/gcc' --b '--cc new/bin/gcc' --budget 120\n"
                "  tcrun ab llvm-testsuite=DIR --cc gcc --a '--opt O2' --b '--opt O3' --markdown >pr.md\n"
                "  tcrun ab programs=bench --cc clang --b '--cflags -fno-vectorize'\n"
                "  tcrun ab --a lit=old/test --b lit=new/test\n",
    .perform = cli_ab,
};
