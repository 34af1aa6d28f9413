// Statements, transactions and errors.
#include "results/database.h"

#include <unistd.h>

enum { DATABASE_PAUSE_MILLISECONDS = 10, DATABASE_PATIENCE_SECONDS = 120, DATABASE_IMPATIENT_TRIES = 10 };

void database_fail(Store *store, const char *message) {
    if (!store->failed)
        error_set(&store->failure, "%s: %s", store->path, message);
    store->failed = true;
}

static void database_check(Store *store, int code) {
    if (code == SQLITE_READONLY && store->refusal)
        database_fail(store, store->refusal);
    else if (code == SQLITE_BUSY)
        database_fail(store, "another program keeps it locked");
    else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        database_fail(store, sqlite3_errmsg(store->connection));
}

void database_check_unchanged(Store *store) {
    const struct stat *then = &store->file_status;
    struct stat now;
    if (!store->is_bare ||
        (fstat(store->file_descriptor, &now) == 0 && now.st_size == then->st_size &&
         now.st_mtim.tv_sec == then->st_mtim.tv_sec && now.st_mtim.tv_nsec == then->st_mtim.tv_nsec))
        return;
    store->failed = false; // this explains any other failure
    database_fail(store, "a run was recorded while it was being read; try again");
}

int database_wait(void *self, int tries) {
    const Store *store = self;
    const StoreWaiter *waiter = &store->waiter;
    if (store->is_impatient && tries >= DATABASE_IMPATIENT_TRIES)
        return false;
    double seconds = tries * (DATABASE_PAUSE_MILLISECONDS / 1000.0);
    if (waiter->persists ? !waiter->persists(waiter->self, seconds) : seconds >= DATABASE_PATIENCE_SECONDS)
        return false;
    sqlite3_sleep(DATABASE_PAUSE_MILLISECONDS);
    return true;
}

void database_disconnect(Store *store) {
    for (size_t i = 0; i < store->statements.capacity; i++)
        sqlite3_finalize(store->statements.slots[i].value);
    store->statements = (Table){0};
    sqlite3_close(store->connection);
    store->connection = NULL;
    if (store->file_descriptor >= 0)
        close(store->file_descriptor);
    store->file_descriptor = -1;
    store->is_bare = false;
}

static int database_bind_measures(sqlite3_stmt *statement, int first, const Measure *measures) {
    int code = SQLITE_OK;
    for (int index = first; index <= sqlite3_bind_parameter_count(statement) && code == SQLITE_OK;
         index++, measures++)
        code = measures->known ? sqlite3_bind_int64(statement, index, measures->value)
                               : sqlite3_bind_null(statement, index);
    return code;
}

static int database_bind(sqlite3_stmt *statement, int index, char type, va_list *arguments) {
    if (type == '*')
        return database_bind_measures(statement, index, va_arg(*arguments, const Measure *));
    if (type == 't')
        return sqlite3_bind_text(statement, index, va_arg(*arguments, const char *), -1, SQLITE_STATIC);
    if (type == 'b') {
        Bytes bytes = va_arg(*arguments, Bytes);
        return sqlite3_bind_blob64(statement, index, bytes.data, bytes.size, SQLITE_STATIC);
    }
    Measure number = type == 'm' ? va_arg(*arguments, Measure) : (Measure){true, va_arg(*arguments, int64_t)};
    if (!number.known || (type == 'r' && number.value == 0))
        return sqlite3_bind_null(statement, index);
    return sqlite3_bind_int64(statement, index, number.value);
}

static sqlite3_stmt *database_prepare(Store *store, const char *sql, const char *types, va_list *arguments) {
    sqlite3_stmt *statement = table_get(&store->statements, sql);
    if (!statement && !store->failed) {
        database_check(store, sqlite3_prepare_v2(store->connection, sql, -1, &statement, NULL));
        table_put(&store->arena, &store->statements, text_copy(&store->arena, sql), statement);
    }
    sqlite3_reset(statement);
    for (int i = 0; types[i] && !store->failed; i++)
        database_check(store, database_bind(statement, i + 1, types[i], arguments));
    return statement;
}

sqlite3_stmt *database_query(Store *store, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = database_prepare(store, sql, types, &arguments);
    va_end(arguments);
    return statement;
}

bool database_next(Store *store, sqlite3_stmt *statement) {
    int code = store->failed ? SQLITE_DONE : sqlite3_step(statement);
    database_check(store, code);
    if (code != SQLITE_ROW)
        sqlite3_reset(statement);
    return code == SQLITE_ROW;
}

int64_t database_execute(Store *store, const char *sql, const char *types, ...) {
    va_list arguments;
    va_start(arguments, types);
    sqlite3_stmt *statement = database_prepare(store, sql, types, &arguments);
    va_end(arguments);
    if (!database_next(store, statement))
        return 0;
    int64_t value = sqlite3_column_int64(statement, 0);
    while (database_next(store, statement))
        continue;
    return value;
}

void database_run_script(Store *store, const char *sql) {
    if (!store->failed)
        database_check(store, sqlite3_exec(store->connection, sql, NULL, NULL, NULL));
}

void database_begin_reading(Store *store) {
    database_execute(store, "BEGIN", "");
}

// Taking the write lock first lets SQLite wait for it; a reader that turns writer could only fail.
void database_begin_writing(Store *store) {
    database_execute(store, "BEGIN IMMEDIATE", "");
}

void database_try_writing(Store *store) {
    store->is_impatient = true;
    database_begin_writing(store);
    store->is_impatient = false;
}

bool database_finish(Store *store, Error *error) {
    if (!store->failed && !sqlite3_get_autocommit(store->connection))
        database_execute(store, "COMMIT", "");
    database_check_unchanged(store);
    arena_reset(&store->scratch);
    if (!store->failed)
        return true;
    if (store->connection)
        sqlite3_exec(store->connection, "ROLLBACK", NULL, NULL, NULL);
    store->failed = false;
    *error = store->failure;
    return false;
}

const char *database_text(Arena *arena, sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text_copy(arena, text) : NULL;
}

Measure database_measure(sqlite3_stmt *row, int column) {
    bool known = sqlite3_column_type(row, column) != SQLITE_NULL;
    return (Measure){known, sqlite3_column_int64(row, column)};
}
