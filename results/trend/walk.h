// Private to results/trend/: takes each test of a track from a checkpoint through some later runs.
#ifndef RESULTS_TREND_WALK_H
#define RESULTS_TREND_WALK_H

#include "results/series.h"
#include "results/trend/checkpoint.h"
#include "results/trend/fold.h"

// It must not outlast its transaction. For each sheet in turn: walk_next_sheet; then nothing, or else
// walk_read_sheet, and walk_take_test or nothing for each slot in order. Slots may be skipped only if there
// is no checkpoint.
typedef struct Walk {
    Store *store;
    Checkpoint from;
    size_t end;         // the position at which it stops
    TrackTotal *totals; // of the tests taken; only their tallies
    Means means;
    SeriesReader *series;
    int64_t number; // of the sheet in hand
    Arena scratch;  // for the sheet in hand
    Tape past;
    bool has_past;
    Fold fold; // of the test in hand
} Walk;

// It lives in `arena`, apart from what walk_end releases.
Walk *walk_begin(Store *store, Arena *arena, const Track *track, Checkpoint from, size_t end);
bool walk_next_sheet(Walk *walk);
void walk_read_sheet(Walk *walk);
// False if the track has had no result for it.
bool walk_take_test(Walk *walk, size_t slot);
void walk_end(Walk *walk);

// Writes a checkpoint for the track, in a transaction of its own, if enough runs have come since the last.
bool walk_save_progress(Store *store, const Track *track, Error *error);

#endif
