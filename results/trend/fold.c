#include "results/trend/fold.h"

#include <math.h>
#include <stdlib.h>

void fold_clear(Fold *fold) {
    arena_reset(&fold->arena);
    fold->verdicts = (VerdictHistory){0};
    fold->changes = (ChangeList){0};
    fold->size = fold->size_position = 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!fold->members[metric].value)
            continue;
        fold->members[metric] = (MeanMember){0};
        for (size_t timing = 0; timing < FOLD_TIMINGS; timing++)
            fold->windows[metric][timing].count = 0;
    }
}

// Every change of size counts, even in a test that fails.
static void fold_add_size(Fold *fold, int64_t size, uint32_t position) {
    if (fold->size && fold->size != size)
        VECTOR_PUSH(&fold->arena, &fold->changes,
                    (Change){NULL, NULL, METRIC_TEXT_BYTES, fold->size_position, position, (double)fold->size,
                             (double)size});
    fold->size = size;
    fold->size_position = position;
}

static void fold_add_metric(Fold *fold, Means *means, Metric metric, const Point *points, size_t first,
                            size_t count) {
    MeanMember *member = &fold->members[metric];
    for (size_t i = 0; i < count; i++) {
        const Point *point = &points[i];
        int64_t value = point->values[metric];
        uint32_t position = (uint32_t)(first + i);
        means_count_member(means, member, metric, point, position);
        if (value <= 0 || !verdict_passed(point->verdict))
            continue;
        double logarithm = value == member->value ? member->logarithm : log((double)value);
        means_add(means, member, metric, point, position, logarithm);
        if (metric != METRIC_TEXT_BYTES)
            window_add(&fold->windows[metric][point_timing(point, metric) % FOLD_TIMINGS], &fold->arena,
                       metric, (WindowEntry){value, logarithm, point->code_hash, position}, &fold->changes);
    }
}

void fold_add(Fold *fold, Means *means, const Point *points, size_t first, size_t count) {
    bool is_measured[METRIC_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        const Point *point = &points[i];
        if (!point->present)
            continue;
        verdicts_add(&fold->verdicts, point, (uint32_t)(first + i));
        if (point->values[METRIC_TEXT_BYTES] > 0)
            fold_add_size(fold, point->values[METRIC_TEXT_BYTES], (uint32_t)(first + i));
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            is_measured[metric] |= point->values[metric] > 0;
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (is_measured[metric] || fold->members[metric].value)
            fold_add_metric(fold, means, metric, points, first, count);
}

static void fold_transfer_changes(Fold *fold, Tape *tape, size_t run_count) {
    size_t count = tape_index(tape, (uint32_t)fold->changes.count, run_count * METRIC_COUNT);
    for (size_t i = 0; i < count && !tape->is_damaged; i++) {
        if (i == fold->changes.count)
            VECTOR_PUSH(&fold->arena, &fold->changes, (Change){0});
        Change *change = &fold->changes.items[i];
        change->metric = (Metric)tape_index(tape, change->metric, METRIC_COUNT);
        change->previous = tape_index(tape, change->previous, run_count);
        change->position = tape_index(tape, change->position, run_count);
        change->before = tape_real(tape, change->before);
        change->after = tape_real(tape, change->after);
    }
}

static void fold_transfer_metric(Fold *fold, Tape *tape, Metric metric, size_t run_count) {
    means_transfer_member(&fold->members[metric], tape);
    for (Window *window = fold->windows[metric];
         fold->members[metric].value && window < fold->windows[metric] + FOLD_TIMINGS; window++)
        if (tape_number(tape, window->count != 0))
            window_transfer(window, tape, run_count);
}

void fold_transfer(Fold *fold, Tape *tape, size_t run_count) {
    if (!tape_number(tape, fold->verdicts.count != 0))
        return;
    verdicts_transfer(&fold->verdicts, tape, run_count);
    fold_transfer_changes(fold, tape, run_count);
    fold->size = tape_near(tape, fold->size, 0);
    fold->size_position = tape_index(tape, fold->size_position, run_count);
    uint64_t measured = 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        measured |= (uint64_t)(fold->members[metric].value != 0) << metric;
    measured = tape_number(tape, measured);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (measured >> metric & 1)
            fold_transfer_metric(fold, tape, metric, run_count);
}

static int fold_compare_changes(const void *left, const void *right) {
    const Change *a = left, *b = right;
    return a->metric != b->metric ? (int)a->metric - (int)b->metric
                                  : (a->position > b->position) - (a->position < b->position);
}

void fold_finish(Fold *fold) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        for (size_t timing = 0; fold->members[metric].value && timing < FOLD_TIMINGS; timing++)
            window_find_changes(&fold->windows[metric][timing], &fold->arena, metric, &fold->changes);
    if (fold->changes.count)
        qsort(fold->changes.items, fold->changes.count, sizeof(Change), fold_compare_changes);
}
