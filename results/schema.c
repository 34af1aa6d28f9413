// A file's format is its user_version. An upgrade is one transaction, so one that is killed changes nothing.
#include "results/schema.h"

#include "results/access.h"
#include "results/migration.h"

enum { SCHEMA_APPLICATION_ID = 0x7463726e }; // "tcrn"

// One statement reads all three facts, so that another process creating the file is not seen halfway.
static int64_t schema_check_version(Store *store, StoreMode mode) {
    int64_t version = database_execute(
        store,
        "SELECT CASE WHEN application_id = ? AND user_version > 0 THEN user_version"
        " WHEN application_id = 0 AND user_version = 0 AND NOT EXISTS (SELECT 1 FROM sqlite_schema) THEN 0"
        " ELSE -1 END FROM pragma_application_id, pragma_user_version",
        "i", (int64_t)SCHEMA_APPLICATION_ID);
    if (version < 0)
        database_fail(store, "this is not a tcrun database; name another file with --db");
    else if (version == 0 && mode == STORE_EXISTING)
        database_fail(store, "there are no runs here yet; 'tcrun run' records one");
    else if (version > 0 && version < MIGRATION_OLDEST_FORMAT)
        database_fail(store, "a tcrun from before the first release wrote this database (format 1); "
                             "move it away to start a new one, or name another file with --db");
    else if (version > MIGRATION_NEWEST_FORMAT)
        database_fail(store, text_format(&store->scratch,
                                         "a newer tcrun wrote this database (format %lld; this one reads up "
                                         "to %lld); upgrade tcrun, or name another file with --db",
                                         (long long)version, (long long)MIGRATION_NEWEST_FORMAT));
    return version;
}

// SQLite does not wait for the lock that this change needs.
static void schema_enable_write_ahead_log(Store *store) {
    for (int tries = 0; tries < 1000; tries++) {
        if (sqlite3_exec(store->connection, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) != SQLITE_BUSY)
            return;
        sqlite3_sleep(10);
    }
}

void schema_prepare(Store *store, StoreMode mode) {
    if (schema_check_version(store, mode) == MIGRATION_NEWEST_FORMAT || store->failed)
        return;
    if (store->refusal)
        access_turn_to_copy(store);
    else
        schema_enable_write_ahead_log(store);
    database_begin_writing(store);
    int64_t version = schema_check_version(store, mode);
    if (version < MIGRATION_NEWEST_FORMAT)
        migration_apply(store, version);
    database_run_script(store,
                        text_format(&store->scratch, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                                    SCHEMA_APPLICATION_ID, (int)MIGRATION_NEWEST_FORMAT));
}
