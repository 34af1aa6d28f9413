// Deleting runs, and giving their space back.
#include "results/prune.h"

#include "results/database.h"
#include "results/order.h"
#include "results/record.h"
#include "results/trend/checkpoint.h"
#include "results/trend/trend.h"
#include "results/unused.h"

static int64_t prune_file_size(Store *store) {
    return database_execute(store, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                            "");
}

static bool prune_is_old_enough(Store *store, const RunRecord *run, PrunePolicy policy) {
    return !policy.kept_days || database_execute(store, "SELECT julianday('now') - julianday(?) > ?", "ti",
                                                 run->started, (int64_t)policy.kept_days);
}

static void prune_choose(Store *store, Arena *arena, PrunePolicy policy, Pruning *pruning) {
    RunRecordList runs = order_read_runs(store, arena, ORDER_OF_EVENTS);
    size_t remaining = 0;
    VECTOR_EACH (run, &runs)
        remaining += run->status != RUN_RUNNING;
    VECTOR_EACH (run, &runs) {
        if (run->status == RUN_RUNNING || remaining-- <= policy.kept_runs ||
            !prune_is_old_enough(store, run, policy))
            continue;
        RunRecordList *list = run->pinned ? &pruning->spared : &pruning->deleted;
        VECTOR_PUSH(arena, list, *run);
    }
}

// Free pages call for it even if no run went, so that a prune which lacked the disk space can be repeated.
static bool prune_shrink(Store *store, Pruning *pruning, Error *error) {
    if (pruning->deleted.count || database_execute(store, "PRAGMA freelist_count", ""))
        database_run_script(store, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    pruning->bytes_after = prune_file_size(store);
    Error cause;
    return database_finish(store, &cause) ||
           error_set(error, "%s; the runs are deleted, but the file has not shrunk: prune again",
                     cause.message);
}

bool prune_runs(Store *store, Arena *arena, PrunePolicy policy, Pruning *pruning, Error *error) {
    *pruning = (Pruning){0};
    if (!policy.dry_run)
        database_begin_writing(store);
    pruning->bytes_before = pruning->bytes_after = prune_file_size(store);
    prune_choose(store, arena, policy, pruning);
    if (policy.dry_run)
        return database_finish(store, error);
    VECTOR_EACH (run, &pruning->deleted) {
        checkpoint_delete_those_of(store, run);
        record_delete_run(store, run->id);
    }
    if (pruning->deleted.count)
        unused_delete(store);
    if (!database_finish(store, error))
        return false;
    trend_save_progress(store);
    return prune_shrink(store, pruning, error);
}

bool prune_set_pin(Store *store, int64_t run_id, bool pinned, Error *error) {
    database_execute(store, "UPDATE runs SET pinned = ? WHERE id = ?", "ii", (int64_t)pinned, run_id);
    return database_finish(store, error);
}
