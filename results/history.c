// The runs of history, its tracks, and where in them a test passed.
#include "results/history.h"

#include "results/order.h"
#include "results/points.h"
#include "results/query.h"

#include <stdlib.h>

// For the tests of one sheet. A new compiler may bring thousands of failures, and neighbours share the
// search.
typedef struct PassSearch {
    int64_t number;
    size_t searched; // of the track's newest runs
    const RunRecord *runs[STRIP_LENGTH];
} PassSearch;

bool history_read_runs(Store *store, Arena *arena, RunRecordList *runs, Error *error) {
    *runs = order_read_runs(store, arena, ORDER_OF_REVISIONS);
    return database_finish(store, error);
}

bool history_read_tracks(Store *store, Arena *arena, const RunRecordList *runs, TrackList *tracks,
                         Error *error) {
    *tracks = (TrackList){0};
    Arena *scratch = &store->scratch;
    Table indices = {0};
    VECTOR_EACH (run, runs) {
        sqlite3_stmt *row = database_query(store,
                                           "SELECT " QUERY_CONFIGURATION " FROM steps JOIN configurations"
                                           " ON id = configuration_id WHERE run_id = ? ORDER BY position",
                                           "i", run->id);
        while (database_next(store, row)) {
            const char *key = text_format(scratch, "%lld %s", sqlite3_column_int64(row, 0), run->machine);
            size_t *index = table_get(&indices, key);
            if (!index) {
                index = arena_copy(scratch, &tracks->count, sizeof *index);
                table_put(scratch, &indices, key, index);
                VECTOR_PUSH(arena, tracks,
                            (Track){run->machine, query_configuration(arena, row),
                                    .search = ARENA_NEW(arena, PassSearch)});
            }
            VECTOR_PUSH(arena, &tracks->items[*index].runs, run);
        }
    }
    return database_finish(store, error);
}

const char *history_describe_pass(Arena *arena, const LastPass *pass, const Track *track) {
    const Track *other = pass->track;
    const char *flags = step_record_flags(arena, &other->step), *text = "";
    if (!text_equal(other->step.toolchain, track->step.toolchain))
        text = text_format(arena, " with %s", other->step.toolchain);
    if (!step_record_same_flags(&other->step, &track->step))
        text = text_format(arena, "%s %s%s", text, !*flags ? "without flags" : *text ? "" : "with ", flags);
    return text_equal(other->machine, track->machine) ? text
                                                      : text_format(arena, "%s on %s", text, other->machine);
}

static int history_nearness(const Track *wanted, const Track *track) {
    return 2 * step_record_same_flags(&wanted->step, &track->step) +
           text_equal(wanted->machine, track->machine);
}

// The runs of all tracks lie in one array, in the order of history.
static int history_compare_passes(const void *left, const void *right, void *wanted) {
    const LastPass *a = left, *b = right;
    int order = history_nearness(wanted, b->track) - history_nearness(wanted, a->track);
    return order ? order : (a->run < b->run) - (a->run > b->run);
}

static const RunRecord *history_find_last_pass(Store *store, const Track *track, int64_t test_id) {
    PassSearch *search = track->search;
    int64_t number = test_id / STRIP_LENGTH;
    if (search->number != number)
        *search = (PassSearch){.number = number};
    Sheet sheet;
    sheet_begin(&sheet, store, DATABASE_MAIN);
    const RunRecord **wanted = &search->runs[test_id % STRIP_LENGTH];
    while (!*wanted && search->searched < track->runs.count && !store->failed) {
        const RunRecord *run = track->runs.items[track->runs.count - ++search->searched];
        if (!sheet_seek(&sheet, run->id, track->step.id, number) || sheet.number != number)
            continue;
        const Strip *verdicts = sheet_strip(&sheet, FIELD_VERDICT);
        for (size_t slot = 0; slot < STRIP_LENGTH; slot++)
            if (!search->runs[slot] && verdicts->known[slot] &&
                verdict_passed((Verdict)verdicts->values[slot]))
                search->runs[slot] = run;
    }
    return *wanted;
}

bool history_find_passes(Store *store, Arena *arena, const TrackList *tracks, const char *machine,
                         const StepRecord *step, const char *test, LastPassList *passes, Error *error) {
    *passes = (LastPassList){0};
    database_begin_reading(store);
    int64_t test_id = database_execute(store, "SELECT id FROM tests WHERE name = ?", "t", test);
    VECTOR_EACH (track, tracks) {
        const RunRecord *run =
            step_record_alike(&track->step, step) ? history_find_last_pass(store, track, test_id) : NULL;
        if (run)
            VECTOR_PUSH(arena, passes, (LastPass){track, run});
    }
    if (passes->count)
        qsort_r(passes->items, passes->count, sizeof *passes->items, history_compare_passes,
                &(Track){machine, .step = *step});
    return database_finish(store, error);
}

bool history_find_same_program(Store *store, Arena *arena, int64_t run_id, int64_t step_id, const char *test,
                               RunRecordList *runs, Error *error) {
    *runs = (RunRecordList){0};
    database_begin_reading(store);
    int64_t test_id = database_execute(store, "SELECT id FROM tests WHERE name = ?", "t", test);
    Sheet *sheet = sheet_new(&store->scratch, store);
    Point own = points_read_one(sheet, run_id, step_id, test_id);
    sqlite3_stmt *row = database_query(
        store,
        QUERY_RUNS " WHERE id IN (SELECT run_id FROM steps WHERE configuration_id = ?) ORDER BY id DESC", "i",
        step_id);
    while (database_next(store, row)) {
        Point point = points_read_one(sheet, sqlite3_column_int64(row, 0), step_id, test_id);
        if (point_same_code(&own, &point) && verdict_passed(point.verdict))
            VECTOR_PUSH(arena, runs, query_run(store, arena, row));
    }
    return database_finish(store, error);
}
