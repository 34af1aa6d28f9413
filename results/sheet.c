// A packed sheet names a strip for each field. While a run lies in rows, its sheets name none, and only say
// where there may be rows; triggers make those.
#include "results/sheet.h"

#include <string.h>

enum { SHEET_NOT_LOADED = -1 };

static void sheet_forget(Sheet *sheet) {
    for (Field field = 0; field < FIELD_COUNT; field++)
        sheet->loaded_ids[field] = SHEET_NOT_LOADED;
}

void sheet_begin(Sheet *sheet, Store *store, DatabaseSchema schema) {
    sheet->store = store;
    sheet->schema = schema;
    sheet->run_id = sheet->step_id = sheet->number = SHEET_NOT_LOADED;
    sheet_forget(sheet);
}

Sheet *sheet_new(Arena *arena, Store *store) {
    Sheet *sheet = arena_allocate_uninitialized(arena, sizeof *sheet);
    sheet_begin(sheet, store, DATABASE_MAIN);
    return sheet;
}

bool sheet_seek_in_run(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t number) {
    sqlite3_stmt *row = database_query(
        sheet->store,
        DATABASE_IN(
            sheet->schema, "SELECT " FIELDS_OF_SHEET ", configuration_id, number FROM ",
            "sheets WHERE run_id = ? AND (configuration_id, number) >= (?, ?) ORDER BY configuration_id, number"),
        "iii", run_id, step_id, number);
    if (!database_next(sheet->store, row))
        return false;
    for (int field = 0; field < FIELD_COUNT; field++)
        sheet->strip_ids[field] = sqlite3_column_int64(row, field);
    sheet->run_id = run_id;
    sheet->step_id = sqlite3_column_int64(row, FIELD_COUNT);
    sheet->number = sqlite3_column_int64(row, FIELD_COUNT + 1);
    sheet->has_loaded_rows = false;
    sqlite3_reset(row);
    if (sheet->number < 0 || sheet->number >= SHEET_NUMBER_LIMIT)
        database_fail(sheet->store, "the database is damaged: a test's number is out of range");
    return !sheet->store->failed;
}

bool sheet_seek(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t number) {
    return sheet_seek_in_run(sheet, run_id, step_id, number) && sheet->step_id == step_id;
}

bool sheet_find(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t test_id) {
    int64_t number = test_id / STRIP_LENGTH;
    bool is_there = sheet->run_id == run_id && sheet->step_id == step_id && sheet->number == number;
    return test_id > 0 &&
           (is_there || (sheet_seek(sheet, run_id, step_id, number) && sheet->number == number)) &&
           sheet_strip(sheet, FIELD_VERDICT)->known[test_id % STRIP_LENGTH];
}

// Stored numbers index tables of ours, so they are not taken on trust.
static void sheet_check(Sheet *sheet, Field field) {
    if (field != FIELD_VERDICT && field != FIELD_PHASE)
        return;
    uint64_t limit = field == FIELD_VERDICT ? VERDICT_COUNT : PHASE_COUNT;
    Strip *strip = &sheet->strips[field];
    for (size_t slot = 0; slot < STRIP_LENGTH; slot++)
        if ((uint64_t)strip->values[slot] >= limit) {
            database_fail(sheet->store, "the database is damaged: a verdict or phase is out of range");
            strip->values[slot] = 0;
        }
}

const Strip *sheet_strip(Sheet *sheet, Field field) {
    if (!sheet->strip_ids[FIELD_VERDICT]) {
        if (!sheet->has_loaded_rows)
            sheet_load_rows(sheet);
    } else if (sheet->loaded_ids[field] != sheet->strip_ids[field]) {
        sheet->loaded_ids[field] = sheet->strip_ids[field];
        strip_load(sheet->store, sheet->schema, field, sheet->strip_ids[field], &sheet->strips[field]);
        sheet_check(sheet, field);
    }
    return &sheet->strips[field];
}

SheetFlags sheet_flags(Sheet *sheet) {
    return (SheetFlags){sheet_strip(sheet, FIELD_REUSED), sheet_strip(sheet, FIELD_TIMINGS),
                        sheet_strip(sheet, FIELD_SPELLING)};
}

void sheet_clear(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t number) {
    sheet->run_id = run_id;
    sheet->step_id = step_id;
    sheet->number = number;
    sheet->has_loaded_rows = true;
    memset(sheet->strip_ids, 0, sizeof sheet->strip_ids);
    memset(sheet->strips, 0, sizeof sheet->strips);
    sheet_forget(sheet);
}

static void sheet_set(Sheet *sheet, Field field, size_t slot, bool known, int64_t value) {
    sheet->strips[field].known[slot] = known;
    sheet->strips[field].values[slot] = known ? value : 0;
}

void sheet_set_row(Sheet *sheet, const Row *row) {
    size_t slot = (size_t)row->test_id % STRIP_LENGTH;
    for (Field field = 0; field < FIELD_REUSED; field++)
        sheet_set(sheet, field, slot, row->columns[field].known, row->columns[field].value);
    unsigned flags = (unsigned)row->columns[FIELD_FLAGS].value, spelling = flags >> FLAGS_REPEAT_BIT;
    unsigned timings = (flags & FLAGS_TIMINGS) ^ sheet_usual_timings(flags & 1);
    sheet_set(sheet, FIELD_REUSED, slot, flags & 1, 1);
    sheet_set(sheet, FIELD_TIMINGS, slot, timings, timings);
    sheet_set(sheet, FIELD_SPELLING, slot, spelling, spelling);
}

void sheet_load_rows(Sheet *sheet) {
    sheet_clear(sheet, sheet->run_id, sheet->step_id, sheet->number);
    sqlite3_stmt *stored = database_query(
        sheet->store,
        DATABASE_IN(sheet->schema, "SELECT " FIELDS_OF_ROW ", test_id FROM ",
                    "results WHERE run_id = ? AND configuration_id = ? AND test_id BETWEEN ? AND ?"),
        "iiii", sheet->run_id, sheet->step_id, sheet_test_id(sheet, 0),
        sheet_test_id(sheet, STRIP_LENGTH - 1));
    while (database_next(sheet->store, stored)) {
        Row row = {.test_id = sqlite3_column_int64(stored, FIELD_FLAGS + 1)};
        for (int column = 0; column <= FIELD_FLAGS; column++)
            row.columns[column] = database_measure(stored, column);
        sheet_set_row(sheet, &row);
    }
    sheet_check(sheet, FIELD_VERDICT);
    sheet_check(sheet, FIELD_PHASE);
}

void sheet_store(Sheet *sheet) {
    Measure ids[FIELD_COUNT];
    for (Field field = 0; field < FIELD_COUNT; field++) {
        int64_t id = strip_store(sheet->store, field, &sheet->strips[field]);
        ids[field] = (Measure){id != 0, id};
    }
    if (ids[FIELD_VERDICT].known)
        database_execute(sheet->store,
                         "INSERT INTO main.sheets(run_id, configuration_id, number, " FIELDS_OF_SHEET
                         ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                         "iii*", sheet->run_id, sheet->step_id, sheet->number, ids);
}
