// Private to results/: the numbers that keep hosted checks of one name apart.
#ifndef RESULTS_REPEATS_H
#define RESULTS_REPEATS_H

#include "results/database.h"

// Within the caller's transaction. Also takes back the rows that were set aside by negating their `test_id`.
void repeats_renumber(Store *store, int64_t run_id, int64_t step_id);

#endif
