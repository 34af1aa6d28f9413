// Private to results/: SQLite with cached statements and a sticky error. After the first failure every call
// does nothing, so a series of them needs one check, by database_finish.
#ifndef RESULTS_DATABASE_H
#define RESULTS_DATABASE_H

#include "results/store.h"
#include "support/table.h"

#include <sqlite3.h>
#include <zstd.h>

struct Store {
    sqlite3 *connection;
    const char *path;
    Arena arena;
    Arena scratch;    // emptied by database_finish
    Table statements; // by their text
    ZSTD_CCtx *compressor;
    const struct PointQuery *point_query; // while points_read runs
    bool has_point_function;
    int lock_descriptor; // -1 until needed
    bool failed;
    Error failure;
};

// `types` has a letter for each argument: i int64_t, t text or NULL, m Measure,
// b Bytes, r an int64_t row id for which 0 is NULL.
sqlite3_stmt *database_query(Store *store, const char *sql, const char *types, ...);
// False at the end of the rows, or on failure.
bool database_next(Store *store, sqlite3_stmt *statement);
// Runs a statement to its end. Returns the first column of its first row, or 0.
int64_t database_execute(Store *store, const char *sql, const char *types, ...);
void database_run_script(Store *store, const char *sql);

void database_fail(Store *store, const char *message);
void database_begin_writing(Store *store);
// Commits an open transaction, or rolls it back and reports the first failure.
bool database_finish(Store *store, Error *error);

// NULL for NULL.
const char *database_text(Arena *arena, sqlite3_stmt *row, int column);
Measure database_measure(sqlite3_stmt *row, int column);

#endif
