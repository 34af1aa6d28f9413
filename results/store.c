// Opening and closing the database.
#include "results/access.h"
#include "results/liveness.h"
#include "results/pack.h"
#include "results/rows.h"
#include "results/schema.h"

#include <stdlib.h>
#include <unistd.h>

enum { STORE_FLUSH_TRIES = 250, STORE_FLUSH_PAUSE_MILLISECONDS = 20 };

// Who may only read sees what the owner would: whatever opening changes is changed in a copy.
static bool store_connect(Store *store, StoreMode mode, Error *error) {
    if (mode == STORE_EXISTING && !file_exists(store->path))
        return error_set(error,
                         "there are no results at %s; 'tcrun run' records some, --db names another file",
                         store->path);
    if (mode == STORE_CREATE && !file_make_directories(path_directory(&store->scratch, store->path), error))
        return false;
    access_connect(store, mode);
    schema_prepare(store, mode);
    if (!database_finish(store, error))
        return false;
    // With a write-ahead log this can lose the last results to a power cut, but not to a killed process.
    database_run_script(store, "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16384");
    liveness_mark_dead_runs(store);
    if (store->refusal)
        database_run_script(store, "PRAGMA query_only = 1");
    rows_register(store);
    if (!database_finish(store, error))
        return false;
    pack_ended_runs(store);
    return true;
}

Store *store_open_waiting(const char *path, StoreMode mode, StoreWaiter waiter, Error *error) {
    Store *store = memory_resize(NULL, sizeof *store);
    *store =
        (Store){.waiter = waiter, .lock_descriptor = -1, .reserve_descriptor = -1, .file_descriptor = -1};
    store->path = text_copy(&store->arena, path);
    if (store_connect(store, mode, error))
        return store;
    store_close(store);
    return NULL;
}

Store *store_open(const char *path, StoreMode mode, Error *error) {
    return store_open_waiting(path, mode, (StoreWaiter){0}, error);
}

bool store_is_read_only(const Store *store) {
    return store->refusal;
}

void store_shrink_cache(Store *store) {
    sqlite3_exec(store->connection, "PRAGMA cache_size = -2048", NULL, NULL, NULL);
}

// A passive checkpoint keeps no other runner waiting. What those add meanwhile is theirs to flush, and a log
// that has become shorter was copied whole before it began again.
bool store_flush(Store *store) {
    int64_t changes = store->connection ? sqlite3_total_changes64(store->connection) : 0;
    if (store->refusal || changes == store->flushed_changes)
        return true;
    store->flushed_changes = changes;
    for (int tries = 0, wanted = -1; tries < STORE_FLUSH_TRIES; tries++) {
        int logged, copied;
        int code =
            sqlite3_wal_checkpoint_v2(store->connection, "main", SQLITE_CHECKPOINT_PASSIVE, &logged, &copied);
        if (code != SQLITE_OK && code != SQLITE_BUSY)
            return false;
        wanted = wanted < 0 ? logged : wanted;
        if (code == SQLITE_OK && copied >= MINIMUM(wanted, logged))
            return true;
        sqlite3_sleep(STORE_FLUSH_PAUSE_MILLISECONDS);
    }
    return false;
}

void store_close(Store *store) {
    if (!store)
        return;
    store_flush(store);
    database_disconnect(store);
    if (store->lock_descriptor >= 0)
        close(store->lock_descriptor);
    if (store->reserve_descriptor >= 0)
        close(store->reserve_descriptor);
    ZSTD_freeCCtx(store->compressor);
    arena_release(&store->arena);
    arena_release(&store->scratch);
    free(store);
}
