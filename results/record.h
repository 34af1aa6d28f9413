// Private to results/: writing, within the caller's transaction.
#ifndef RESULTS_RECORD_H
#define RESULTS_RECORD_H

#include "results/database.h"
#include "results/fields.h"

// The id of a name, which is added if it is new.
int64_t record_test(Store *store, const char *name);

// Stores the texts and logs of a result, and gives their ids with its numbers.
Row record_row(Store *store, const Result *result);

// Leaves the strips, logs and names that the run used.
void record_delete_run(Store *store, int64_t run_id);

#endif
