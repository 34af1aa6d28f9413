#include "results/brief.h"

#include "results/query.h"
#include "results/sheet.h"

static void brief_read_samples(const Sheet *sheet, BriefResult *results) {
    sqlite3_stmt *row = database_query(
        sheet->store,
        "SELECT test_id, metric, max(value) FROM samples WHERE run_id = ? AND configuration_id = ? AND"
        " test_id BETWEEN ? AND ? GROUP BY test_id, metric HAVING count(*) >= ?",
        "iiiii", sheet->run_id, sheet->step_id, sheet_test_id(sheet, 0),
        sheet_test_id(sheet, STRIP_LENGTH - 1), (int64_t)BRIEF_ENOUGH_SAMPLES);
    while (database_next(sheet->store, row))
        results[sqlite3_column_int64(row, 0) % STRIP_LENGTH]
            .largest_samples[query_enum(sheet->store, row, 1, METRIC_COUNT)] = sqlite3_column_int64(row, 2);
}

// Fills in every slot, with or without a result.
static void brief_read_sheet(Sheet *sheet, BriefResult *results) {
    const Strip *strips[FIELD_REUSED];
    for (Field field = 0; field < FIELD_REUSED; field++) {
        bool is_needed = field <= FIELD_REASON || field == FIELD_ORIGIN || field >= FIELD_CODE_HASH;
        strips[field] = is_needed ? sheet_strip(sheet, field) : NULL;
    }
    SheetFlags all_flags = sheet_flags(sheet);
    for (size_t slot = 0; slot < STRIP_LENGTH; slot++) {
        unsigned flags = sheet_flags_at(all_flags, slot);
        BriefResult *result = &results[slot];
        *result = (BriefResult){sheet_test_id(sheet, slot),
                                (Verdict)strips[FIELD_VERDICT]->values[slot],
                                (Phase)strips[FIELD_PHASE]->values[slot],
                                flags & 1,
                                .code_hash = strip_measure(strips[FIELD_CODE_HASH], slot),
                                .reason_id = strips[FIELD_REASON]->values[slot],
                                .origin_id = strips[FIELD_ORIGIN]->values[slot]};
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            result->metrics[metric] = strip_measure(strips[FIELD_METRICS + metric], slot);
        for (unsigned metric = 0; metric < METRIC_TIME_COUNT; metric++)
            result->timings[metric] = flags_timing(flags, metric);
    }
    brief_read_samples(sheet, results);
}

bool brief_visit_step(Store *store, int64_t run_id, int64_t step_id,
                      void (*visit)(void *self, const BriefResult *result), void *self, Error *error) {
    BriefResult results[STRIP_LENGTH];
    Sheet sheet;
    sheet_begin(&sheet, store, DATABASE_MAIN);
    database_begin_reading(store);
    query_require_run(store, run_id);
    SHEET_EACH (&sheet, run_id, step_id) {
        brief_read_sheet(&sheet, results);
        const bool *known = sheet_strip(&sheet, FIELD_VERDICT)->known;
        for (size_t slot = 0; slot < STRIP_LENGTH && !store->failed; slot++)
            if (known[slot])
                visit(self, &results[slot]);
    }
    return database_finish(store, error);
}

bool brief_visit_names(Store *store, int64_t lowest_id,
                       void (*visit)(void *self, int64_t id, const char *name), void *self, Error *error) {
    sqlite3_stmt *row =
        database_query(store, "SELECT id, name FROM tests WHERE id >= ? ORDER BY id", "i", lowest_id);
    while (database_next(store, row))
        visit(self, sqlite3_column_int64(row, 0), (const char *)sqlite3_column_text(row, 1));
    return database_finish(store, error);
}

static const char *brief_look_up(Store *store, Arena *arena, const char *sql, int64_t id) {
    const char *text = NULL;
    sqlite3_stmt *row = database_query(store, sql, "i", id);
    while (database_next(store, row))
        text = database_text(arena, row, 0);
    if (!text)
        database_fail(store, "a name or message is missing; if the database was just pruned, try again");
    return text ? text : "";
}

const char *brief_name(Store *store, Arena *arena, int64_t test_id) {
    return brief_look_up(store, arena, "SELECT name FROM tests WHERE id = ?", test_id);
}

const char *brief_message(Store *store, Arena *arena, int64_t id) {
    return id ? brief_look_up(store, arena, "SELECT text FROM messages WHERE id = ?", id) : NULL;
}
