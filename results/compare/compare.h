// What differs between two runs, or between configurations of runs.
#ifndef RESULTS_COMPARE_COMPARE_H
#define RESULTS_COMPARE_COMPARE_H

#include "results/store.h"

// In the order in which they are shown.
typedef enum DifferenceKind {
    DIFFERENCE_NEW_FAILURE,   // fails, and did not, or is new
    DIFFERENCE_LOST,          // passed, and is now absent or unsupported
    DIFFERENCE_WORSE,         // a metric rose by more than its noise
    DIFFERENCE_FLAKY,         // passed only when tried again
    DIFFERENCE_EXCUSED,       // is now a known failure
    DIFFERENCE_FIXED,         // failed, even as expected, and now passes
    DIFFERENCE_BETTER,        // a metric fell by more than its noise
    DIFFERENCE_STILL_FAILING, // on both sides
    DIFFERENCE_ADDED,         // is new, and does not fail
    DIFFERENCE_REMOVED,       // is gone, and did not pass
    DIFFERENCE_LEFT_OUT,      // by a filter, a shard or a narrower matrix
    DIFFERENCE_KIND_COUNT
} DifferenceKind;

// The geometric mean of after / before, over the tests that passed on both sides and were measured alike.
typedef struct MeanRatio {
    double ratio;
    size_t count;             // 0 if there is no mean
    size_t too_short, unlike; // times that were left out of it; the latter were taken in different ways
} MeanRatio;

// One side is NULL where the other has a tool more.
typedef struct ToolChange {
    const ToolRecord *before, *after;
} ToolChange;

typedef struct StepPair {
    const StepRecord *before, *after; // one is NULL for a step with no counterpart
    int64_t before_run_id, after_run_id;
    VECTOR(ToolChange) tools;
    MeanRatio means[METRIC_COUNT];
    unsigned regressed_means; // a bit for each Metric; only a gate sets them
    size_t counts[DIFFERENCE_KIND_COUNT];
} StepPair;

typedef struct Difference {
    DifferenceKind kind;
    const StepPair *pair;
    const char *test;
    Verdict before, after;
    int64_t passed_in;  // a run between the two sides, from which `before` is; or 0
    Phase phase;        // of `after`
    const char *reason; // of `after`, or NULL
    Metric metric;      // this and the values are for DIFFERENCE_WORSE and DIFFERENCE_BETTER
    int64_t old_value, new_value;
    bool regression; // a new failure, lost coverage, or a rise in a metric that is too large to wait for a
                     // trend
} Difference;

typedef VECTOR(Difference) DifferenceList;

typedef struct CompareSide {
    RunRecord run;
    StepRecordList steps; // all of the run's, or those picked
} CompareSide;

// A zeroed one keeps every test.
typedef struct TestFilter {
    void *self;
    bool (*keeps)(void *self, const char *test);
} TestFilter;

typedef struct Comparison {
    CompareSide before, after;
    // The user did not choose `before`, so a test that has passed since then counts as having passed.
    bool looks_between;
    unsigned counted_kinds; // a bit for each kind that is only counted in the pairs, and not listed
    TestFilter filter;
    VECTOR(const struct Comparison *) parts; // of the night's other runs; all that follows includes theirs
    VECTOR(StepPair) pairs;
    DifferenceList differences[DIFFERENCE_KIND_COUNT]; // by step and name; metrics by size of change
    MeanRatio means[METRIC_COUNT];
    size_t common;      // tests with a result on both sides
    size_t unsupported; // those of them that are UNSUPPORTED on either
    size_t regressions; // such differences, and steps of `after` that have a step_record_problem
} Comparison;

// The words by which an operand may pick the step.
TextList compare_step_attributes(Arena *arena, const StepRecord *step);
// Keeps the steps that have all the attributes, such as "arm,O2b_sz": a suite, an architecture, an opt, a
// filetype, a compiler, a flag, an mattr or "sandbox". Fails if none has.
bool compare_pick_steps(Arena *arena, const char *attributes, StepRecordList *steps, Error *error);
// Reads RUN or RUN:ATTRIBUTES.
bool compare_read_side(Store *store, Arena *arena, const char *operand, CompareSide *side, Error *error);

// The run that `run` is set against by default: the latest before it of the same tests, or of those of the
// step `step_id` unless that is 0. If any has that step, only such count. In order of weight, it should have
// most of the tests, have left out no more, and have the same architecture and opts, source, compiler, flags
// and machine; then the more steps it shares the better. `previous->id` is 0 if there is none.
bool compare_find_previous(Store *store, Arena *arena, const RunRecord *run, int64_t step_id,
                           RunRecord *previous, Error *error);

// Sets one step of `run` against the same step of its baseline, or one that differs only in compiler and
// flags. Without one, `before` stays zero, and there are no pairs. Tests that are added or left out are only
// counted.
bool compare_step(Store *store, Arena *arena, const RunRecord *run, const StepRecord *step,
                  Comparison *comparison, Error *error);
// Sets `last` against its baseline, and with it the other files that were imported for its revision. Keeps
// the comparison's `filter`.
bool compare_night(Store *store, Arena *arena, const RunRecord *last, Comparison *comparison, Error *error);

// The caller fills in the two sides, `looks_between`, `counted_kinds` and `filter`, and zeroes the rest. What
// is returned lives in `arena`.
bool compare_sides(Store *store, Arena *arena, Comparison *comparison, Error *error);

// Such as "new_failures", and "New failures".
const char *difference_kind_key(DifferenceKind kind);
const char *difference_kind_title(DifferenceKind kind);

#endif
