// Private to results/: writing, within the caller's transaction.
#ifndef RESULTS_RECORD_H
#define RESULTS_RECORD_H

#include "results/database.h"

// The id of a name, which is added if it is new.
int64_t record_test(Store *store, const char *name);

// Leaves the logs and names that the run used.
void record_delete_run(Store *store, int64_t run_id);

#endif
