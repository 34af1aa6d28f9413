// Every page loads the outline, so what it has for each step of each run is packed.
#include "results/report/outline.h"

#include "results/compare/compare.h"
#include "results/order.h"
#include "results/report/column.h"
#include "support/command.h"
#include "support/version.h"

#include <math.h>

enum { OUTLINE_MEAN_SCALE = 1000000 };

static json_t *outline_texts(TextList texts) {
    json_t *array = json_array();
    VECTOR_EACH (text, &texts)
        json_array_append_new(array, script_text(*text));
    return array;
}

static json_t *outline_options(Arena *arena, const RunRecord *run) {
    TextList words = {0};
    command_split(arena, run->selection, &words, &(Error){""});
    json_t *options = json_array();
    for (size_t i = 0; i + 1 < words.count; i += 2)
        json_array_append_new(options, outline_texts((TextList){words.items + i, 2, 2}));
    return options;
}

static json_t *outline_run(Arena *arena, const RunRecord *run, const RunRecordList *events) {
    size_t event = 0;
    while (event < events->count && events->items[event].id != run->id)
        event++;
    return json_pack("{sI so so so so so so ss so so so sb sb sb sb so so}", "id", (json_int_t)run->id,
                     "revision", script_text(run->revision), "machine", script_text(run->machine), "started",
                     script_text(run->started), "command", script_text(run->command), "selection",
                     script_text(run->selection), "options", outline_options(arena, run), "status",
                     run_status_name(run->status), "planned", script_count(run->planned), "recorded",
                     script_count(run->recorded), "seconds", script_measure(run->seconds), "shard",
                     run->shard && run->shard_count > 1, "checkExcludes", run->check_excludes, "imported",
                     run->imported, "pinned", run->pinned, "problem", script_text(run->problem), "event",
                     script_count(event));
}

static json_t *outline_totals(const Source *source, Arena *arena, const Track *track) {
    const TrackTrend *trend = &source->trend.track_trends[source_track_index(source, track)];
    const TrackTotal *end = trend->totals + track->runs.count;
    json_t *tallies = json_array(), *means = json_array(), *changes = json_array();
    Column column = {0};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        for (const TrackTotal *total = trend->totals; total < end; total++)
            column_put(arena, &column, (int64_t)total->tally.verdicts[verdict]);
        json_array_append_new(tallies, column_end_json(arena, &column));
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        for (const TrackTotal *total = trend->totals; total < end; total++)
            column_put(arena, &column,
                       total->means[metric] > 0 ? llround(total->means[metric] * OUTLINE_MEAN_SCALE)
                                                : COLUMN_NONE);
        json_array_append_new(means, column_end_json(arena, &column));
    }
    VECTOR_EACH (change, &trend->changes)
        json_array_append_new(changes, json_pack("[ioooo]", change->metric, script_count(change->previous),
                                                 script_count(change->position), script_real(change->before),
                                                 script_real(change->after)));
    VECTOR_EACH (run, &track->runs)
        column_put(arena, &column, (int64_t)source_run_index(source, *run));
    return json_pack("{so so so so}", "packedRuns", column_end_json(arena, &column), "packedTallies", tallies,
                     "packedMeans", means, "changes", changes);
}

static json_t *outline_track(const Source *source, Arena *arena, const Track *track) {
    const StepRecord *step = &track->step;
    json_t *summary =
        json_pack("{sI so so so so so so so so sb so so s{}}", "step", (json_int_t)step->id, "machine",
                  script_text(track->machine), "suite", script_text(step->suite), "toolchain",
                  script_text(step->toolchain), "build", script_text(step_record_build_label(step)), "arch",
                  script_text(step->arch), "optset", script_text(step->optset), "filetype",
                  script_text(step->filetype), "mattr", script_text(step->mattr), "sandbox", step->sandbox,
                  "flags", script_text(step_record_flags(arena, step)), "attributes",
                  outline_texts(compare_step_attributes(arena, step)), "problems");
    json_object_update_new(summary, outline_totals(source, arena, track));
    return summary;
}

// A complete run has all its results, so its steps need not be read unless one of them ran nothing.
static bool outline_may_have_problem(const Source *source, const SourceRun *run) {
    bool ran_nothing = false;
    VECTOR_EACH (place, &run->places) {
        const Tally *tally = source_tally(source, *place);
        ran_nothing |= tally_total(tally) == tally->verdicts[VERDICT_UNSUPPORTED];
    }
    return ran_nothing || run->record->status != RUN_COMPLETE;
}

static void outline_note_problems(Source *source, const SourceRun *run, json_t *tracks) {
    Arena arena = {0};
    StepRecordList steps = source_read_steps(source, &arena, run->record);
    VECTOR_EACH (place, &run->places) {
        const StepRecord *step = source_find_step(source, &steps, *place);
        const char *problem = step ? step_record_problem(&arena, step) : NULL;
        json_t *track = json_array_get(tracks, source_track_index(source, place->track));
        if (problem)
            json_object_set_new(json_object_get(track, "problems"),
                                text_format(&arena, "%u", place->position), script_text(problem));
    }
    arena_release(&arena);
}

// The page takes its vocabulary from the tables that the terminal uses.
static json_t *outline_vocabulary(void) {
    json_t *verdicts = json_array(), *phases = json_array(), *metrics = json_array(), *kinds = json_array();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_array_append_new(verdicts, json_pack("{ss sb sb s[ii]}", "name", verdict_name(verdict), "passed",
                                                  verdict_passed(verdict), "failed", verdict_failed(verdict),
                                                  "severities", verdict_severity(verdict, false),
                                                  verdict_severity(verdict, true)));
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        json_array_append_new(phases, script_text(phase_name(phase)));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        json_array_append_new(metrics, json_pack("{ss ss sb sb}", "name", metric_name(metric), "title",
                                                 metric_title(metric), "isTime", metric_is_time(metric),
                                                 "followsCode", metric_follows_code(metric)));
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KIND_COUNT; kind++)
        json_array_append_new(kinds, json_pack("{ss ss}", "key", difference_kind_key(kind), "title",
                                               difference_kind_title(kind)));
    return json_pack("{ss so so so so}", "version", TCRUN_VERSION, "verdicts", verdicts, "phases", phases,
                     "metrics", metrics, "kinds", kinds);
}

json_t *outline_of_history(Source *source) {
    const Trend *trend = &source->trend;
    json_t *outline = outline_vocabulary(), *runs = json_array(), *tracks = json_array();
    Arena arena = {0};
    RunRecordList events = order_read_runs(source->store, &arena, ORDER_OF_EVENTS);
    VECTOR_EACH (track, &trend->tracks)
        json_array_append_new(tracks, outline_track(source, &arena, track));
    for (const SourceRun *run = source->runs; run < source->runs + trend->runs.count; run++) {
        json_array_append_new(runs, outline_run(&arena, run->record, &events));
        if (outline_may_have_problem(source, run))
            outline_note_problems(source, run, tracks);
    }
    arena_release(&arena);
    json_object_update_new(outline, json_pack("{so so so}", "runs", runs, "tracks", tracks, "olderChanges",
                                              script_count(trend->change_count - trend->changes.count)));
    return outline;
}
