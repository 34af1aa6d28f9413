// `tcrun show`: the runs, one run, or one test.
#include "results/hosted.h"
#include "results/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/lookup.h"
#include "runner/cli/rerun.h"
#include "runner/judge/sinks/causes.h"
#include "runner/judge/sinks/grid.h"
#include "runner/judge/sinks/summary.h"
#include "support/visible.h"

#include <limits.h>
#include <string.h>

enum { SHOW_RUN_LIMIT = 20, SHOW_LISTED_PER_CAUSE = 5 };

typedef struct Show {
    Context *context;
    const Settings *settings;
    Console *console;
    Store *store;
    RunRecord run;
    StepRecordList steps;
    const StepRecord *step; // being visited
    RemarkList remarks;     // of that step
    const char *name;       // that was asked for
    const char *check_prefix;
    TextList checks; // the names in that step that begin with the prefix
    Causes causes;
    size_t printed;
} Show;

static const char *show_outcome(const RunRecord *run) {
    if (!run->exit_status.known || run->exit_status.value > 2)
        return run->status == RUN_RUNNING || run->imported ? "" : "interrupted";
    static const Severity BY_STATUS[] = {SEVERITY_GOOD, SEVERITY_FAILURE, SEVERITY_ERROR};
    return run->exit_status.value < 0 ? "" : summary_severity_name(BY_STATUS[run->exit_status.value]);
}

static const char *show_marks(Arena *arena, const RunRecord *run) {
    TextList marks = {0};
    if (run->shard_count > 1)
        VECTOR_PUSH(arena, &marks,
                    run->shard ? text_format(arena, "shard %u/%u", run->shard, run->shard_count)
                               : text_format(arena, "%u shards", run->shard_count));
    if (run->imported)
        VECTOR_PUSH(arena, &marks, "imported");
    if (run->pinned)
        VECTOR_PUSH(arena, &marks, "pinned");
    return text_join(arena, &marks, ", ");
}

static void show_print_runs(Show *show, const RunRecordList *runs) {
    Arena *arena = &show->context->arena;
    Grid grid = {.arena = arena};
    grid_add_heading(&grid, "run|started|revision|machine|status|recorded|planned|result|");
    VECTOR_EACH (run, runs) {
        grid_add_row(&grid, run->exit_status.known && run->exit_status.value ? STYLE_BAD : STYLE_PLAIN);
        grid_add_count(&grid, (size_t)run->id);
        grid_add(&grid, run->started);
        grid_add(&grid, run->revision ? run->revision : "-");
        grid_add(&grid, run->machine);
        grid_add(&grid, run_status_name(run->status));
        grid_add_count(&grid, run->recorded);
        grid_add_count(&grid, run->planned);
        grid_add(&grid, show_outcome(run));
        grid_add(&grid, show_marks(arena, run));
    }
    grid_print(&grid, show->console);
}

static bool show_runs(Show *show, Error *error) {
    bool all = show->settings->json || show->settings->verbose;
    RunRecordList runs;
    if (!store_list_runs(show->store, &show->context->arena, all ? INT_MAX : SHOW_RUN_LIMIT, &runs, error))
        return false;
    if (show->settings->json) {
        record_json_print(json_pack("{so}", "runs", record_json_runs(&runs)));
        return true;
    }
    show_print_runs(show, &runs);
    if (!all && runs.count == SHOW_RUN_LIMIT)
        console_print(show->console, STYLE_DIM, "These are the last %d runs; -v shows all.", SHOW_RUN_LIMIT);
    return true;
}

static void show_result_line(void *self, const Result *result) {
    Show *show = self;
    const Cause *cause = causes_find(&show->causes, result);
    const char *triage = remarks_find(&show->remarks, result->test, REMARK_TRIAGE);
    if (!show->settings->verbose && !triage &&
        (verdict_severity(result->verdict, show->run.check_excludes) == SEVERITY_GOOD ||
         (cause && cause->count > SHOW_LISTED_PER_CAUSE)))
        return;
    if (!show->printed++)
        console_print(show->console, STYLE_PLAIN, "%s", "");
    summary_print_result(show->console, show->step, result, show->run.check_excludes);
    if (triage)
        console_print(show->console, STYLE_PLAIN, "  Triage: %s",
                      text_split(&show->context->arena, triage, '\n').items[0]);
}

static bool show_result_lines(Show *show, Error *error) {
    VECTOR_EACH (step, &show->steps) {
        show->step = step;
        ResultQuery query = {show->run.id, step->id, .visit = show_result_line, .self = show};
        if (!store_read_remarks(show->store, &show->context->arena, show->run.id, step->id, &show->remarks,
                                error) ||
            !store_visit_results(show->store, &query, error))
            return false;
    }
    return true;
}

static void show_step_details(Show *show, const StepRecord *step) {
    Arena *arena = &show->context->arena;
    const char *label = show->run.problem
                            ? step->suite
                            : text_format(arena, "%s %s", step->suite, summary_configuration(arena, step));
    const char *problem = step_record_problem(arena, step);
    if (problem)
        console_print_tagged(show->console, STYLE_BAD, label, ": %s", problem);
    if (!show->settings->verbose)
        return;
    console_print_tagged(show->console, STYLE_BOLD, label, ", suite version %s",
                         step->version ? step->version : "unknown");
    summary_print_tools(show->console, &step->tools);
}

static bool show_run(Show *show, Error *error) {
    const RunRecord *run = &show->run;
    console_print(show->console, STYLE_BOLD, "Run %lld, %s, started %s on %s%s%s", (long long)run->id,
                  run_status_name(run->status), run->started, run->machine,
                  run->revision ? ", revision " : "", run->revision ? run->revision : "");
    console_print(show->console, STYLE_DIM, "%s", run->command);
    VECTOR_EACH (step, &show->steps)
        show_step_details(show, step);
    if (!causes_read(&show->causes, show->store, run->id, &show->steps, error) ||
        !show_result_lines(show, error))
        return false;
    causes_print(show->console, &show->causes, show->settings->verbose);
    console_print(show->console, STYLE_PLAIN, "%s", "");
    summary_print_matrix(show->console, run, &show->steps);
    console_print(show->console, STYLE_PLAIN, "%s", "");
    summary_print_verdict(show->console, run, &show->steps);
    return true;
}

static void show_section(Show *show, const char *title, Bytes contents) {
    if (!contents.size)
        return;
    console_print(show->console, STYLE_BOLD, "  %s", title);
    console_print_indented(show->console, "    ", contents);
}

static const char *show_method(Arena *arena, const Result *result, Metric metric) {
    if (result->timings[metric] & TIMING_REUSED)
        return " (reused)";
    if (result->samples[metric].count)
        return text_format(arena, " (best of %zu)", result->samples[metric].count);
    return result->timings[metric] & TIMING_WARM ? " (warm)" : "";
}

static const char *show_measurements(Arena *arena, const Result *result) {
    static const char *const TIMES[] = {[METRIC_COMPILE] = "compile",
                                        [METRIC_TRANSLATE] = "translate",
                                        [METRIC_LINK] = "link",
                                        [METRIC_RUN] = "run"};
    TextList parts = {0};
    for (size_t metric = 0; metric < COUNT_OF(TIMES); metric++)
        if (result->metrics[metric].known)
            VECTOR_PUSH(arena, &parts,
                        text_format(arena, "%s %.1f ms%s", TIMES[metric],
                                    (double)result->metrics[metric].value / 1000,
                                    show_method(arena, result, metric)));
    for (Metric metric = METRIC_TEXT_BYTES; metric < METRIC_COUNT; metric++)
        if (result->metrics[metric].known)
            VECTOR_PUSH(arena, &parts,
                        text_format(arena, "%s%s",
                                    metric_describe(arena, metric, (double)result->metrics[metric].value),
                                    metric == METRIC_TEXT_BYTES    ? " of text"
                                    : metric == METRIC_ITERATION   ? " an iteration"
                                    : metric == METRIC_PEAK_MEMORY ? " to compile"
                                                                   : ""));
    if (result->code_hash.known)
        VECTOR_PUSH(arena, &parts,
                    text_format(arena, "code hash %016llx", (unsigned long long)result->code_hash.value));
    return text_join(arena, &parts, ", ");
}

static const char *show_other_metrics(Arena *arena, const Result *result) {
    json_t *value, *others = result->other_metrics ? json_loads(result->other_metrics, 0, NULL) : NULL;
    const char *key;
    TextList parts = {0};
    json_object_foreach(others, key, value) if (json_is_string(value) || json_is_number(value))
        VECTOR_PUSH(arena, &parts,
                    json_is_string(value) ? text_format(arena, "%s %s", key, json_string_value(value))
                                          : text_format(arena, "%s %.10g", key, json_number_value(value)));
    json_decref(others);
    return text_join(arena, &parts, ", ");
}

static void show_origin(Show *show, const char *origin) {
    Arena *arena = &show->context->arena;
    const char *part = hosted_part(arena, origin),
               *options = remarks_find(&show->remarks, NULL, REMARK_OPTIONS);
    show_section(show, "From:",
                 bytes_of_text(text_equal(part, origin)
                                   ? part
                                   : text_format(arena, "%s, in %s", hosted_file(origin), part)));
    show_section(show, "To run just that test:",
                 bytes_of_text(rerun_command(arena, &show->run, show->step, options, origin)));
}

static void show_result_in_full(void *self, const Result *result) {
    Show *show = self;
    if (show->settings->raw) {
        fwrite(result->log.data, 1, result->log.size, stdout);
        return;
    }
    // A program may have a thousand micro-benchmarks.
    Measure iteration = result->metrics[METRIC_ITERATION];
    if (iteration.known && show->printed && text_starts_with(result->test, show->check_prefix) &&
        !show->settings->verbose) {
        console_print(show->console, STYLE_PLAIN, "  %12s  %s",
                      metric_describe(&show->context->arena, METRIC_ITERATION, (double)iteration.value),
                      result->test + strlen(show->check_prefix));
        return;
    }
    if (show->printed++)
        console_print(show->console, STYLE_PLAIN, "%s", "");
    summary_print_result(show->console, show->step, result, show->run.check_excludes);
    show_section(show, "CPU time and size:", bytes_of_text(show_measurements(&show->context->arena, result)));
    show_section(show, "Other metrics:", bytes_of_text(show_other_metrics(&show->context->arena, result)));
    show_section(show, "Notes:", bytes_of_text(result->notes ? result->notes : ""));
    const char *triage = remarks_find(&show->remarks, result->test, REMARK_TRIAGE);
    show_section(show, "Triage:", bytes_of_text(triage ? triage : ""));
    show_section(show, "Log:", result->log);
    show_section(show, "To reproduce, in an empty directory:", result->commands);
    if (result->origin)
        show_origin(show, result->origin);
    if (show->settings->verbose)
        summary_print_tools(show->console, &show->step->tools);
}

static void show_note_check(void *self, const Result *result) {
    Show *show = self;
    Arena *arena = &show->context->arena;
    if (text_starts_with(result->test, show->check_prefix))
        VECTOR_PUSH(arena, &show->checks, text_copy(arena, result->test));
}

// A check's log and commands may be only its test's, and a test that passed may have a check that failed.
static bool show_test_in_step(Show *show, const char *name, Error *error) {
    Arena *arena = &show->context->arena;
    ResultQuery query = {show->run.id, show->step->id, .visit = show_note_check, .self = show};
    const char *test = store_find_test_of(show->store, arena, query.run_id, show->step, name, error);
    show->check_prefix = text_format(arena, "%s ", name);
    show->checks = (TextList){0};
    if (!test ||
        !store_read_remarks(show->store, arena, query.run_id, query.step_id, &show->remarks, error) ||
        (test == name && step_record_has_checks(show->step) &&
         !store_visit_results(show->store, &query, error)))
        return false;
    TextList names = {0};
    VECTOR_PUSH(arena, &names, name);
    if (test != name)
        VECTOR_PUSH(arena, &names, test);
    text_list_append(arena, &names, &show->checks);
    VECTOR_EACH (each, &names) {
        query = (ResultQuery){query.run_id, query.step_id, *each, true, show_result_in_full, .self = show};
        if (!store_visit_results(show->store, &query, error))
            return false;
    }
    return true;
}

// A file may have hundreds of checks, so each gets one line.
static void show_hosted_check(void *self, const Result *result) {
    Show *show = self;
    if (show->settings->raw || show->settings->verbose || text_equal(result->test, show->name)) {
        show_result_in_full(show, result);
        return;
    }
    show->printed++;
    summary_print_result(show->console, show->step, result, show->run.check_excludes);
}

static bool show_hosted_test_in_step(Show *show, const char *name, Error *error) {
    ResultQuery query = {
        show->run.id,     show->step->id, name, true, show_hosted_check, show, .with_hosted_checks = true,
        .by_origin = true};
    show->name = name;
    return store_read_remarks(show->store, &show->context->arena, query.run_id, query.step_id, &show->remarks,
                              error) &&
           store_visit_results(show->store, &query, error);
}

static bool show_test(Show *show, const char *name, Error *error) {
    VECTOR_EACH (step, &show->steps) {
        show->step = step;
        if (!(hosted_board(step) ? show_hosted_test_in_step : show_test_in_step)(show, name, error))
            return false;
    }
    return true;
}

static bool show_from_store(Show *show, const TextList *operands, Error *error) {
    Arena *arena = &show->context->arena;
    if (!operands->count)
        return show_runs(show, error);
    if (!store_find_run(show->store, arena, operands->items[0], &show->run, error) ||
        !store_read_steps(show->store, arena, show->run.id, &show->steps, error))
        return false;
    const char *test = operands->count == 2 ? lookup_test_or_origin(show->store, arena, show->run.id,
                                                                    &show->steps, operands->items[1], error)
                                            : NULL;
    if (operands->count == 2 && !test)
        return false;
    if (show->settings->json)
        return record_json_print_run(show->store, &show->run, &show->steps, test, error);
    return test ? show_test(show, test, error) : show_run(show, error);
}

static bool cli_show(Context *context, const Settings *settings, const TextList *operands, int *status,
                     Error *error) {
    *status = 0;
    if (operands->count > 2 || (settings->raw && operands->count != 2))
        return error_set(error, "give one run and one test, as in 'tcrun show last pr123.c'");
    Show show = {context, settings, &context->console,
                 .store = store_open(settings->database, STORE_EXISTING, error),
                 .causes = {.arena = &context->arena}};
    bool shown = show.store && show_from_store(&show, operands, error);
    store_close(show.store);
    return shown;
}

const Subcommand SUBCOMMAND_SHOW = {
    .name = "show",
    .use = FOR_SHOW,
    .operands = "[RUN [TEST]] ",
    .summary = "list the runs, or show one run, or one test with its logs and commands",
    .description = "Alone, lists the runs. RUN is a number, or 'last' for the newest run that has ended.\n"
                   "TEST is a name, or any part of one that fits a single test.\n"
                   "For dejagnu it may be a file or an .exp, whose checks are listed; -v adds their logs.\n"
                   "A run's failures are grouped by cause; -v also lists each.",
    .examples = "  tcrun show\n"
                "  tcrun show last\n"
                "  tcrun show 12 20000112-1.c\n"
                "  tcrun show last --json | jq '.results[] | select(.verdict == \"FAIL\") | .test'\n",
    .perform = cli_show,
};
