// Private to results/compare/: the state of one comparison, shared by its verdicts and its metrics.
#ifndef RESULTS_COMPARE_COMPARER_H
#define RESULTS_COMPARE_COMPARER_H

#include "results/compare/compare.h"
#include "results/compare/scope.h"
#include "results/points.h"

// A test that passed on both sides.
typedef struct PointPair {
    int64_t test_id;
    const Point *before, *after;
} PointPair;

typedef struct RunStep {
    int64_t run_id, step_id;
    Sheet *sheet; // to read it with
} RunStep;

enum { COMPARER_HISTORY_LIMIT = 8 };

typedef struct Comparer {
    Store *store;
    Arena *arena;
    Comparison *comparison;
    Scope scope;
    bool alike;         // see pairing_match_steps
    RunRecordList runs; // all, in ORDER_OF_EVENTS

    // For the pair in hand.
    Arena scratch;
    StepPair *pair;
    Sheet *before_sheet, *after_sheet; // that hold the test in hand, on the sides that have it
    Arena test_scratch;
    VECTOR(PointPair) passes;
    Table origins;           // of the later side
    VECTOR(RunStep) between; // the runs of either step between the two sides, newest first
    RunStep
        history[COMPARER_HISTORY_LIMIT]; // the latest runs of the step on that machine, up to the first side
    size_t history_count;
} Comparer;

// Copies the name.
void comparer_add(Comparer *comparer, Difference difference);

// From those of the pairs.
void comparer_take_overall_means(Comparison *comparison);

// Takes the means of the pair in hand, and adds the differences that stand out.
void metrics_compare(Comparer *comparer);

#endif
