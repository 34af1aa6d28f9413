// Both sides of a pair are read in order of test id and walked together. Only a test that differs costs a
// name.
#include "results/brief.h"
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

enum { COMPARE_LONG_LIST = 4096 };

// One side of the pair in hand, a sheet at a time.
typedef struct SideReader {
    int64_t run_id, step_id;
    Sheet *sheet;
    int64_t number; // of its next sheet, or INT64_MAX
    Point points[STRIP_LENGTH];
} SideReader;

const char *difference_kind_key(DifferenceKind kind) {
    return KINDS[kind].key;
}

const char *difference_kind_title(DifferenceKind kind) {
    return KINDS[kind].title;
}

static bool compare_lists(const Comparer *comparer, DifferenceKind kind) {
    return !(comparer->comparison->counted_kinds >> kind & 1);
}

void comparer_add(Comparer *comparer, Difference difference) {
    difference.pair = comparer->pair;
    comparer->pair->counts[difference.kind]++;
    comparer->comparison->regressions += difference.regression;
    if (!compare_lists(comparer, difference.kind))
        return;
    difference.test = text_copy(comparer->arena, difference.test);
    DifferenceList *list = &comparer->comparison->differences[difference.kind];
    // An arena keeps all that a list outgrows, while room that is never used takes no memory.
    if (list->count == COMPARE_LONG_LIST)
        VECTOR_RESERVE(
            comparer->arena, list,
            MAXIMUM(comparer->comparison->before.run.recorded, comparer->comparison->after.run.recorded));
    VECTOR_PUSH(comparer->arena, list, difference);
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

static int64_t compare_read_field(Sheet *sheet, Field field, int64_t test_id) {
    return sheet_strip(sheet, field)->values[test_id % STRIP_LENGTH];
}

static void compare_read_reason(Comparer *comparer, int64_t test_id, Difference *difference) {
    difference->phase = (Phase)compare_read_field(comparer->after_sheet, FIELD_PHASE, test_id);
    difference->reason = query_reason(comparer->after_sheet, comparer->arena, test_id);
}

static void compare_read_origins(Comparer *comparer) {
    const StepRecord *step = comparer->pair->after;
    comparer->origins = (Table){0};
    if (!step || !hosted_board(step))
        return;
    sqlite3_stmt *row =
        database_query(comparer->store,
                       "SELECT text FROM messages WHERE id IN (SELECT origin_id FROM main_results"
                       " WHERE run_id = ? AND configuration_id = ?)",
                       "ii", comparer->comparison->after.run.id, step->id);
    while (database_next(comparer->store, row))
        table_put(&comparer->scratch, &comparer->origins, database_text(&comparer->scratch, row, 0),
                  comparer);
}

// On the earlier side; NULL if it has none.
static const char *compare_read_origin(Comparer *comparer, int64_t test_id) {
    return brief_message(comparer->store, &comparer->test_scratch,
                         compare_read_field(comparer->before_sheet, FIELD_ORIGIN, test_id));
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
                VECTOR_PUSH(&comparer->scratch, &comparer->between,
                            (RunStep){run->id, step->id, sheet_new(&comparer->scratch, comparer->store)});
    }
}

static void compare_look_between(Comparer *comparer, int64_t test_id, Difference *difference) {
    for (size_t i = 0; i < comparer->between.count && !difference->passed_in; i++) {
        RunStep place = comparer->between.items[i];
        Verdict verdict = points_read_verdict(place.sheet, place.run_id, place.step_id, test_id);
        if (verdict_passed(verdict)) {
            difference->before = verdict;
            difference->passed_in = place.run_id;
        }
    }
}

// Most checks of a hosted harness have no measurements, and need not be kept.
static void compare_keep_pass(Comparer *comparer, int64_t test_id, const Point *before, const Point *after) {
    bool is_measured = false;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        is_measured |= before->values[metric] > 0 && after->values[metric] > 0;
    if (!is_measured)
        return;
    const Point *points = arena_copy(&comparer->scratch, (Point[]){*before, *after}, 2 * sizeof(Point));
    VECTOR_PUSH(&comparer->scratch, &comparer->passes, (PointPair){test_id, &points[0], &points[1]});
}

static void compare_test(Comparer *comparer, int64_t test_id, const Point *before, const Point *after) {
    Difference difference = {.before = before ? before->verdict : VERDICT_ABSENT,
                             .after = after ? after->verdict : VERDICT_ABSENT};
    comparer->comparison->common += before && after;
    comparer->comparison->unsupported +=
        before && after && (before->verdict == VERDICT_UNSUPPORTED || after->verdict == VERDICT_UNSUPPORTED);
    if (before && after && verdict_passed(before->verdict) && verdict_passed(after->verdict))
        compare_keep_pass(comparer, test_id, before, after);
    if (!verdict_passed(difference.before) && !verdict_passed(difference.after))
        compare_look_between(comparer, test_id, &difference);
    difference.kind = compare_classify(difference.before, difference.after);
    if (difference.kind == DIFFERENCE_NONE)
        return;
    arena_reset(&comparer->test_scratch);
    difference.test = brief_name(comparer->store, &comparer->test_scratch, test_id);
    if (!after && compare_left_out(comparer, test_id, difference.test))
        difference.kind = DIFFERENCE_LEFT_OUT;
    if (after && after->verdict != VERDICT_PASS && compare_lists(comparer, difference.kind))
        compare_read_reason(comparer, test_id, &difference);
    difference.regression = difference.kind == DIFFERENCE_NEW_FAILURE || difference.kind == DIFFERENCE_LOST;
    comparer_add(comparer, difference);
}

static bool compare_keeps(Comparer *comparer, int64_t test_id) {
    const TestFilter *filter = &comparer->comparison->filter;
    if (!filter->keeps)
        return true;
    arena_reset(&comparer->test_scratch);
    return filter->keeps(filter->self, brief_name(comparer->store, &comparer->test_scratch, test_id));
}

static void compare_seek(SideReader *side, int64_t number) {
    side->number = side->step_id && sheet_seek(side->sheet, side->run_id, side->step_id, number)
                       ? side->sheet->number
                       : INT64_MAX;
}

static void compare_sheets(Comparer *comparer, SideReader *before, SideReader *after) {
    int64_t number = MINIMUM(before->number, after->number);
    SideReader *sides[] = {before, after};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[i]->number == number)
            points_read_sheet(sides[i]->sheet, POINTS_REUSED_TOO, sides[i]->points, 1);
        else
            memset(sides[i]->points, 0, sizeof sides[i]->points);
    for (size_t slot = 0; slot < STRIP_LENGTH; slot++) {
        const Point *old_point = &before->points[slot], *new_point = &after->points[slot];
        int64_t test_id = number * STRIP_LENGTH + (int64_t)slot;
        if ((old_point->present || new_point->present) && compare_keeps(comparer, test_id))
            compare_test(comparer, test_id, old_point->present ? old_point : NULL,
                         new_point->present ? new_point : NULL);
    }
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[i]->number == number)
            compare_seek(sides[i], number + 1);
}

static SideReader compare_begin_side(Comparer *comparer, const RunRecord *run, const StepRecord *step) {
    SideReader side = {run->id, step ? step->id : 0, .sheet = sheet_new(&comparer->scratch, comparer->store)};
    if (side.step_id)
        query_require_run(comparer->store, run->id);
    compare_seek(&side, 0);
    return side;
}

static void compare_pair(Comparer *comparer, StepPair *pair) {
    Comparison *comparison = comparer->comparison;
    comparer->pair = pair;
    memset(&comparer->passes, 0, sizeof comparer->passes);
    compare_find_runs_between(comparer);
    compare_read_origins(comparer);
    SideReader before = compare_begin_side(comparer, &comparison->before.run, pair->before);
    SideReader after = compare_begin_side(comparer, &comparison->after.run, pair->after);
    comparer->before_sheet = before.sheet;
    comparer->after_sheet = after.sheet;
    while (MINIMUM(before.number, after.number) != INT64_MAX)
        compare_sheets(comparer, &before, &after);
    if (comparer->passes.count)
        metrics_compare(comparer);
    arena_release(&comparer->scratch);
    arena_release(&comparer->test_scratch);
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
        mean.too_short += part.too_short;
        mean.unlike += part.unlike;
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
    database_begin_reading(store);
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
