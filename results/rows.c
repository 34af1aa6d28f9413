// A virtual table over sheets. A strip is read only if the query asks for its column.
#include "results/rows.h"

#include "results/sheet.h"

#include <stdlib.h>

// The first columns. A plan is the number of them that the query fixes.
enum { ROWS_RUN, ROWS_STEP, ROWS_TEST, ROWS_KEYS };

typedef struct RowTable {
    sqlite3_vtab base;
    Store *store;
    DatabaseSchema schema;
} RowTable;

typedef struct RowCursor {
    sqlite3_vtab_cursor base;
    int fixed_keys;
    bool has_ended;
    size_t slot;
    Sheet sheet;
} RowCursor;

static const char *const ROWS_NAMES[] = {
    [DATABASE_MAIN] = "main_results", [DATABASE_SOURCE] = "source_results"};

static int rows_connect(sqlite3 *connection, void *store, int count, const char *const *arguments,
                        sqlite3_vtab **table, char **message) {
    (void)count, (void)message;
    int code = sqlite3_declare_vtab(connection,
                                    "CREATE TABLE x(run_id, configuration_id, test_id, " FIELDS_OF_ROW ")");
    if (code != SQLITE_OK)
        return code;
    RowTable *rows = memory_resize(NULL, sizeof *rows);
    *rows = (RowTable){.store = store,
                       text_equal(arguments[0], ROWS_NAMES[DATABASE_MAIN]) ? DATABASE_MAIN : DATABASE_SOURCE};
    *table = &rows->base;
    return SQLITE_OK;
}

static int rows_disconnect(sqlite3_vtab *table) {
    free(table);
    return SQLITE_OK;
}

static bool rows_use_key(sqlite3_index_info *plan, int key) {
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
        if (constraint->usable && constraint->iColumn == key &&
            constraint->op == SQLITE_INDEX_CONSTRAINT_EQ) {
            plan->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){key + 1, true};
            return true;
        }
    }
    return false;
}

static int rows_plan(sqlite3_vtab *table, sqlite3_index_info *plan) {
    static const int ROW_COUNTS[ROWS_KEYS] = {10000, 1000, 1};
    (void)table;
    while (plan->idxNum < ROWS_KEYS && rows_use_key(plan, plan->idxNum))
        plan->idxNum++;
    if (!plan->idxNum)
        return SQLITE_CONSTRAINT;
    plan->estimatedRows = ROW_COUNTS[plan->idxNum - 1];
    plan->estimatedCost = 50 + (double)plan->estimatedRows;
    return SQLITE_OK;
}

static int rows_open(sqlite3_vtab *table, sqlite3_vtab_cursor **opened) {
    const RowTable *rows = (RowTable *)table;
    RowCursor *cursor = memory_resize(NULL, sizeof *cursor);
    cursor->base = (sqlite3_vtab_cursor){table};
    sheet_begin(&cursor->sheet, rows->store, rows->schema);
    *opened = &cursor->base;
    return SQLITE_OK;
}

static int rows_close(sqlite3_vtab_cursor *cursor) {
    free(cursor);
    return SQLITE_OK;
}

// The store keeps the first failure, and so the better message.
static int rows_status(const RowCursor *cursor) {
    return cursor->sheet.store->failed ? SQLITE_ERROR : SQLITE_OK;
}

static bool rows_seek(RowCursor *cursor, int64_t run_id, int64_t step_id, int64_t number) {
    cursor->slot = 0;
    return (cursor->fixed_keys > ROWS_STEP ? sheet_seek : sheet_seek_in_run)(&cursor->sheet, run_id, step_id,
                                                                             number);
}

static int rows_skip_absent(RowCursor *cursor) {
    Sheet *sheet = &cursor->sheet;
    while (!cursor->has_ended) {
        const bool *known = sheet_strip(sheet, FIELD_VERDICT)->known;
        while (cursor->slot < STRIP_LENGTH && !known[cursor->slot])
            cursor->slot++;
        if (cursor->slot < STRIP_LENGTH)
            break;
        cursor->has_ended = !rows_seek(cursor, sheet->run_id, sheet->step_id, sheet->number + 1);
    }
    return rows_status(cursor);
}

// NULL reads as 0, which is no id.
static int rows_start(sqlite3_vtab_cursor *base, int fixed_keys, const char *text, int count,
                      sqlite3_value **values) {
    (void)text;
    RowCursor *cursor = (RowCursor *)base;
    int64_t keys[ROWS_KEYS] = {0};
    for (int i = 0; i < count && i < ROWS_KEYS; i++)
        keys[i] = sqlite3_value_int64(values[i]);
    cursor->fixed_keys = fixed_keys;
    cursor->slot = (size_t)keys[ROWS_TEST] % STRIP_LENGTH;
    cursor->has_ended = fixed_keys == ROWS_KEYS
                            ? !sheet_find(&cursor->sheet, keys[ROWS_RUN], keys[ROWS_STEP], keys[ROWS_TEST])
                            : !rows_seek(cursor, keys[ROWS_RUN], keys[ROWS_STEP], 0);
    return rows_skip_absent(cursor);
}

static int rows_next(sqlite3_vtab_cursor *base) {
    RowCursor *cursor = (RowCursor *)base;
    cursor->has_ended = cursor->fixed_keys == ROWS_KEYS;
    cursor->slot++;
    return rows_skip_absent(cursor);
}

static int rows_has_ended(sqlite3_vtab_cursor *cursor) {
    return ((RowCursor *)cursor)->has_ended;
}

static Measure rows_value(Sheet *sheet, size_t slot, int column) {
    if (column < ROWS_KEYS)
        return (Measure){true, column == ROWS_RUN    ? sheet->run_id
                               : column == ROWS_STEP ? sheet->step_id
                                                     : sheet_test_id(sheet, slot)};
    if (column - ROWS_KEYS == FIELD_FLAGS)
        return (Measure){true, sheet_flags_at(sheet_flags(sheet), slot)};
    return strip_measure(sheet_strip(sheet, (Field)(column - ROWS_KEYS)), slot);
}

static int rows_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    RowCursor *cursor = (RowCursor *)base;
    Measure value = rows_value(&cursor->sheet, cursor->slot, column);
    if (value.known)
        sqlite3_result_int64(context, value.value);
    return rows_status(cursor);
}

// SQLite asks for it only to tell apart the rows that the arms of an OR find. No query of ours has one on the
// keys.
static int rows_identify(sqlite3_vtab_cursor *cursor, sqlite3_int64 *id) {
    (void)cursor;
    *id = 0;
    return SQLITE_MISUSE;
}

void rows_register(Store *store) {
    static const sqlite3_module MODULE = {.xConnect = rows_connect,
                                          .xDisconnect = rows_disconnect,
                                          .xBestIndex = rows_plan,
                                          .xOpen = rows_open,
                                          .xClose = rows_close,
                                          .xFilter = rows_start,
                                          .xNext = rows_next,
                                          .xEof = rows_has_ended,
                                          .xColumn = rows_column,
                                          .xRowid = rows_identify};
    for (size_t i = 0; i < COUNT_OF(ROWS_NAMES) && !store->failed; i++)
        if (sqlite3_create_module(store->connection, ROWS_NAMES[i], &MODULE, store) != SQLITE_OK)
            database_fail(store, sqlite3_errmsg(store->connection));
}
