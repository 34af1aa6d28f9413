// `tcrun run` and `tcrun bot`, which differ only in where the matrix comes from.
#include "runner/plan/run.h"
#include "runner/cli/commands.h"
#include "runner/cli/config/nightly.h"
#include "runner/cli/config/value.h"
#include "runner/cli/recorder.h"
#include "runner/cli/rerun.h"
#include "runner/judge/sinks/json.h"

#include <string.h>

typedef bool MatrixMaker(Context *context, Store *store, const SuiteChoice *suites, Plan *plan, Error *error);

static bool cli_choose_suite(Context *context, const char *operand, SuiteChoice *suites, Error *error) {
    Arena *arena = &context->arena;
    const char *equals = strchr(operand, '=');
    const char *name = equals ? text_copy_range(arena, operand, (size_t)(equals - operand)) : operand;
    SuiteSettings *suite = config_suite(arena, &context->config, name, "SUITE", error);
    if (!suite)
        return !equals && file_exists(operand)
                   ? error_set(error, "'%s' is a path; say which suite it holds, as in programs=%s", operand,
                               operand)
                   : false;
    VECTOR_EACH (earlier, suites)
        if (*earlier == suite)
            return error_set(error, "the suite %s is named twice; a run takes one source for each", name);
    if (equals && !equals[1])
        return error_set(error, "'%s' lacks its source; write %s=DIR", operand, name);
    if (equals)
        suite->source = value_read_source(arena, equals + 1, "");
    VECTOR_PUSH(arena, suites, suite);
    return true;
}

static bool cli_make_run_matrix(Context *context, Store *store, const SuiteChoice *suites, Plan *plan,
                                Error *error) {
    if (context->settings.failed)
        return rerun_prepare(context, store, suites, plan, error);
    if (!suites->count)
        return error_set(error, "name a suite, as in 'tcrun run torture'; 'tcrun run --help' lists them");
    VECTOR_EACH (suite, suites)
        if (!matrix_add(context, &plan->matrix, *suite, matrix_arch_axis(context), matrix_opt_axis(context),
                        error))
            return false;
    return true;
}

static bool cli_make_bot_matrix(Context *context, Store *store, const SuiteChoice *suites, Plan *plan,
                                Error *error) {
    if (!nightly_load(context, &plan->matrix, error))
        return false;
    VECTOR_EACH (suite, suites) {
        bool used = false;
        VECTOR_EACH (cell, &plan->matrix.cells)
            used |= cell->suite == *suite;
        if (!used)
            return error_set(
                error, "the nightly has no steps for %s here; use 'tcrun run', or add some with --nightly",
                (*suite)->suite->name);
    }
    return !context->settings.failed || rerun_find_failures(context, store, plan, error);
}

static void cli_list_tests(Context *context, const Plan *plan) {
    json_t *tests = json_array();
    VECTOR_EACH (suite, &plan->suites) {
        TextList names = plan_test_names(&context->arena, *suite);
        VECTOR_EACH (name, &names) {
            if (context->settings.json)
                json_array_append_new(tests, json_pack("{ss so}", "suite", (*suite)->settings->suite->name,
                                                       "test", report_json_text(*name)));
            else
                console_print_tagged(&context->console, STYLE_PLAIN, "", "%s", *name);
        }
    }
    if (context->settings.json)
        report_json_print(json_pack("{sO}", "tests", tests));
    json_decref(tests);
}

// Were a step of git bisect the last run, the next step's --failed would find other tests, or none.
static bool cli_leave_history(Context *context, Recorder *recorder, Error *error) {
    const char *path = text_format(&context->arena, "%s.bisect", context->settings.database);
    recorder_close(recorder);
    return settings_assign(&context->arena, &context->settings, option_find("db"), path,
                           (SettingOrigin){LAYER_COMMAND_LINE, "--bisect", ""}, error);
}

// An existing database is opened before the slow set-up, to fail early.
static bool cli_plan_and_run(Context *context, const SuiteChoice *suites, MatrixMaker *make_matrix,
                             Recorder *recorder, Plan *plan, int *status, Error *error) {
    const Settings *settings = &context->settings;
    if ((settings->failed || (!settings->list && file_exists(settings->database))) &&
        !recorder_open(recorder, settings->failed ? STORE_EXISTING : STORE_CREATE, error))
        return false;
    if (!make_matrix(context, recorder->store, suites, plan, error) ||
        !recorder_announce(recorder, plan, error) || !plan_make(context, plan, error) ||
        !rerun_check_tools(context, plan, error))
        return false;
    if (settings->list) {
        cli_list_tests(context, plan);
        return true;
    }
    if (settings->bisect && !cli_leave_history(context, recorder, error))
        return false;
    return recorder_open(recorder, STORE_CREATE, error) &&
           run_plan(context, plan, recorder->store, status, error);
}

static bool cli_run_suites(Recorder *recorder, const TextList *operands, MatrixMaker *make_matrix,
                           int *status, Error *error) {
    Context *context = recorder->context;
    SuiteChoice suites = {0};
    VECTOR_EACH (operand, operands)
        if (!cli_choose_suite(context, *operand, &suites, error))
            return false;
    Plan plan = {0};
    bool started = context_start_work(context, error);
    if (started)
        context_open_cache(context);
    else
        recorder_announce(recorder, NULL, &(Error){""});
    bool done = started && cli_plan_and_run(context, &suites, make_matrix, recorder, &plan, status, error);
    if (!done)
        recorder_note_failure(recorder, error);
    plan_release(&plan);
    recorder_close(recorder);
    return done;
}

static bool cli_run(Context *context, const TextList *operands, int *status, Error *error) {
    context->settings.triage_budget = 0;
    return cli_run_suites(&(Recorder){.context = context}, operands, cli_make_run_matrix, status, error);
}

static bool cli_bot(Context *context, const TextList *operands, int *status, Error *error) {
    return cli_run_suites(&(Recorder){context, .is_nightly = true}, operands, cli_make_bot_matrix, status,
                          error);
}

const Subcommand SUBCOMMAND_RUN = {
    .name = "run",
    .use = FOR_RUN,
    .operands = "SUITE[=SOURCE]... ",
    .summary = "run suites over a matrix of architectures and opt sets",
    .description = "Runs each suite in every combination of --arch and --opt, and records the results.\n"
                   "The default is this machine's architecture at O3f,O2b; with --cc, at O2.",
    .examples = "  tcrun run torture --arch x86-32,arm --opt O0f,O3f,O2b\n"
                "  tcrun run torture llvm-testsuite=DIR --arch x86-32 --opt O3f,O2b,O0b,O2b_sz --annotate\n"
                "  tcrun run torture --cc build/bin/clang --opt O0,O2 -x known-failures.txt -c\n"
                "  tcrun run programs=my-tests --filter '^float/' -v\n"
                "  tcrun run --failed\n"
                "  git bisect run sh -c 'make || exit 125; tcrun run --failed --bisect --cc ./mycc'\n",
    .perform = cli_run,
};

const Subcommand SUBCOMMAND_BOT = {
    .name = "bot",
    .use = FOR_BOT,
    .operands = "[SUITE=SOURCE...] ",
    .summary = "run the nightly matrix, with Buildbot annotations",
    .description =
        "Runs the matrix in nightly.ini, one annotated step for each suite and configuration.\n"
        "A failed step does not stop the later ones. --arch narrows the matrix; --opt replaces its opt sets.\n"
        "New failures are triaged, and what is found is attached to their step.",
    .examples = "  tcrun bot llvm-testsuite=DIR --revision 1234 -c\n"
                "  tcrun bot torture=builtin llvm-testsuite=builtin --arch x86-32\n"
                "  tcrun bot llvm-testsuite=DIR --shard 2/4 --db shard-2.db\n",
    .perform = cli_bot,
};
