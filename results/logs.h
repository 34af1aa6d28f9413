// Private to results/: commands and output, compressed, and stored once however often they recur.
#ifndef RESULTS_LOGS_H
#define RESULTS_LOGS_H

#include "results/database.h"

// As zstd numbers them.
typedef enum LogsLevel { LOGS_QUICKLY = 1, LOGS_WELL = 3 } LogsLevel;

Bytes logs_compress(Store *store, Arena *arena, Bytes contents, LogsLevel level);

// The row that holds these bytes; 0 if there are none.
int64_t logs_store(Store *store, Bytes contents);

// Unpacks a column that holds what logs_compress made, or NULL.
Bytes logs_read(Store *store, Arena *arena, sqlite3_stmt *row, int column);

#endif
