// Reads the last run's failures back into a plan.
#include "runner/cli/rerun.h"

#include "results/hosted.h"
#include "support/command.h"

#include <string.h>

// Adds to one of the plan's lists, each name once.
typedef struct RerunList {
    TextList *names;
    Table seen;
} RerunList;

typedef struct RerunSearch {
    Arena *arena;
    bool check_excludes;
    RerunList tests, origins, all_origins;
    bool found;
} RerunSearch;

static RerunList rerun_open_list(Arena *arena, Table *lists, const char *key) {
    RerunList list = {.names = table_get(lists, key)};
    if (!list.names) {
        list.names = ARENA_NEW(arena, TextList);
        table_put(arena, lists, key, list.names);
    }
    VECTOR_EACH (name, list.names)
        table_put(arena, &list.seen, *name, list.names);
    return list;
}

static void rerun_note(Arena *arena, RerunList *list, const char *name) {
    if (table_get(&list->seen, name))
        return;
    VECTOR_PUSH(arena, list->names, text_copy(arena, name));
    table_put(arena, &list->seen, VECTOR_LAST(list->names), list->names);
}

static void rerun_visit(void *self, const Result *result) {
    RerunSearch *search = self;
    if (verdict_severity(result->verdict, search->check_excludes) < SEVERITY_FAILURE)
        return;
    search->found = true;
    if (result->origin) {
        rerun_note(search->arena, &search->origins, result->origin);
        rerun_note(search->arena, &search->all_origins, result->origin);
    } else {
        rerun_note(search->arena, &search->tests, result->test);
    }
}

// Without the tools and boards, which the steps tell.
static HarnessSettings rerun_read_harness(Arena *arena, const RunRecord *run, const StepRecord *step) {
    const Suite *suite = suite_find(step->suite);
    HarnessSettings given = {.parts = run_record_selected(arena, run, "--exp")}, settled = {0};
    TextList flags = run_record_selected(arena, run, "--runtest-flags");
    VECTOR_EACH (words, &flags)
        command_split(arena, *words, &given.flags, &(Error){""});
    if (suite && suite->settle_harness)
        suite->settle_harness(arena, &given, &settled, &(Error){""});
    return (HarnessSettings){.parts = settled.parts, .flags = settled.flags};
}

static void rerun_add_options(Arena *arena, const char *options, TextList *command) {
    TextList words = {0};
    command_split(arena, options ? options : "", &words, &(Error){""});
    VECTOR_EACH (word, &words) {
        const Option *option = option_find(text_copy_range(arena, *word, strcspn(*word, "=")));
        if (!option || text_equal(*word, "config=/dev/null") || text_equal(option->name, "dir"))
            continue;
        if (option->type != OPTION_FLAG || text_ends_with(*word, "=yes"))
            VECTOR_PUSH(arena, command,
                        text_format(arena, "--%s", option->type == OPTION_FLAG ? option->name : *word));
    }
}

const char *rerun_command(Arena *arena, const RunRecord *run, const StepRecord *step, const char *options,
                          const char *origin) {
    TextList command = {0}, flags = rerun_read_harness(arena, run, step).flags;
    text_list_add(arena, &command, "tcrun", "run",
                  step->source ? text_format(arena, "%s=%s", step->suite, step->source) : step->suite,
                  "--arch", step->arch, "--tool", hosted_tool(arena, step), "--target-board",
                  hosted_board(step), "--exp", origin, NULL);
    if (!text_equal(step->mattr, MATTR_BASE))
        text_list_add(arena, &command, "--mattr", step->mattr, NULL);
    if (flags.count)
        VECTOR_PUSH(arena, &command, text_format(arena, "--runtest-flags=%s", command_quote(arena, &flags)));
    rerun_add_options(arena, options, &command);
    return command_quote(arena, &command);
}

bool rerun_repeat_harness(Arena *arena, Store *store, Settings *settings, Error *error) {
    HarnessSettings *harness = &settings->plan.selection.harness;
    RunRecord run;
    StepRecordList steps;
    if (!store_find_last_started_run(store, arena, &run, error) ||
        !store_read_steps(store, arena, run.id, &steps, error))
        return error_set(error, "--failed: %s", error->message);
    VECTOR_EACH (step, &steps) {
        if (!hosted_board(step))
            continue;
        HarnessSettings last = rerun_read_harness(arena, &run, step);
        if (settings_origin(settings, "exp").layer != LAYER_COMMAND_LINE)
            harness->parts = last.parts;
        if (settings_origin(settings, "runtest-flags").layer != LAYER_COMMAND_LINE)
            harness->flags = last.flags;
    }
    return true;
}

bool rerun_find_failures(Context *context, Store *store, Plan *plan, Error *error) {
    Arena *arena = &context->arena;
    RunRecord run;
    StepRecordList steps;
    if (!store_find_last_started_run(store, arena, &run, error) ||
        !store_read_steps(store, arena, run.id, &steps, error))
        return error_set(error, "--failed: %s", error->message);

    VECTOR_EACH (step, &steps) {
        RerunSearch search = {arena, run.check_excludes, rerun_open_list(arena, &plan->failed, step->suite),
                              rerun_open_list(arena, &plan->failed_origins, step->optset),
                              .all_origins = rerun_open_list(arena, &plan->failed_origins, "")};
        ResultQuery query = {run.id, step->id, .visit = rerun_visit, .self = &search};
        if (!store_visit_results(store, &query, error))
            return false;
        if (search.found)
            VECTOR_PUSH(arena, &plan->failed_steps, *step);
    }
    return plan->failed_steps.count ||
           error_set(error, "nothing to run: --failed found no failed test in run %lld", (long long)run.id);
}

static bool rerun_add_step(Context *context, const Settings *settings, const StepRecord *step,
                           const SuiteChoice *suites, Plan *plan, Error *error) {
    static const char PLACE[] = "--failed: the last run";
    Arena *arena = &context->arena;
    SuiteSettings *suite = catalog_suite(arena, &context->catalog, step->suite, PLACE, error);
    if (!suite)
        return false;
    bool chosen = !suites->count;
    VECTOR_EACH (given, suites)
        chosen |= *given == suite;
    if (!suites->count || !suite->source)
        suite->source = step->source;
    Axes axes = axes_of_step(arena, step, PLACE), given = axes_of_settings(settings);
    if (settings_origin(settings, "arch").layer == LAYER_COMMAND_LINE)
        axes.archs = given.archs;
    if (settings_origin(settings, "opt").layer == LAYER_COMMAND_LINE)
        axes.opts = given.opts;
    return !chosen || axes_add(context, settings, &plan->matrix, suite, axes, error);
}

bool rerun_prepare(Context *context, const Settings *settings, Store *store, const SuiteChoice *suites,
                   Plan *plan, Error *error) {
    if (!rerun_find_failures(context, store, plan, error))
        return false;
    VECTOR_EACH (step, &plan->failed_steps)
        if (!rerun_add_step(context, settings, step, suites, plan, error))
            return false;
    return plan->matrix.cells.count ||
           error_set(error, "nothing to run: the last run's failures are all in other suites");
}

static bool rerun_has_tool(const ToolRecordList *tools, const ToolRecord *wanted) {
    VECTOR_EACH (tool, tools)
        if (text_equal(tool->role, wanted->role) && text_equal(tool->command, wanted->command))
            return true;
    return false;
}

static bool rerun_check_step(const StepRecord *step, const Configuration *configuration, Error *error) {
    StepRecord now = configuration_as_step(configuration);
    now.suite = step->suite;
    if (!step_record_alike(step, &now))
        return true;
    VECTOR_EACH (tool, &step->tools)
        if (!rerun_has_tool(&configuration->tools, tool))
            return error_set(
                error,
                "--failed: the last run used the %s '%s', and this one would not; repeat the options that chose it, which 'tcrun show last' prints",
                tool->role, tool->command);
    return true;
}

bool rerun_check_tools(const Settings *settings, const Plan *plan, Error *error) {
    if (settings_choose_tools(settings))
        return true;
    VECTOR_EACH (step, &plan->failed_steps)
        VECTOR_EACH (configuration, &plan->matrix.configurations)
            if (!rerun_check_step(step, *configuration, error))
                return false;
    return true;
}
