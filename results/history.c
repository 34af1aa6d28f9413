// The order of history, and its tracks.
#include "results/history.h"

#include "results/query.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The digits and dots of a revision such as r1234 or 14.0.6; NULL for any other kind.
static const char *history_revision_number(const char *revision) {
    const char *digits = revision + (*revision == 'r' || *revision == 'v');
    return isdigit((unsigned char)*digits) && !digits[strspn(digits, "0123456789.")] ? digits : NULL;
}

static int history_compare_revisions(const void *left, const void *right) {
    const RunRecord *a = left, *b = right;
    int order = strverscmp(history_revision_number(a->revision), history_revision_number(b->revision));
    order = order ? order : strcmp(a->started, b->started);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

// The machine's runs that have a revision change places only with each other.
static void history_order_by_revision(Arena *arena, RunRecordList *runs, const char *machine) {
    RunRecordList numbered = {0};
    VECTOR_EACH (run, runs) {
        if (!run->revision || !text_equal(run->machine, machine))
            continue;
        if (!history_revision_number(run->revision))
            return;
        VECTOR_PUSH(arena, &numbered, *run);
    }
    if (!numbered.count)
        return;
    qsort(numbered.items, numbered.count, sizeof *numbered.items, history_compare_revisions);
    const RunRecord *next = numbered.items;
    VECTOR_EACH (run, runs)
        if (run->revision && text_equal(run->machine, machine))
            *run = *next++;
}

bool history_read_runs(Store *store, Arena *arena, RunRecordList *runs, Error *error) {
    *runs = (RunRecordList){0};
    TextList machines = {0};
    sqlite3_stmt *row = database_query(store, QUERY_RUNS " WHERE status != ? ORDER BY started, id", "i",
                                       (int64_t)RUN_RUNNING);
    while (database_next(store, row)) {
        VECTOR_PUSH(arena, runs, query_run(store, arena, row));
        if (!text_list_contains(&machines, VECTOR_LAST(runs).machine))
            VECTOR_PUSH(&store->scratch, &machines, VECTOR_LAST(runs).machine);
    }
    VECTOR_EACH (machine, &machines)
        history_order_by_revision(&store->scratch, runs, *machine);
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
                VECTOR_PUSH(arena, tracks, (Track){run->machine, .step = query_configuration(arena, row)});
            }
            VECTOR_PUSH(arena, &tracks->items[*index].runs, run);
        }
    }
    return database_finish(store, error);
}
