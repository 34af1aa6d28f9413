// Finding the test that the user means.
#ifndef RUNNER_CLI_LOOKUP_H
#define RUNNER_CLI_LOOKUP_H

#include "results/store.h"

// The full name; else the one name that ends with these components; else the one that contains the text.
// NULL if there is none.
const char *lookup_test(Store *store, Arena *arena, int64_t run_id, const StepRecordList *steps,
                        const char *wanted, Error *error);
// The same, or the file or the .exp that hosted checks came from.
const char *lookup_test_or_origin(Store *store, Arena *arena, int64_t run_id, const StepRecordList *steps,
                                  const char *wanted, Error *error);

#endif
