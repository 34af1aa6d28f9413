// Private to results/: a run is recorded in rows, which are cheap to add, and packed into sheets once it has
// ended. It reads the same either way, so packing may be put off or cut short. A packed run has a stamp.
#ifndef RESULTS_PACK_H
#define RESULTS_PACK_H

#include "results/database.h"

// These work within the caller's transaction, and do nothing to a run that is that way already.
void pack_run(Store *store, int64_t run_id);
void pack_turn_to_rows(Store *store, int64_t run_id);

// Each in a transaction of its own. Says nothing of a full disk or of another program's lock: whoever
// opens the database next goes on.
void pack_ended_runs(Store *store);

Tally pack_read_tally(Store *store, int64_t run_id, int64_t step_id);

#endif
