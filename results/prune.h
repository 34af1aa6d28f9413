// Expiring old runs.
#ifndef RESULTS_PRUNE_H
#define RESULTS_PRUNE_H

#include "results/store.h"

// A run goes only if both limits let it, and it is neither pinned nor running.
typedef struct PrunePolicy {
    unsigned kept_runs; // the newest so many stay
    unsigned kept_days; // so do those that started within so many days; 0 for no such limit
    bool dry_run;
} PrunePolicy;

typedef struct Pruning {
    RunRecordList deleted, spared; // oldest first; the spared are those that only a pin saved
    int64_t bytes_before, bytes_after;
} Pruning;

// Deletes the runs in one transaction, with the logs and names that only they used, and then shrinks the
// file.
bool prune_runs(Store *store, Arena *arena, PrunePolicy policy, Pruning *pruning, Error *error);

bool prune_set_pin(Store *store, int64_t run_id, bool pinned, Error *error);

#endif
