// Private to results/: what runs share stays until the last of them is gone.
#ifndef RESULTS_UNUSED_H
#define RESULTS_UNUSED_H

#include "results/database.h"

// Deletes the strips, logs, messages, names and tools that no run has, within the caller's transaction.
void unused_delete(Store *store);

#endif
