// One pass over history: each series goes to the detector, the means and the analysis of verdicts.
#include "results/trend/detector.h"
#include "results/trend/means.h"
#include "results/trend/verdicts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Analysis {
    Arena *arena;
    const TrendQuery *query;
    Trend *trend;
    TrackTrend *track_trend;
    Means means;
    Arena scratch; // for the series in hand
    ChangeList changes;
    // These have room for every run of the track.
    double *logarithms;
    Observation *observations;
    uint32_t *positions;
} Analysis;

// The runs of all tracks lie in one array, in the order of history.
static int trend_order(const Track *a, uint32_t a_position, const Track *b, uint32_t b_position) {
    const RunRecord *left = a->runs.items[a_position], *right = b->runs.items[b_position];
    return (left < right) - (left > right);
}

static int trend_order_names(const Track *a, const char *a_test, const Track *b, const char *b_test) {
    return a != b || !a_test ? (a > b) - (a < b) : strcmp(a_test, b_test);
}

static int trend_compare_changes(const void *left, const void *right) {
    const Change *a = left, *b = right;
    int order = trend_order(a->track, a->position, b->track, b->position);
    if (order)
        return order;
    double a_size = MAXIMUM(a->after / a->before, a->before / a->after);
    double b_size = MAXIMUM(b->after / b->before, b->before / b->after);
    order = (a_size < b_size) - (a_size > b_size);
    order = order ? order : trend_order_names(a->track, a->test, b->track, b->test);
    return order ? order : (int)a->metric - (int)b->metric;
}

static int trend_compare_failures(const void *left, const void *right) {
    const Failure *a = left, *b = right;
    int order = trend_order(a->track, a->position, b->track, b->position);
    return order ? order : trend_order_names(a->track, a->test, b->track, b->test);
}

static int trend_compare_flakes(const void *left, const void *right) {
    const Flake *a = left, *b = right;
    if (a->flakes != b->flakes)
        return a->flakes < b->flakes ? 1 : -1;
    if (a->count != b->count)
        return a->count > b->count ? 1 : -1;
    return trend_order_names(a->track, a->test, b->track, b->test);
}

static void trend_trim_changes(ChangeList *changes) {
    if (changes->count)
        qsort(changes->items, changes->count, sizeof *changes->items, trend_compare_changes);
    changes->count = MINIMUM(changes->count, (size_t)TREND_CHANGE_LIMIT);
}

static void trend_find_size_changes(Analysis *analysis, const Series *series) {
    const Point *last = NULL;
    for (uint32_t i = 0; i < series->track->runs.count; i++) {
        const Point *point = &series->points[i];
        int64_t size = point->values[METRIC_TEXT_BYTES];
        if (size <= 0)
            continue;
        if (last && last->values[METRIC_TEXT_BYTES] != size)
            VECTOR_PUSH(&analysis->scratch, &analysis->changes,
                        (Change){series->track, series->test, METRIC_TEXT_BYTES,
                                 (uint32_t)(last - series->points), i,
                                 (double)last->values[METRIC_TEXT_BYTES], (double)size});
        last = point;
    }
}

// Among the points that were timed in one way.
static void trend_find_shifts(Analysis *analysis, const Series *series, Metric metric, unsigned timing) {
    size_t count = 0;
    const Point *last = NULL;
    for (uint32_t i = 0; i < series->track->runs.count; i++) {
        const Point *point = &series->points[i];
        if (isnan(analysis->logarithms[i]) || point_timing(point, metric) != timing)
            continue;
        analysis->observations[count] = (Observation){
            analysis->logarithms[i], metric_follows_code(metric) && last && point_same_code(last, point)};
        analysis->positions[count++] = i;
        last = point;
    }
    ShiftList shifts = detector_find_shifts(&analysis->scratch, metric, analysis->observations, count);
    VECTOR_EACH (shift, &shifts)
        VECTOR_PUSH(&analysis->scratch, &analysis->changes,
                    (Change){series->track, series->test, metric, analysis->positions[shift->index - 1],
                             analysis->positions[shift->index], exp(shift->before), exp(shift->after)});
}

static void trend_analyze_metric(Analysis *analysis, const Series *series, Metric metric) {
    unsigned timings = 0; // a bit for each that occurs
    for (size_t i = 0; i < series->track->runs.count; i++) {
        const Point *point = &series->points[i];
        bool usable = point->values[metric] > 0 && verdict_passed(point->verdict);
        analysis->logarithms[i] = usable ? log((double)point->values[metric]) : NAN;
        timings |= (unsigned)usable << point_timing(point, metric);
    }
    if (timings)
        means_add(&analysis->means, series, metric, analysis->logarithms);
    if (metric == METRIC_TEXT_BYTES)
        trend_find_size_changes(analysis, series);
    else
        for (unsigned timing = 0; timings >> timing; timing++)
            if (timings >> timing & 1)
                trend_find_shifts(analysis, series, metric, timing);
}

static void trend_keep_findings(Analysis *analysis, const Series *series) {
    Trend *trend = analysis->trend;
    Failure failure;
    Flake flake;
    bool fails = verdicts_find_failure(series, &failure), flakes = verdicts_find_flake(series, &flake);
    if (!fails && !flakes && !analysis->changes.count)
        return;
    const char *test = failure.test = flake.test = text_copy(analysis->arena, series->test);
    if (fails)
        VECTOR_PUSH(analysis->arena, &trend->failures, failure);
    if (flakes)
        VECTOR_PUSH(analysis->arena, &trend->flakes, flake);
    VECTOR_EACH (change, &analysis->changes) {
        change->test = test;
        trend->size_change_count += change->metric == METRIC_TEXT_BYTES;
        if (trend->changes.count == 2 * (size_t)TREND_CHANGE_LIMIT)
            trend_trim_changes(&trend->changes);
        VECTOR_PUSH(analysis->arena, &trend->changes, *change);
    }
    trend->change_count += analysis->changes.count;
}

static void trend_visit(void *self, const Series *series) {
    Analysis *analysis = self;
    for (size_t i = 0; i < series->track->runs.count; i++)
        analysis->track_trend->totals[i].tally.verdicts[series->points[i].verdict] +=
            series->points[i].present;
    analysis->changes = (ChangeList){0};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        trend_analyze_metric(analysis, series, metric);
    trend_keep_findings(analysis, series);
    if (analysis->query->visit)
        analysis->query->visit(analysis->query->self, series, &analysis->changes);
    arena_reset(&analysis->scratch);
}

static bool trend_wants(void *self, const char *test) {
    const TrendQuery *query = ((Analysis *)self)->query;
    return !query->wants_test || query->wants_test(query->self, test);
}

static bool trend_analyze_track(Store *store, Analysis *analysis, const Track *track, Error *error) {
    Arena arena = {0};
    size_t count = track->runs.count;
    analysis->track_trend->totals = ARENA_ARRAY(analysis->arena, TrackTotal, count);
    analysis->logarithms = ARENA_ARRAY(&arena, double, count);
    analysis->observations = ARENA_ARRAY(&arena, Observation, count);
    analysis->positions = ARENA_ARRAY(&arena, uint32_t, count);
    means_begin(&analysis->means, &arena, track);
    bool read = history_visit_series(store, &(SeriesQuery){track, trend_wants, trend_visit, analysis}, error);
    means_end(&analysis->means, analysis->arena, analysis->track_trend);
    VECTOR_EACH (change, &analysis->track_trend->changes)
        VECTOR_PUSH(analysis->arena, &analysis->trend->mean_changes, *change);
    arena_release(&analysis->scratch);
    arena_release(&arena);
    return read;
}

// A new compiler begins a new track, which knows nothing of the old one's passes.
static bool trend_seek_pass(Store *store, Arena *arena, const TrackList *tracks, Failure *failure,
                            Error *error) {
    Arena scratch = {0};
    TrackList others = {0};
    VECTOR_EACH (track, tracks)
        if (track->runs.items != failure->track->runs.items &&
            step_record_alike(&track->step, &failure->track->step))
            VECTOR_PUSH(&scratch, &others, *track);
    LastPassList passes = {0};
    bool read = !others.count || history_find_passes(store, &scratch, &others, failure->track->machine,
                                                     &failure->track->step, failure->test, &passes, error);
    if (passes.count)
        failure->last_pass =
            (LastPass){arena_copy(arena, passes.items[0].track, sizeof(Track)), passes.items[0].run};
    arena_release(&scratch);
    return read;
}

bool trend_analyze(Store *store, Arena *arena, const TrendQuery *query, Trend *trend, Error *error) {
    *trend = (Trend){0};
    TrackList tracks;
    if (!history_read_runs(store, arena, &trend->runs, error) ||
        !history_read_tracks(store, arena, &trend->runs, &tracks, error))
        return false;
    VECTOR_EACH (track, &tracks)
        if (!query->wants_track || query->wants_track(query->self, track))
            VECTOR_PUSH(arena, &trend->tracks, *track);
    trend->track_trends = ARENA_ARRAY(arena, TrackTrend, trend->tracks.count);
    for (size_t i = 0; i < trend->tracks.count; i++) {
        Analysis analysis = {arena, query, trend, .track_trend = &trend->track_trends[i]};
        if (!trend_analyze_track(store, &analysis, &trend->tracks.items[i], error))
            return false;
    }
    VECTOR_EACH (failure, &trend->failures)
        if (!failure->last_pass.run && !trend_seek_pass(store, arena, &tracks, failure, error))
            return false;
    trend_trim_changes(&trend->changes);
    trend_trim_changes(&trend->mean_changes);
    if (trend->failures.count)
        qsort(trend->failures.items, trend->failures.count, sizeof(Failure), trend_compare_failures);
    if (trend->flakes.count)
        qsort(trend->flakes.items, trend->flakes.count, sizeof(Flake), trend_compare_flakes);
    return true;
}
