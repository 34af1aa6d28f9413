#include "results/trend/checkpoint.h"

#include "results/logs.h"

#include <xxhash.h>

// Raise it with any change to what a fold holds, or to how changes are found.
enum { CHECKPOINT_VERSION = 1 };

static int64_t checkpoint_digest(const Track *track, size_t run_count) {
    uint64_t digest = CHECKPOINT_VERSION << 8 | METRIC_COUNT;
    for (size_t i = 0; i < run_count; i++) {
        const RunRecord *run = track->runs.items[i];
        int64_t facts[] = {run->id, run->stamp, run_record_is_whole(run)};
        digest = XXH3_64bits_withSeed(facts, sizeof facts, digest);
    }
    return (int64_t)digest;
}

Checkpoint checkpoint_find(Store *store, const Track *track) {
    Checkpoint found = {0};
    sqlite3_stmt *row = database_query(
        store, "SELECT id, run_count, digest FROM checkpoints WHERE machine = ? AND configuration_id = ?",
        "ti", track->machine, track->step.id);
    while (database_next(store, row)) {
        size_t count = (size_t)sqlite3_column_int64(row, 1);
        if (count && count <= track->runs.count &&
            checkpoint_digest(track, count) == sqlite3_column_int64(row, 2))
            found = (Checkpoint){sqlite3_column_int64(row, 0), count};
    }
    return found;
}

Checkpoint checkpoint_advance(Store *store, const Track *track, Checkpoint from, size_t run_count) {
    int64_t id = database_execute(
        store,
        "INSERT INTO checkpoints(machine, configuration_id, run_count, digest) VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT DO UPDATE SET run_count = ?3, digest = ?4 RETURNING id",
        "tiii", track->machine, track->step.id, (int64_t)run_count, checkpoint_digest(track, run_count));
    if (!from.id)
        database_execute(store, "DELETE FROM checkpoint_parts WHERE checkpoint_id = ?", "i", id);
    return (Checkpoint){id, run_count};
}

int64_t checkpoint_seek(Store *store, Checkpoint checkpoint, int64_t number) {
    int64_t found = INT64_MAX;
    sqlite3_stmt *row = database_query(
        store,
        "SELECT number FROM checkpoint_parts WHERE checkpoint_id = ? AND number >= ? ORDER BY number LIMIT 1",
        "ii", checkpoint.id, number);
    while (database_next(store, row))
        found = sqlite3_column_int64(row, 0);
    return found;
}

Bytes checkpoint_read(Store *store, Arena *arena, Checkpoint checkpoint, int64_t number) {
    Bytes state = {"", 0};
    sqlite3_stmt *row =
        database_query(store, "SELECT zstd FROM checkpoint_parts WHERE checkpoint_id = ? AND number = ?",
                       "ii", checkpoint.id, number);
    while (database_next(store, row))
        state = logs_read(store, arena, row, 0);
    return state;
}

void checkpoint_write(Store *store, Arena *arena, Checkpoint checkpoint, int64_t number, Bytes state) {
    database_execute(store, "REPLACE INTO checkpoint_parts VALUES (?, ?, ?)", "iib", checkpoint.id, number,
                     logs_compress(store, arena, state, LOGS_QUICKLY));
}

#define CHECKPOINT_OF_RUN \
    " FROM checkpoints WHERE machine = ? AND configuration_id IN (SELECT configuration_id FROM steps WHERE run_id = ?)"

void checkpoint_delete_those_of(Store *store, const RunRecord *run) {
    database_execute(store,
                     "DELETE FROM checkpoint_parts WHERE checkpoint_id IN (SELECT id" CHECKPOINT_OF_RUN ")",
                     "ti", run->machine, run->id);
    database_execute(store, "DELETE" CHECKPOINT_OF_RUN, "ti", run->machine, run->id);
}
