// Opening and closing the database.
#include "results/liveness.h"
#include "results/schema.h"

#include <stdlib.h>
#include <unistd.h>

enum { STORE_BUSY_MILLISECONDS = 120 * 1000 };

static bool store_connect(Store *store, StoreMode mode, Error *error) {
    if (mode == STORE_EXISTING && !file_exists(store->path))
        return error_set(error,
                         "there are no results at %s; 'tcrun run' records some, --db names another file",
                         store->path);
    if (mode == STORE_CREATE && !file_make_directories(path_directory(&store->scratch, store->path), error))
        return false;
    // With a directory in front, names such as ":memory:" and "file:x" are plain files too.
    const char *path = path_join(&store->scratch, ".", store->path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(path, &store->connection, flags, NULL) != SQLITE_OK)
        return error_set(error, "%s: %s", store->path, sqlite3_errmsg(store->connection));
    sqlite3_busy_timeout(store->connection, STORE_BUSY_MILLISECONDS);
    schema_prepare(store, mode);
    if (!database_finish(store, error))
        return false;
    // With a write-ahead log this can lose the last results to a power cut, but not to a killed process.
    database_run_script(store, "PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16384");
    liveness_mark_dead_runs(store);
    return database_finish(store, error);
}

Store *store_open(const char *path, StoreMode mode, Error *error) {
    Store *store = memory_resize(NULL, sizeof *store);
    *store = (Store){.lock_descriptor = -1};
    store->path = text_copy(&store->arena, path);
    if (store_connect(store, mode, error))
        return store;
    store_close(store);
    return NULL;
}

void store_shrink_cache(Store *store) {
    sqlite3_exec(store->connection, "PRAGMA cache_size = -2048", NULL, NULL, NULL);
}

void store_close(Store *store) {
    if (!store)
        return;
    for (size_t i = 0; i < store->statements.capacity; i++)
        sqlite3_finalize(store->statements.slots[i].value);
    sqlite3_close(store->connection);
    if (store->lock_descriptor >= 0)
        close(store->lock_descriptor);
    ZSTD_freeCCtx(store->compressor);
    arena_release(&store->arena);
    arena_release(&store->scratch);
    free(store);
}
