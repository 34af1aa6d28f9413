// Recording runs into a database, and asking it as a user's script would.
#ifndef TESTS_UNIT_RESULTS_FIXTURE_H
#define TESTS_UNIT_RESULTS_FIXTURE_H

#include "results/store.h"
#include "tests/unit/unit.h"

typedef struct Recording {
    Store *store;
    RunRecord run;
    StepRecordList steps;
} Recording;

// Creates the file if need be.
Store *fixture_open(const char *path);
// The run gets a machine, and is its only shard unless it says otherwise.
Recording fixture_begin(Store *store, RunRecord run, size_t step_count, size_t planned);
// To the first step.
void fixture_add(const Recording *recording, const Result *results, size_t count);
void fixture_end(const Recording *recording);

// In r.db, without the store. All values of all rows, with spaces between.
const char *fixture_sql(const char *statement);

#endif
