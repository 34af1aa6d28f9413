#include "results/pack.h"

#include "results/query.h"
#include "results/sheet.h"

static bool pack_is_done(Store *store, int64_t run_id) {
    return database_execute(store, "SELECT stamp IS NOT NULL FROM main.runs WHERE id = ?", "i", run_id);
}

static Tally pack_count(Store *store, int64_t run_id, int64_t step_id) {
    Tally tally = {0};
    Sheet sheet;
    sheet_begin(&sheet, store, DATABASE_MAIN);
    SHEET_EACH (&sheet, run_id, step_id) {
        const Strip *verdicts = sheet_strip(&sheet, FIELD_VERDICT),
                    *reused = sheet_strip(&sheet, FIELD_REUSED);
        for (size_t slot = 0; slot < STRIP_LENGTH; slot++) {
            tally.verdicts[verdicts->values[slot]] += verdicts->known[slot];
            tally.reused += reused->known[slot];
        }
    }
    return tally;
}

// A tally has a row for each verdict that occurs, and this one for the reused.
enum { PACK_REUSED = -1 };

Tally pack_read_tally(Store *store, int64_t run_id, int64_t step_id) {
    Tally tally = {0};
    sqlite3_stmt *row = database_query(
        store, "SELECT verdict, count FROM main.tallies WHERE run_id = ? AND configuration_id = ?", "ii",
        run_id, step_id);
    while (database_next(store, row))
        *(sqlite3_column_int64(row, 0) == PACK_REUSED
              ? &tally.reused
              : &tally.verdicts[query_enum(store, row, 0, VERDICT_COUNT)]) =
            (size_t)sqlite3_column_int64(row, 1);
    return tally_total(&tally) ? tally : pack_count(store, run_id, step_id);
}

static void pack_store_tally(Store *store, int64_t run_id, int64_t step_id) {
    Tally tally = pack_count(store, run_id, step_id);
    for (int64_t verdict = PACK_REUSED; verdict < VERDICT_COUNT; verdict++) {
        size_t count = verdict == PACK_REUSED ? tally.reused : tally.verdicts[verdict];
        if (count)
            database_execute(store, "INSERT INTO main.tallies VALUES (?, ?, ?, ?)", "iiii", run_id, step_id,
                             verdict, (int64_t)count);
    }
}

static void pack_step(Store *store, int64_t run_id, int64_t step_id) {
    Sheet sheet;
    sheet_begin(&sheet, store, DATABASE_MAIN);
    for (
        int64_t last = 0, next;
        (next = database_execute(
             store,
             "SELECT min(test_id) FROM main.results WHERE run_id = ? AND configuration_id = ? AND test_id > ?",
             "iii", run_id, step_id, last));
        last = sheet_test_id(&sheet, STRIP_LENGTH - 1)) {
        sheet_clear(&sheet, run_id, step_id, next / STRIP_LENGTH);
        sheet_load_rows(&sheet);
        sheet_store(&sheet);
    }
    database_execute(store, "DELETE FROM main.results WHERE run_id = ? AND configuration_id = ?", "ii",
                     run_id, step_id);
    pack_store_tally(store, run_id, step_id);
}

void pack_run(Store *store, int64_t run_id) {
    if (pack_is_done(store, run_id))
        return;
    database_execute(store, "DELETE FROM main.sheets WHERE run_id = ? AND verdict IS NULL", "i", run_id);
    StepRecordList steps = query_bare_steps(store, &store->scratch, run_id);
    VECTOR_EACH (step, &steps)
        pack_step(store, run_id, step->id);
    database_execute(store, "UPDATE main.runs SET stamp = random() | 1 WHERE id = ?", "i", run_id);
}

void pack_turn_to_rows(Store *store, int64_t run_id) {
    if (!pack_is_done(store, run_id))
        return;
    database_execute(store,
                     "INSERT INTO main.results(run_id, configuration_id, test_id, " FIELDS_OF_ROW
                     ") SELECT * FROM main_results WHERE run_id = ?",
                     "i", run_id);
    database_execute(store,
                     "REPLACE INTO main.sheets(run_id, configuration_id, number)"
                     " SELECT run_id, configuration_id, number FROM main.sheets WHERE run_id = ?",
                     "i", run_id);
    database_execute(store, "DELETE FROM main.tallies WHERE run_id = ?", "i", run_id);
    database_execute(store, "UPDATE main.runs SET stamp = NULL WHERE id = ?", "i", run_id);
}

static int64_t pack_next_ended_run(Store *store, int64_t after) {
    return database_execute(store,
                            "SELECT min(id) FROM main.runs WHERE id > ? AND stamp IS NULL AND status != ?",
                            "ii", after, (int64_t)RUN_RUNNING);
}

// A run that cannot be packed, being damaged, must not hold up the later ones.
void pack_ended_runs(Store *store) {
    Error ignored;
    for (int64_t id = 0; !store->refusal && (id = pack_next_ended_run(store, id));) {
        database_try_writing(store);
        if (store->failed)
            break;
        pack_run(store, id);
        database_finish(store, &ignored);
    }
    database_finish(store, &ignored);
}
