// Private to results/: the SQL that makes each format of the database.
#ifndef RESULTS_MIGRATION_H
#define RESULTS_MIGRATION_H

#include "results/database.h"

enum { MIGRATION_OLDEST_FORMAT = 2, MIGRATION_NEWEST_FORMAT = 6 };

// Takes the tables from a format, or 0 for an empty file, to the newest, within the caller's transaction.
void migration_apply(Store *store, int64_t format);

#endif
