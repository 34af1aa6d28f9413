// Reads a run's failures back into a plan.
#include "runner/cli/rerun.h"

#include "results/compare/compare.h"
#include "results/hosted.h"
#include "runner/cli/config/replay.h"
#include "support/command.h"

#include <string.h>

static const char PLACE[] = "--failed: the run";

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
static void rerun_settle_harness(Arena *arena, const char *suite_name, HarnessSettings *harness) {
    const Suite *suite = suite_find(suite_name);
    HarnessSettings given = {.parts = harness->parts, .flags = harness->flags}, settled = {0};
    if (suite && suite->settle_harness && suite->settle_harness(arena, &given, &settled, &(Error){""}))
        harness->parts = settled.parts, harness->flags = settled.flags;
}

// A section of the nightly may have had others than its run.
static TextList rerun_read_harness_flags(Arena *arena, const RunRecord *run, const StepRecord *step,
                                         const char *options) {
    static const char OWN[] = "runtest-flags=";
    HarnessSettings harness = {0};
    TextList flags = run_record_selected(arena, run, "--runtest-flags"), words = {0};
    command_split(arena, options ? options : "", &words, &(Error){""});
    VECTOR_EACH (word, &words)
        if (text_starts_with(*word, OWN))
            flags = text_list_of(arena, *word + strlen(OWN));
    VECTOR_EACH (text, &flags)
        command_split(arena, *text, &harness.flags, &(Error){""});
    rerun_settle_harness(arena, step->suite, &harness);
    return harness.flags;
}

static void rerun_add_options(Arena *arena, const char *options, TextList *command) {
    TextList words = {0};
    command_split(arena, options ? options : "", &words, &(Error){""});
    VECTOR_EACH (word, &words) {
        const Option *option = option_find(text_copy_range(arena, *word, strcspn(*word, "=")));
        if (!option || text_equal(*word, "config=/dev/null") || text_equal(option->heading, "Selection"))
            continue;
        if (option->type != OPTION_FLAG || text_ends_with(*word, "=yes"))
            VECTOR_PUSH(arena, command,
                        text_format(arena, "--%s", option->type == OPTION_FLAG ? option->name : *word));
    }
}

const char *rerun_command(Arena *arena, const RunRecord *run, const StepRecord *step, const char *options,
                          const char *origin) {
    TextList command = {0}, flags = rerun_read_harness_flags(arena, run, step, options);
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

// Bare, it passes over the runs that died in their set-up.
static bool rerun_read_run(Arena *arena, Store *store, const char *name, CompareSide *side, Error *error) {
    bool found = text_equal(name, "last")
                     ? store_find_last_started_run(store, arena, &side->run, error) &&
                           store_read_steps(store, arena, side->run.id, &side->steps, error)
                     : compare_read_side(store, arena, name, side, error);
    return found || error_set(error, "--failed: %s", error->message);
}

// A run that cannot be read is reported later, with the rest of the set-up.
bool rerun_repeat_config(Context *context, Settings *settings, Error *error) {
    Arena *arena = &context->arena;
    Error ignored;
    CompareSide side;
    RemarkList remarks = {0};
    Store *store = store_open(settings->database, STORE_EXISTING, &ignored);
    if (store && rerun_read_run(arena, store, settings->plan.selection.failed, &side, &ignored) &&
        side.steps.count)
        store_read_remarks(store, arena, side.run.id, side.steps.items[0].id, &remarks, &ignored);
    store_close(store);
    return replay_config(context, settings, remarks_find(&remarks, NULL, REMARK_OPTIONS), error);
}

// The configuration may still hold what the run could not record.
static bool rerun_repeat_value(Arena *arena, Settings *settings, const Option *option, const char *value,
                               Error *error) {
    if (option_is_split(option) && strstr(value, SECRET_MASK))
        return settings_origin(settings, option->name).layer != LAYER_DEFAULT ||
               replay_ask_for_secret(option, error);
    return settings_assign(arena, settings, option, value, (SettingOrigin){LAYER_STEP, PLACE, ""}, error);
}

bool rerun_repeat_selection(Arena *arena, Store *store, Settings *settings, Error *error) {
    static const char *const OPTIONS[] = {"--dir", "--exp", "--runtest-flags", "--filter", "--filter-out"};
    CompareSide side;
    if (!rerun_read_run(arena, store, settings->plan.selection.failed, &side, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        const Option *option = option_find(OPTIONS[i] + strlen("--"));
        TextList values = run_record_selected(arena, &side.run, OPTIONS[i]);
        if (settings_origin(settings, option->name).layer == LAYER_COMMAND_LINE)
            continue;
        VECTOR_EACH (value, &values)
            if (!rerun_repeat_value(arena, settings, option, *value, error))
                return false;
    }
    if (settings_origin(settings, "check-excludes").layer != LAYER_COMMAND_LINE)
        settings->run.check_excludes |= side.run.check_excludes;
    return true;
}

bool rerun_find_failures(Context *context, Store *store, Plan *plan, Error *error) {
    Arena *arena = &context->arena;
    CompareSide side;
    if (!rerun_read_run(arena, store, plan->settings->selection.failed, &side, error))
        return false;
    RunRecord run = side.run;
    StepRecordList steps = side.steps;
    plan->failed_run_id = run.id;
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

// NULL on failure.
static const Settings *rerun_step_settings(Context *context, const Settings *given, Store *store,
                                           int64_t run_id, const StepRecord *step, Error *error) {
    RemarkList remarks;
    if (!store_read_remarks(store, &context->arena, run_id, step->id, &remarks, error))
        return NULL;
    Settings *settings =
        replay_step(context, given, remarks_find(&remarks, NULL, REMARK_OPTIONS), step, error);
    if (settings && settings_origin(given, "runtest-flags").layer != LAYER_COMMAND_LINE)
        rerun_settle_harness(&context->arena, step->suite, &settings->plan.selection.harness);
    return settings;
}

static bool rerun_add_step(Context *context, const Settings *settings, Store *store, const StepRecord *step,
                           const SuiteChoice *suites, Plan *plan, Error *error) {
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
    if (!chosen)
        return true;
    const Settings *own = rerun_step_settings(context, settings, store, plan->failed_run_id, step, error);
    return own && axes_add(context, own, &plan->matrix, suite, axes, error);
}

bool rerun_prepare(Context *context, const Settings *settings, Store *store, const SuiteChoice *suites,
                   Plan *plan, Error *error) {
    if (!rerun_find_failures(context, store, plan, error))
        return false;
    VECTOR_EACH (step, &plan->failed_steps)
        if (!rerun_add_step(context, settings, store, step, suites, plan, error))
            return false;
    return plan->matrix.cells.count ||
           error_set(error, "nothing to run: the run's failures are all in other suites");
}

static bool rerun_has_tool(const ToolRecordList *tools, const ToolRecord *wanted) {
    VECTOR_EACH (tool, tools)
        if (text_equal(tool->role, wanted->role) && text_equal(tool->command, wanted->command))
            return true;
    return false;
}

static const ToolRecord *rerun_missing_tool(const StepRecord *step, const Configuration *configuration) {
    VECTOR_EACH (tool, &step->tools)
        if (!rerun_has_tool(&configuration->tools, tool))
            return tool;
    return NULL;
}

// One of the configurations that are like it must have all its tools.
static bool rerun_check_step(const Plan *plan, const StepRecord *step, Error *error) {
    const ToolRecord *missing = NULL;
    VECTOR_EACH (configuration, &plan->matrix.configurations) {
        StepRecord now = configuration_as_step(*configuration);
        now.suite = step->suite;
        if (step_record_alike(step, &now) && !(missing = rerun_missing_tool(step, *configuration)))
            return true;
    }
    return !missing ||
           error_set(
               error,
               "--failed: run %lld used the %s '%s', and this one would not; repeat the options that chose it, which 'tcrun show %lld' prints",
               (long long)plan->failed_run_id, missing->role, missing->command,
               (long long)plan->failed_run_id);
}

bool rerun_check_tools(const Settings *settings, const Plan *plan, Error *error) {
    if (settings_choose_tools(settings))
        return true;
    VECTOR_EACH (step, &plan->failed_steps)
        if (!rerun_check_step(plan, step, error))
            return false;
    return true;
}
