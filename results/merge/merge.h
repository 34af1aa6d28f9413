// Bringing the runs of other databases into one, and joining shards into whole runs.
#ifndef RESULTS_MERGE_MERGE_H
#define RESULTS_MERGE_MERGE_H

#include "results/store.h"

typedef struct MergedRun {
    RunRecord run;       // as it now stands
    bool changed;        // by this merge; if not, all of it was there already
    bool joined;         // from shards that the files hold
    const char *missing; // such as "shard 2/3 is missing", or NULL
} MergedRun;

typedef struct MergeOutcome {
    VECTOR(MergedRun) runs; // that the files' runs went into, oldest first
    TextList problems;      // files and runs that could not be merged; the rest were
    TextList notices;
} MergeOutcome;

// A run that is already there is left alone, so merging again changes nothing. Each run or shard is one
// transaction. Shards that were recorded in `store` itself are joined too, if it is among the `paths` or they
// belong with shards that are. `machine` names the runs that are joined; NULL names them after their shards'.
bool merge_files(Store *store, Arena *arena, const TextList *paths, const char *machine,
                 MergeOutcome *outcome, Error *error);

#endif
