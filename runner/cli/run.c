// `tcrun run` and `tcrun bot`, which differ only in where the matrix comes from.
#include "results/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/config/nightly.h"
#include "runner/cli/config/replay.h"
#include "runner/cli/recorder.h"
#include "runner/cli/rerun.h"
#include "runner/cli/run_end.h"
#include "runner/plan/test_set.h"
#include "runner/tools/triage/new_failures.h"
#include "support/command.h"

typedef bool MatrixMaker(Context *context, const Settings *settings, Store *store, const SuiteChoice *suites,
                         Plan *plan, Error *error);

static bool cli_make_run_matrix(Context *context, const Settings *settings, Store *store,
                                const SuiteChoice *suites, Plan *plan, Error *error) {
    if (settings->plan.selection.failed)
        return rerun_prepare(context, settings, store, suites, plan, error);
    if (!suites->count)
        return error_set(error, "name a suite, as in 'tcrun run torture'; 'tcrun run --help' lists them");
    VECTOR_EACH (suite, suites)
        if (!axes_add(context, settings, &plan->matrix, *suite, axes_of_settings(settings), error))
            return false;
    return true;
}

static bool cli_make_bot_matrix(Context *context, const Settings *settings, Store *store,
                                const SuiteChoice *suites, Plan *plan, Error *error) {
    if (!nightly_load(context, settings, &plan->matrix, error))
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
    return !settings->plan.selection.failed || rerun_find_failures(context, store, plan, error);
}

static void cli_list_tests(Context *context, const Settings *settings, const Plan *plan) {
    json_t *tests = json_array();
    Table listed = {0};
    VECTOR_EACH (suite, &plan->suites) {
        TextList names = test_set_test_names(&context->arena, *suite);
        VECTOR_EACH (name, &names) {
            if (table_get(&listed, *name) == (*suite)->settings)
                continue;
            table_put(&context->arena, &listed, *name, (void *)(*suite)->settings);
            if (settings->json)
                json_array_append_new(tests, json_pack("{ss so}", "suite", (*suite)->settings->suite->name,
                                                       "test", record_json_text(*name)));
            else
                console_print_tagged(&context->console, STYLE_PLAIN, "", "%s", *name);
        }
    }
    if (settings->json)
        record_json_print(json_pack("{sO}", "tests", tests));
    json_decref(tests);
}

// Were a step of git bisect the last run, the next step's --failed would find other tests, or none.
static void cli_leave_history(Recorder *recorder) {
    recorder_close(recorder);
    recorder->path = text_format(&recorder->context->arena, "%s.bisect", recorder->path);
}

static bool cli_run_plan(Recorder *recorder, const Plan *plan, int *status, Error *error) {
    Context *context = recorder->context;
    const Settings *settings = recorder->settings;
    if (settings->bisect)
        cli_leave_history(recorder);
    if (!recorder_open(recorder, STORE_CREATE, error))
        return false;
    TriageSettings triage = {recorder->path, settings->run.retries, .self = &(Replay){context, settings},
                             replay_read_tools};
    RunRequest request = {
        &settings->run, recorder_describe(recorder), recorder->is_nightly,
        &(NewFailures){context, recorder->store, &triage, settings->triage_budget, settings->triage_budget},
        .examine = recorder->is_nightly && settings->triage_budget ? new_failures_triage : NULL};
    bool is_named = settings->bisect || settings_origin(settings, "db").layer == LAYER_COMMAND_LINE;
    RunEnd end;
    return run_plan(context, plan, recorder->store, &request, &end, error) &&
           run_end_report(context, settings, &end, is_named ? recorder->path : NULL, status, error);
}

// An existing database is opened before the slow set-up, to fail early.
static bool cli_plan_and_run(Recorder *recorder, Settings *settings, const SuiteChoice *suites,
                             MatrixMaker *make_matrix, Plan *plan, int *status, Error *error) {
    Context *context = recorder->context;
    bool reruns = settings->plan.selection.failed;
    if ((reruns || (!settings->plan.list && file_exists(recorder->path))) &&
        !recorder_open(recorder, reruns ? STORE_EXISTING : STORE_CREATE, error))
        return false;
    if ((reruns && !rerun_repeat_selection(&context->arena, recorder->store, settings, error)) ||
        !make_matrix(context, settings, recorder->store, suites, plan, error) ||
        !recorder_announce(recorder, plan, error) ||
        !selection_read(&context->arena, &settings->plan.selection, &plan->selection, error) ||
        !axes_check(context, settings, &plan->matrix, error) || !plan_make(context, plan, error) ||
        !rerun_check_tools(settings, plan, error))
        return false;
    if (settings->plan.list)
        cli_list_tests(context, settings, plan);
    return settings->plan.list || cli_run_plan(recorder, plan, status, error);
}

static bool cli_run_suites(Recorder *recorder, const TextList *operands, MatrixMaker *make_matrix,
                           int *status, Error *error) {
    // --failed adds to them.
    Settings *settings = settings_copy(&recorder->context->arena, recorder->settings);
    recorder->settings = settings;
    if (settings->plan.selection.failed && !rerun_repeat_config(recorder->context, settings, error))
        return false;
    SuiteChoice suites = {0};
    VECTOR_EACH (operand, operands)
        if (!suite_choice_add(recorder->context, *operand, &suites, error))
            return false;
    Plan plan = {.settings = &settings->plan};
    bool started = cli_start_work(recorder->context, recorder->settings, error);
    if (!started)
        recorder_announce(recorder, NULL, &(Error){""});
    bool done = started && cli_plan_and_run(recorder, settings, &suites, make_matrix, &plan, status, error);
    if (!done)
        recorder_note_failure(recorder, error);
    plan_release(&plan);
    recorder_close(recorder);
    return done;
}

static bool cli_run(Context *context, const Settings *settings, const TextList *operands, int *status,
                    Error *error) {
    return cli_run_suites(&(Recorder){context, settings, .path = settings->database}, operands,
                          cli_make_run_matrix, status, error);
}

static bool cli_bot(Context *context, const Settings *settings, const TextList *operands, int *status,
                    Error *error) {
    return cli_run_suites(&(Recorder){context, settings, settings->database, .is_nightly = true}, operands,
                          cli_make_bot_matrix, status, error);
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
                "  tcrun run torture --cc gcc-12 --cc /opt/gcc-16/bin/gcc\n"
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
