// Private to results/: the state of a track's analysis after its first so many runs. It is derived, and
// counts only while just those runs, with the same stamps, still begin the track.
#ifndef RESULTS_TREND_CHECKPOINT_H
#define RESULTS_TREND_CHECKPOINT_H

#include "results/database.h"
#include "results/history.h"

// Zeroed, it stands for the start of history.
typedef struct Checkpoint {
    int64_t id;
    size_t run_count;
} Checkpoint;

// The part for the track as a whole. The others have the numbers of sheets.
enum { CHECKPOINT_TOTALS = -1 };

// All work within the caller's transaction.

Checkpoint checkpoint_find(Store *store, const Track *track);
// Moves it on to `run_count` runs. Each part that it has must then be written again.
Checkpoint checkpoint_advance(Store *store, const Track *track, Checkpoint from, size_t run_count);

// The lowest number from this one up that has a part, or INT64_MAX.
int64_t checkpoint_seek(Store *store, Checkpoint checkpoint, int64_t number);
// Empty if there is no such part.
Bytes checkpoint_read(Store *store, Arena *arena, Checkpoint checkpoint, int64_t number);
void checkpoint_write(Store *store, Arena *arena, Checkpoint checkpoint, int64_t number, Bytes state);

// Those of the tracks that have the run.
void checkpoint_delete_those_of(Store *store, const RunRecord *run);

#endif
