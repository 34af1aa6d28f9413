// Both sides of a pair are read in order of test id and walked together. Only a test that differs costs a
// name.
#include "results/compare/comparer.h"
#include "results/compare/pairing.h"
#include "results/compare/previous.h"
#include "results/hosted.h"
#include "results/order.h"
#include "results/query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *key, *title;
} KINDS[DIFFERENCE_KIND_COUNT] = {
    [DIFFERENCE_NEW_FAILURE] = {"new_failures", "New failures"},
    [DIFFERENCE_LOST] = {"lost_coverage", "Lost coverage"},
    [DIFFERENCE_WORSE] = {"worse", "Slower or larger"},
    [DIFFERENCE_FLAKY] = {"flaky", "Flaky"},
    [DIFFERENCE_EXCUSED] = {"excused", "Now expected to fail"},
    [DIFFERENCE_FIXED] = {"fixed", "Fixed"},
    [DIFFERENCE_BETTER] = {"better", "Faster or smaller"},
    [DIFFERENCE_STILL_FAILING] = {"still_failing", "Still failing"},
    [DIFFERENCE_ADDED] = {"added", "Added"},
    [DIFFERENCE_REMOVED] = {"removed", "Gone, and did not pass"},
    [DIFFERENCE_LEFT_OUT] = {"left_out", "Left out by a filter, shard or matrix"},
};

#define DIFFERENCE_NONE DIFFERENCE_KIND_COUNT

typedef struct TestPoint {
    int64_t test_id;
    Point point;
} TestPoint;

typedef struct TestPoints {
    Arena *arena;
    VECTOR(TestPoint) list;
} TestPoints;

const char *difference_kind_key(DifferenceKind kind) {
    return KINDS[kind].key;
}

const char *difference_kind_title(DifferenceKind kind) {
    return KINDS[kind].title;
}

void comparer_add(Comparer *comparer, Difference difference) {
    difference.pair = comparer->pair;
    comparer->pair->counts[difference.kind]++;
    comparer->comparison->regressions += difference.regression;
    VECTOR_PUSH(comparer->arena, &comparer->comparison->differences[difference.kind], difference);
}

static DifferenceKind compare_classify(Verdict before, Verdict after) {
    bool ran_before = before != VERDICT_ABSENT && before != VERDICT_UNSUPPORTED;
    if (verdict_failed(after))
        return verdict_failed(before) && (before != VERDICT_ERROR || after == VERDICT_ERROR)
                   ? DIFFERENCE_STILL_FAILING
                   : DIFFERENCE_NEW_FAILURE;
    if (after == VERDICT_ABSENT || (after == VERDICT_UNSUPPORTED && ran_before))
        return verdict_passed(before) ? DIFFERENCE_LOST : DIFFERENCE_REMOVED;
    if (after == VERDICT_FLAKY)
        return DIFFERENCE_FLAKY;
    if (before == after)
        return DIFFERENCE_NONE;
    if (!ran_before)
        return DIFFERENCE_ADDED;
    if (after == VERDICT_XFAIL)
        return DIFFERENCE_EXCUSED;
    return verdict_passed(before) ? DIFFERENCE_NONE : DIFFERENCE_FIXED;
}

static void compare_read_reason(Comparer *comparer, int64_t test_id, Difference *difference) {
    sqlite3_stmt *row =
        database_query(comparer->store,
                       "SELECT phase, (SELECT text FROM messages WHERE id = reason_id) FROM results"
                       " WHERE run_id = ? AND configuration_id = ? AND test_id = ?",
                       "iii", comparer->comparison->after.run.id, comparer->pair->after->id, test_id);
    while (database_next(comparer->store, row)) {
        difference->phase = (Phase)query_enum(comparer->store, row, 0, PHASE_COUNT);
        difference->reason = database_text(comparer->arena, row, 1);
    }
}

static void compare_read_origins(Comparer *comparer) {
    const StepRecord *step = comparer->pair->after;
    comparer->origins = (Table){0};
    if (!step || !hosted_board(step))
        return;
    sqlite3_stmt *row = database_query(comparer->store,
                                       "SELECT text FROM messages WHERE id IN (SELECT origin_id FROM results"
                                       " WHERE run_id = ? AND configuration_id = ?)",
                                       "ii", comparer->comparison->after.run.id, step->id);
    while (database_next(comparer->store, row))
        table_put(&comparer->scratch, &comparer->origins, database_text(&comparer->scratch, row, 0),
                  comparer);
}

// On the earlier side; NULL if it has none.
static const char *compare_read_origin(Comparer *comparer, int64_t test_id) {
    const char *origin = NULL;
    sqlite3_stmt *row =
        database_query(comparer->store,
                       "SELECT text FROM results JOIN messages ON id = origin_id"
                       " WHERE run_id = ? AND configuration_id = ? AND test_id = ?",
                       "iii", comparer->comparison->before.run.id, comparer->pair->before->id, test_id);
    while (database_next(comparer->store, row))
        origin = database_text(&comparer->scratch, row, 0);
    return origin;
}

// A whole step that a run of ours lacks was left out of its matrix. An imported file tells no such intent.
static bool compare_left_out(Comparer *comparer, int64_t test_id, const char *test) {
    if (!comparer->pair->after)
        return !comparer->comparison->after.run.imported;
    const char *origin = hosted_board(comparer->pair->before) ? compare_read_origin(comparer, test_id) : NULL;
    return origin
               ? scope_leaves_out_check(&comparer->scope, test, origin, table_get(&comparer->origins, origin))
               : scope_leaves_out(&comparer->scope, test);
}

// As the baseline. Where each night has a host name or a checkout of its own, those tell nothing apart.
static bool compare_is_as_near(const Comparer *comparer, const RunRecord *run, const StepRecord *step) {
    const RunRecord *first = &comparer->comparison->before.run, *last = &comparer->comparison->after.run;
    const StepPair *pair = comparer->pair;
    return text_equal(run->machine, last->machine) >= text_equal(first->machine, last->machine) &&
           previous_same_source(last, pair->after, step) >=
               previous_same_source(last, pair->after, pair->before);
}

// A night that was cut short or filtered is no baseline, but what passed in it did pass.
static void compare_find_runs_between(Comparer *comparer) {
    const Comparison *comparison = comparer->comparison;
    const StepPair *pair = comparer->pair;
    const RunRecord *last = &comparison->after.run;
    memset(&comparer->between, 0, sizeof comparer->between);
    if (!comparison->looks_between || !pair->before || !pair->after)
        return;
    RunRecordList earlier = previous_runs(&comparer->runs, last);
    size_t first = previous_runs(&comparer->runs, &comparison->before.run).count + 1;
    for (size_t i = earlier.count; i > first;) {
        const RunRecord *run = &earlier.items[--i];
        StepRecordList steps = query_bare_steps(comparer->store, &comparer->scratch, run->id);
        VECTOR_EACH (step, &steps)
            if ((step->id == pair->after->id || step->id == pair->before->id) &&
                compare_is_as_near(comparer, run, step))
                VECTOR_PUSH(&comparer->scratch, &comparer->between, (RunStep){run->id, step->id});
    }
}

static void compare_look_between(Comparer *comparer, int64_t test_id, Difference *difference) {
    for (size_t i = 0; i < comparer->between.count && !difference->passed_in; i++) {
        RunStep place = comparer->between.items[i];
        Point point = points_read_one(comparer->store, place.run_id, place.step_id, test_id);
        if (point.present && verdict_passed(point.verdict)) {
            difference->before = point.verdict;
            difference->passed_in = place.run_id;
        }
    }
}

static void compare_test(Comparer *comparer, int64_t test_id, const Point *before, const Point *after) {
    Difference difference = {.before = before ? before->verdict : VERDICT_ABSENT,
                             .after = after ? after->verdict : VERDICT_ABSENT};
    comparer->comparison->common += before && after;
    if (verdict_passed(difference.before) && verdict_passed(difference.after))
        VECTOR_PUSH(&comparer->scratch, &comparer->passes, (PointPair){test_id, before, after});
    if (!verdict_passed(difference.before) && !verdict_passed(difference.after))
        compare_look_between(comparer, test_id, &difference);
    difference.kind = compare_classify(difference.before, difference.after);
    if (difference.kind == DIFFERENCE_NONE)
        return;
    difference.test = points_test_name(comparer->store, comparer->arena, test_id);
    if (!after && compare_left_out(comparer, test_id, difference.test))
        difference.kind = DIFFERENCE_LEFT_OUT;
    if (after && after->verdict != VERDICT_PASS)
        compare_read_reason(comparer, test_id, &difference);
    difference.regression = difference.kind == DIFFERENCE_NEW_FAILURE || difference.kind == DIFFERENCE_LOST;
    comparer_add(comparer, difference);
}

static Point *compare_place(void *self, int64_t test_id) {
    TestPoints *points = self;
    VECTOR_PUSH(points->arena, &points->list, (TestPoint){.test_id = test_id});
    return &VECTOR_LAST(&points->list).point;
}

// A trend has no use for what the cache remembers. But unchanged code is reused night after night, so that is
// the only time to set against that of the night when it changes.
static void compare_read_reused(Store *store, const RunRecord *run, const StepRecord *step,
                                TestPoints *points) {
    static const Metric COLUMNS[] = {METRIC_COMPILE, METRIC_TRANSLATE, METRIC_LINK, METRIC_RUN,
                                     METRIC_INSTRUCTIONS};
    unsigned timings = 0;
    VECTOR_EACH (each, &points->list)
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            timings |= point_timing(&each->point, metric);
    if (!(timings & TIMING_REUSED))
        return;
    sqlite3_stmt *row =
        database_query(store,
                       "SELECT compile_us, translate_us, link_us, run_us, instructions FROM results"
                       " WHERE run_id = ? AND configuration_id = ? ORDER BY test_id",
                       "ii", run->id, step->id);
    for (size_t i = 0; database_next(store, row); i++)
        for (size_t column = 0; column < COUNT_OF(COLUMNS) && i < points->list.count; column++) {
            Measure measure = database_measure(row, (int)column);
            points->list.items[i].point.values[COLUMNS[column]] =
                measure.known ? measure.value : POINT_UNKNOWN;
        }
}

// The list ends with an id above all others.
static const TestPoint *compare_read(Comparer *comparer, const RunRecord *run, const StepRecord *step) {
    TestPoints points = {.arena = &comparer->scratch};
    if (step) {
        VECTOR_RESERVE(points.arena, &points.list, tally_total(&step->tally) + 1);
        points_read(comparer->store,
                    &(PointQuery){run->id, step->id, 0, INT64_MAX - 1, compare_place, &points});
        compare_read_reused(comparer->store, run, step, &points);
    }
    compare_place(&points, INT64_MAX);
    return points.list.items;
}

static void compare_pair(Comparer *comparer, StepPair *pair) {
    Comparison *comparison = comparer->comparison;
    comparer->pair = pair;
    memset(&comparer->passes, 0, sizeof comparer->passes);
    compare_find_runs_between(comparer);
    compare_read_origins(comparer);
    const TestPoint *before = compare_read(comparer, &comparison->before.run, pair->before);
    const TestPoint *after = compare_read(comparer, &comparison->after.run, pair->after);
    for (int64_t id; (id = MINIMUM(before->test_id, after->test_id)) != INT64_MAX;) {
        const Point *old_point = before->test_id == id ? &(before++)->point : NULL;
        compare_test(comparer, id, old_point, after->test_id == id ? &(after++)->point : NULL);
    }
    if (comparer->passes.count)
        metrics_compare(comparer);
    arena_release(&comparer->scratch);
}

static double compare_size(const Difference *difference) {
    int64_t low = MINIMUM(difference->old_value, difference->new_value);
    return low ? (double)MAXIMUM(difference->old_value, difference->new_value) / (double)low : 0;
}

static int compare_order(const void *left, const void *right) {
    const Difference *a = left, *b = right;
    if (a->regression != b->regression)
        return a->regression ? -1 : 1;
    if (compare_size(a) != compare_size(b))
        return compare_size(a) > compare_size(b) ? -1 : 1;
    if (a->pair != b->pair)
        return a->pair < b->pair ? -1 : 1;
    int order = strcmp(a->test, b->test);
    return order ? order : (int)a->metric - (int)b->metric;
}

static MeanRatio compare_overall_mean(const Comparison *comparison, Metric metric) {
    MeanRatio mean = {0};
    double sum = 0;
    VECTOR_EACH (pair, &comparison->pairs) {
        MeanRatio part = pair->means[metric];
        sum += part.count ? log(part.ratio) * (double)part.count : 0;
        mean.count += part.count;
    }
    mean.ratio = mean.count ? exp(sum / (double)mean.count) : 0;
    return mean;
}

void comparer_take_overall_means(Comparison *comparison) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        comparison->means[metric] = compare_overall_mean(comparison, metric);
}

bool compare_sides(Store *store, Arena *arena, Comparison *comparison, Error *error) {
    Comparer comparer = {store, arena, comparison,
                         scope_read(arena, &comparison->after.run, &comparison->before.run),
                         .alike = pairing_match_steps(arena, comparison)};
    database_execute(store, "BEGIN", "");
    comparer.runs = order_read_runs(store, arena, ORDER_OF_EVENTS);
    VECTOR_EACH (pair, &comparison->pairs) {
        pair->before_run_id = pair->before ? comparison->before.run.id : 0;
        pair->after_run_id = pair->after ? comparison->after.run.id : 0;
        if (comparer.alike || (pair->before && pair->after))
            compare_pair(&comparer, pair);
        comparison->regressions += pair->after && step_record_problem(arena, pair->after);
    }
    scope_release(&comparer.scope);
    for (DifferenceList *list = comparison->differences;
         list < comparison->differences + DIFFERENCE_KIND_COUNT; list++)
        if (list->count)
            qsort(list->items, list->count, sizeof *list->items, compare_order);
    comparer_take_overall_means(comparison);
    return database_finish(store, error);
}
