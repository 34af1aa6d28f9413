// Private to results/trend/: all that must be kept of one test's past, in one track, to go on with later
// runs. Adding runs in several goes leaves it just as adding them at once does.
#ifndef RESULTS_TREND_FOLD_H
#define RESULTS_TREND_FOLD_H

#include "results/trend/means.h"
#include "results/trend/verdicts.h"
#include "results/trend/window.h"

// The ways in which a fresh time may have been taken. Each is a series of its own.
enum { FOLD_TIMINGS = (TIMING_WARM | TIMING_ALONE) + 1 };

typedef struct Fold {
    Arena arena;
    VerdictHistory verdicts; // if it has no results, the rest is empty too
    ChangeList changes;      // those that are settled; without a track or a test
    int64_t size;            // the latest, or 0
    uint32_t size_position;
    MeanMember members[METRIC_COUNT];
    Window windows[METRIC_COUNT][FOLD_TIMINGS];
} Fold;

// Takes a zeroed or a used one. Release its arena at the end.
void fold_clear(Fold *fold);
// Adds the points of `count` runs from position `first` on, to the means as well.
void fold_add(Fold *fold, Means *means, const Point *points, size_t first, size_t count);
// To read, clear it first.
void fold_transfer(Fold *fold, Tape *tape, size_t run_count);
// Adds the changes that are not settled, and sorts all by metric and position. No run may be added after it.
void fold_finish(Fold *fold);

#endif
