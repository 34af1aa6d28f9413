// `tcrun trend`: which part of history the user means.
#include "results/compare/compare.h"
#include "runner/cli/commands.h"
#include "runner/cli/print/trends.h"
#include "runner/plan/selection.h"
#include "support/spelling.h"

typedef struct TrendChoice {
    const char *machine; // NULL for all
    StepRecordList steps;
    Selection selection;
    size_t series_count, printed;
    size_t reused_count; // of the series whose newest run time came from the cache
    bool json;
} TrendChoice;

static bool cli_trend_wants_track(void *self, const Track *track) {
    const TrendChoice *choice = self;
    if (choice->machine && !text_equal(choice->machine, track->machine))
        return false;
    VECTOR_EACH (step, &choice->steps)
        if (step->id == track->step.id)
            return true;
    return false;
}

static bool cli_trend_wants_test(void *self, const char *test) {
    return selection_keeps(&((TrendChoice *)self)->selection, test);
}

static void cli_trend_visit(void *self, const TestTrend *test) {
    TrendChoice *choice = self;
    choice->series_count++;
    choice->reused_count += test->is_reused;
    if (choice->json)
        trends_stream_json(&test->changes, &choice->printed);
}

static bool cli_trend_choose(Context *context, const Settings *settings, Store *store,
                             const TextList *operands, TrendChoice *choice, Error *error) {
    Arena *arena = &context->arena;
    RunRecordList runs;
    TrackList tracks;
    TextList machines = {0};
    if (!history_read_runs(store, arena, &runs, error) ||
        !history_read_tracks(store, arena, &runs, &tracks, error))
        return false;
    if (!tracks.count)
        return error_set(error, "%s has no run that has ended; 'tcrun run' records one", settings->database);
    VECTOR_EACH (track, &tracks) {
        VECTOR_PUSH(arena, &choice->steps, track->step);
        if (!text_list_contains(&machines, track->machine))
            VECTOR_PUSH(arena, &machines, track->machine);
    }
    if (choice->machine && !text_list_contains(&machines, choice->machine))
        return error_set(error, "--machine: %s",
                         spelling_unknown(arena, "machine", choice->machine, &machines));
    return !operands->count ||
           compare_pick_steps(arena, text_join(arena, operands, ","), &choice->steps, error);
}

static bool cli_trend_in_store(Context *context, const Settings *settings, Store *store,
                               const TextList *operands, TrendChoice *choice, Error *error) {
    bool filters = choice->selection.wanted.count || choice->selection.unwanted.count;
    TrendQuery query = {cli_trend_wants_track, filters ? cli_trend_wants_test : NULL, cli_trend_visit,
                        .self = choice};
    Trend trend;
    if (!cli_trend_choose(context, settings, store, operands, choice, error) ||
        !trend_analyze(store, &context->arena, &query, &trend, error))
        return false;
    if (!choice->series_count)
        return error_set(error, "history has no results for the tests and configurations that you picked");
    if (choice->json)
        trends_end_json(&trend, choice->printed);
    else
        trends_print(&context->console, &trend, settings->verbose);
    if (choice->reused_count)
        console_notice(
            &context->console,
            "%zu of the newest run times came from the cache, and enter no trend; to follow them, run"
            " with --no-cache or --samples",
            choice->reused_count);
    return true;
}

static bool cli_trend(Context *context, const Settings *settings, const TextList *operands, int *status,
                      Error *error) {
    *status = 0;
    // What the configuration says about running tests does not narrow history.
    SelectionSettings filters = settings->plan.selection;
    if (settings_origin(settings, "filter-out").layer != LAYER_COMMAND_LINE)
        filters.excluding_filters = (TextList){0};
    bool named = settings_origin(settings, "machine").layer == LAYER_COMMAND_LINE;
    TrendChoice choice = {named ? settings->machine : NULL, .json = settings->json};
    Store *store = selection_read(&context->arena, &filters, &choice.selection, error)
                       ? store_open(settings->database, STORE_EXISTING, error)
                       : NULL;
    bool shown = store && cli_trend_in_store(context, settings, store, operands, &choice, error);
    store_close(store);
    selection_release(&choice.selection);
    return shown;
}

const Subcommand SUBCOMMAND_TREND = {
    .name = "trend",
    .use = FOR_TREND,
    .operands = "[ATTRIBUTES] ",
    .summary = "show when failures began, the flakiest tests, and changes in time and size",
    .description =
        "Covers all history, imported runs included, unless attributes, --machine or a filter narrow it.\n"
        "A change in time shows once three to five runs agree on it; a change in size, at once.",
    .examples = "  tcrun trend\n"
                "  tcrun trend arm,O2b_sz --filter Benchmarks -v\n"
                "  tcrun trend --json | jq '.changes[] | select(.metric == \"run_ms\")'\n",
    .perform = cli_trend,
};
