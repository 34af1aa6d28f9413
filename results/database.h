// Private to results/: SQLite with cached statements and a sticky error. After the first failure every call
// does nothing, so a series of them needs one check, by database_finish.
#ifndef RESULTS_DATABASE_H
#define RESULTS_DATABASE_H

#include "results/store.h"
#include "support/table.h"

#include <sqlite3.h>
#include <sys/stat.h>
#include <zstd.h>

struct Store {
    sqlite3 *connection;
    const char *path; // as the user gave it
    const char *file; // with links resolved
    StoreWaiter waiter;
    int64_t flushed_changes;
    int64_t announced_run; // that store_begin_run is to replace, or 0
    Arena arena;
    Arena scratch;    // emptied by database_finish
    Table statements; // by their text
    ZSTD_CCtx *compressor;
    bool is_impatient;                       // while database_try_writing runs
    int lock_descriptor, reserve_descriptor; // -1 until needed

    // For a user who may only read (see access.c).
    const char *refusal;     // why nothing may be written; NULL if it may
    int file_descriptor;     // holds a read lock, or is -1
    bool is_bare;            // there was no log to share, so SQLite takes the file never to change
    struct stat file_status; // by which we know that it has not
    bool is_copy;            // the connection is to a private copy

    bool failed;
    Error failure;
};

// The source is the file that a merge has attached.
typedef enum DatabaseSchema { DATABASE_MAIN, DATABASE_SOURCE } DatabaseSchema;

// The statement with that schema's name between its halves.
#define DATABASE_IN(schema, head, tail) ((schema) == DATABASE_MAIN ? head "main." tail : head "source." tail)

// `types` has a letter for each argument: i int64_t, t text or NULL, m Measure,
// b Bytes, r an int64_t row id for which 0 is NULL, and last of all * an array with a Measure for each
// parameter that is left.
sqlite3_stmt *database_query(Store *store, const char *sql, const char *types, ...);
// False at the end of the rows, or on failure.
bool database_next(Store *store, sqlite3_stmt *statement);
// Runs a statement to its end. Returns the first column of its first row, or 0.
int64_t database_execute(Store *store, const char *sql, const char *types, ...);
void database_run_script(Store *store, const char *sql);

void database_fail(Store *store, const char *message);
// Fails if a bare file has been written since it was opened: what was read may then be a mixture.
void database_check_unchanged(Store *store);
// SQLite's busy handler, for the store `self`. Sleeps a little, unless it is time to give up.
int database_wait(void *self, int tries);
// Closes the connection with its statements, if there is one.
void database_disconnect(Store *store);

// Whatever is read until database_finish is of one moment.
void database_begin_reading(Store *store);
void database_begin_writing(Store *store);
// For work that can be put off: fails unless the write lock is to be had within a moment.
void database_try_writing(Store *store);
// Commits an open transaction, or rolls it back and reports the first failure.
bool database_finish(Store *store, Error *error);

// NULL for NULL.
const char *database_text(Arena *arena, sqlite3_stmt *row, int column);
Measure database_measure(sqlite3_stmt *row, int column);

#endif
