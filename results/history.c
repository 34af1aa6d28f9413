// The runs of history, and its tracks.
#include "results/history.h"

#include "results/order.h"
#include "results/query.h"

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
                VECTOR_PUSH(arena, tracks, (Track){run->machine, .step = query_configuration(arena, row)});
            }
            VECTOR_PUSH(arena, &tracks->items[*index].runs, run);
        }
    }
    return database_finish(store, error);
}
