// Reads the last run's failures back into a plan.
#include "runner/cli/rerun.h"

typedef struct RerunSearch {
    Arena *arena;
    bool check_excludes;
    TextList *names;
    Table seen;
    bool found;
} RerunSearch;

static void rerun_visit(void *self, const Result *result) {
    RerunSearch *search = self;
    if (verdict_severity(result->verdict, search->check_excludes) < SEVERITY_FAILURE)
        return;
    search->found = true;
    if (table_get(&search->seen, result->test))
        return;
    char *name = text_copy(search->arena, result->test);
    table_put(search->arena, &search->seen, name, name);
    VECTOR_PUSH(search->arena, search->names, name);
}

static RerunSearch rerun_begin_search(Arena *arena, Plan *plan, const char *suite, bool check_excludes) {
    RerunSearch search = {arena, check_excludes, .names = table_get(&plan->failed, suite)};
    if (!search.names) {
        search.names = ARENA_NEW(arena, TextList);
        table_put(arena, &plan->failed, suite, search.names);
    }
    VECTOR_EACH (name, search.names)
        table_put(arena, &search.seen, *name, search.names);
    return search;
}

bool rerun_find_failures(Context *context, Store *store, Plan *plan, Error *error) {
    Arena *arena = &context->arena;
    RunRecord run;
    StepRecordList steps;
    if (!store_find_last_started_run(store, arena, &run, error) ||
        !store_read_steps(store, arena, run.id, &steps, error))
        return error_set(error, "--failed: %s", error->message);

    VECTOR_EACH (step, &steps) {
        RerunSearch search = rerun_begin_search(arena, plan, step->suite, run.check_excludes);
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
