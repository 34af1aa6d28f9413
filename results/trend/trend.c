// Walks each track from its checkpoint to its newest run, and gathers what is found for each test.
#include "results/brief.h"
#include "results/trend/walk.h"

#include <stdlib.h>
#include <string.h>

typedef struct Analysis {
    Arena *arena;
    const TrendQuery *query;
    Trend *trend;
    const Track *track;
    Walk *walk;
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

static void trend_keep_findings(Analysis *analysis, const char *name) {
    Trend *trend = analysis->trend;
    Fold *fold = &analysis->walk->fold;
    Failure failure;
    Flake flake;
    if (verdicts_find_failure(&fold->verdicts, analysis->track, &failure)) {
        failure.test = name;
        VECTOR_PUSH(analysis->arena, &trend->failures, failure);
    }
    if (verdicts_find_flake(&fold->verdicts, analysis->track, &flake)) {
        flake.test = name;
        VECTOR_PUSH(analysis->arena, &trend->flakes, flake);
    }
    VECTOR_EACH (change, &fold->changes) {
        change->track = analysis->track;
        change->test = name;
        trend->size_change_count += change->metric == METRIC_TEXT_BYTES;
        if (trend->changes.count == 2 * (size_t)TREND_CHANGE_LIMIT)
            trend_trim_changes(&trend->changes);
        VECTOR_PUSH(analysis->arena, &trend->changes, *change);
    }
    trend->change_count += fold->changes.count;
}

static bool trend_has_findings(const Fold *fold, const Track *track) {
    return fold->changes.count || verdicts_find_failure(&fold->verdicts, track, &(Failure){0}) ||
           verdicts_find_flake(&fold->verdicts, track, &(Flake){0});
}

// `name` is NULL unless the query has a use for every name.
static void trend_finish_test(Analysis *analysis, size_t slot, const char *name) {
    Walk *walk = analysis->walk;
    const TrendQuery *query = analysis->query;
    const VerdictHistory *verdicts = &walk->fold.verdicts;
    fold_finish(&walk->fold);
    if (trend_has_findings(&walk->fold, analysis->track))
        trend_keep_findings(analysis, name ? text_copy(analysis->arena, name)
                                           : brief_name(walk->store, analysis->arena,
                                                        walk->number * STRIP_LENGTH + (int64_t)slot));
    if (query->visit)
        query->visit(query->self, &(TestTrend){analysis->track, name, walk->fold.changes, verdicts->position,
                                               verdicts->verdict,
                                               verdicts->is_reused && verdicts->position + 1 == walk->end});
}

// Those that are not wanted stay NULL. False if none is.
static bool trend_read_names(Analysis *analysis, const char **names) {
    Walk *walk = analysis->walk;
    const TrendQuery *query = analysis->query;
    int64_t first = walk->number * STRIP_LENGTH;
    bool has_any = false;
    sqlite3_stmt *row = database_query(walk->store, "SELECT id, name FROM tests WHERE id BETWEEN ? AND ?",
                                       "ii", first, first + STRIP_LENGTH - 1);
    while (database_next(walk->store, row)) {
        const char *name = database_text(&walk->scratch, row, 1);
        if (query->wants_test && !query->wants_test(query->self, name))
            continue;
        names[sqlite3_column_int64(row, 0) - first] = name;
        has_any = true;
    }
    return has_any;
}

static void trend_analyze_sheet(Analysis *analysis) {
    const TrendQuery *query = analysis->query;
    Walk *walk = analysis->walk;
    const char *names[STRIP_LENGTH] = {0};
    if ((query->wants_test || query->visit) && !trend_read_names(analysis, names) && query->wants_test)
        return;
    walk_read_sheet(walk);
    for (size_t slot = 0; slot < STRIP_LENGTH; slot++) {
        if ((query->wants_test && !names[slot]) || !walk_take_test(walk, slot))
            continue;
        if (query->visit && !names[slot])
            database_fail(walk->store, "the database is damaged: a test has no name");
        else
            trend_finish_test(analysis, slot, names[slot]);
    }
}

static bool trend_analyze_track(Store *store, Analysis *analysis, TrackTrend *found, Error *error) {
    const Track *track = analysis->track;
    bool resumes = !analysis->query->wants_test;
    if (resumes && !store_is_read_only(store))
        walk_save_progress(store, track, &(Error){""});
    Arena arena = {0};
    database_begin_reading(store);
    Walk *walk = analysis->walk = walk_begin(
        store, &arena, track, resumes ? checkpoint_find(store, track) : (Checkpoint){0}, track->runs.count);
    while (walk_next_sheet(walk))
        trend_analyze_sheet(analysis);
    found->totals = arena_copy(analysis->arena, walk->totals, track->runs.count * sizeof *walk->totals);
    means_end(&walk->means, analysis->arena, found);
    VECTOR_EACH (change, &found->changes)
        VECTOR_PUSH(analysis->arena, &analysis->trend->mean_changes, *change);
    walk_end(walk);
    arena_release(&arena);
    return database_finish(store, error);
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
        Analysis analysis = {arena, query, trend, .track = &trend->tracks.items[i]};
        if (!trend_analyze_track(store, &analysis, &trend->track_trends[i], error))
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

void trend_save_progress(Store *store) {
    Arena arena = {0};
    Error ignored;
    RunRecordList runs;
    TrackList tracks = {0};
    bool may_go_on = !store_is_read_only(store) && history_read_runs(store, &arena, &runs, &ignored) &&
                     history_read_tracks(store, &arena, &runs, &tracks, &ignored);
    for (size_t i = 0; may_go_on && i < tracks.count; i++)
        may_go_on = walk_save_progress(store, &tracks.items[i], &ignored);
    arena_release(&arena);
}
