// Private to results/: telling a run in progress from one whose process died.
// A runner locks the byte at its run's number in the file DATABASE-lock. The kernel drops the lock however
// the process ends, and unlike a process id it means the same in every container.
#ifndef RESULTS_LIVENESS_H
#define RESULTS_LIVENESS_H

#include "results/database.h"

// Call before the run's row is committed. The claim lasts until the store is closed.
void liveness_claim(Store *store, int64_t run_id);

// Marks as incomplete the running runs that nobody claims.
void liveness_mark_dead_runs(Store *store);

#endif
