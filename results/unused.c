// Mark and sweep. Nights share most strips, so each is read only once for each field that it serves.
#include "results/unused.h"

#include "results/sheet.h"

#include <limits.h>

// A bit for each id of a table.
typedef struct Marks {
    const char *table;
    uint64_t limit;
    uint8_t *bits;
} Marks;

typedef struct Sweep {
    Marks strips, logs, messages, tests;
    Marks read[FIELD_COUNT]; // of the strips
} Sweep;

static Marks unused_new_marks(Store *store, Arena *arena, const char *table) {
    uint64_t limit =
        (uint64_t)database_execute(store, text_format(arena, "SELECT max(0, max(id)) FROM %s", table), "") +
        1;
    return (Marks){table, limit, arena_allocate(arena, limit / CHAR_BIT + 1)};
}

static bool unused_is_marked(const Marks *marks, int64_t id) {
    return (uint64_t)id < marks->limit && marks->bits[id / CHAR_BIT] >> id % CHAR_BIT & 1;
}

static void unused_mark(Marks *marks, int64_t id) {
    if ((uint64_t)id < marks->limit)
        marks->bits[id / CHAR_BIT] |= (uint8_t)(1 << id % CHAR_BIT);
}

// Those of the table that the field's values are ids in; NULL if they are plain numbers.
static Marks *unused_target(Sweep *sweep, Field field) {
    if (field == FIELD_COMMANDS || field == FIELD_LOG)
        return &sweep->logs;
    bool is_message =
        field == FIELD_REASON || field == FIELD_NOTES || field == FIELD_ORIGIN || field == FIELD_OTHERS;
    return is_message ? &sweep->messages : NULL;
}

static void unused_mark_sheet(Sweep *sweep, Sheet *sheet) {
    const Strip *verdicts = sheet_strip(sheet, FIELD_VERDICT);
    for (size_t slot = 0; slot < STRIP_LENGTH; slot++)
        if (verdicts->known[slot])
            unused_mark(&sweep->tests, sheet_test_id(sheet, slot));
    for (Field field = 0; field < FIELD_COUNT; field++) {
        int64_t id = sheet->strip_ids[field];
        Marks *target = unused_target(sweep, field);
        unused_mark(&sweep->strips, id);
        if (!target || (id && unused_is_marked(&sweep->read[field], id)))
            continue;
        unused_mark(&sweep->read[field], id);
        const Strip *strip = sheet_strip(sheet, field);
        for (size_t slot = 0; slot < STRIP_LENGTH; slot++)
            unused_mark(target, strip->values[slot]);
    }
}

static void unused_sweep(Store *store, Arena *arena, const Marks *marks) {
    const char *next = text_format(arena, "SELECT id FROM %s NOT INDEXED", marks->table),
               *deletion = text_format(arena, "DELETE FROM %s WHERE id = ?", marks->table);
    // SQLite allows deleting the row that a query has just given.
    for (sqlite3_stmt *row = database_query(store, next, ""); database_next(store, row);) {
        int64_t id = sqlite3_column_int64(row, 0);
        if (!unused_is_marked(marks, id))
            database_execute(store, deletion, "i", id);
    }
}

void unused_delete(Store *store) {
    Arena arena = {0};
    Sweep sweep = {unused_new_marks(store, &arena, "strips"), unused_new_marks(store, &arena, "logs"),
                   unused_new_marks(store, &arena, "messages"),
                   .tests = unused_new_marks(store, &arena, "tests")};
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (unused_target(&sweep, field))
            sweep.read[field] = unused_new_marks(store, &arena, "strips");
    Sheet sheet;
    sheet_begin(&sheet, store, DATABASE_MAIN);
    sqlite3_stmt *step = database_query(store, "SELECT run_id, configuration_id FROM steps", "");
    while (database_next(store, step))
        SHEET_EACH (&sheet, sqlite3_column_int64(step, 0), sqlite3_column_int64(step, 1))
            unused_mark_sheet(&sweep, &sheet);
    unused_sweep(store, &arena, &sweep.strips);
    unused_sweep(store, &arena, &sweep.logs);
    unused_sweep(store, &arena, &sweep.messages);
    unused_sweep(store, &arena, &sweep.tests);
    database_execute(store, "DELETE FROM tools WHERE id NOT IN (SELECT tool_id FROM step_tools)", "");
    arena_release(&arena);
}
