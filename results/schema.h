// Private to results/: the layout of the database and its upgrades.
#ifndef RESULTS_SCHEMA_H
#define RESULTS_SCHEMA_H

#include "results/database.h"

// Creates or upgrades the tables. Writes nothing to a file that is not ours, or is in a format that we do not
// read.
void schema_prepare(Store *store, StoreMode mode);

#endif
