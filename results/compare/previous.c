// Which earlier run to set a run against. What that one lacks can be neither lost nor known to fail.
#include "results/compare/compare.h"
#include "results/database.h"
#include "results/order.h"

static bool previous_covers(const RunRecord *earlier, const RunRecord *run) {
    bool same_shard = run->shard && earlier->shard == run->shard && earlier->shard_count == run->shard_count;
    return earlier->recorded == earlier->planned &&
           (!*earlier->selection || text_equal(earlier->selection, run->selection)) &&
           (earlier->shard_count <= 1 || !earlier->shard || same_shard);
}

// Of those in which the earlier run has tests. `sound` leaves out those that are known to lack some.
static int64_t previous_count_shared_steps(Store *store, const RunRecord *earlier, const RunRecord *run,
                                           int64_t step_id, bool sound) {
    return database_execute(
        store,
        "SELECT count(*) FROM steps AS theirs JOIN steps AS ours USING (configuration_id)"
        " WHERE theirs.run_id = ? AND ours.run_id = ? AND theirs.planned > 0"
        " AND (?3 <= 0 OR configuration_id = ?3) AND NOT (?4 AND theirs.error IS NOT NULL)",
        "iiii", earlier->id, run->id, step_id, (int64_t)sound);
}

static int64_t previous_rank(bool covers, bool same_machine, int64_t shared_steps) {
    return ((int64_t)(2 * covers + same_machine) << 32) + shared_steps + 1;
}

// Higher is better; 0 if it will not do.
static int64_t previous_merit(Store *store, const RunRecord *earlier, const RunRecord *run, int64_t step_id) {
    int64_t sound = previous_count_shared_steps(store, earlier, run, step_id, true);
    bool any = step_id == COMPARE_ANY_RUN;
    if (earlier->status == RUN_RUNNING ||
        !(any || sound || previous_count_shared_steps(store, earlier, run, step_id, false)))
        return 0;
    bool covers = previous_covers(earlier, run) && (any ? earlier->status == RUN_COMPLETE : sound > 0);
    return previous_rank(covers, text_equal(earlier->machine, run->machine), sound);
}

bool compare_find_previous(Store *store, Arena *arena, const RunRecord *run, int64_t step_id,
                           RunRecord *previous, Error *error) {
    *previous = (RunRecord){0};
    RunRecordList runs = order_read_runs(store, arena, ORDER_OF_EVENTS);
    size_t position = 0;
    while (position < runs.count && runs.items[position].id != run->id)
        position++;
    int64_t best = 0, steps = previous_count_shared_steps(store, run, run, step_id, false);
    while (position-- > 0 && best < previous_rank(true, true, MAXIMUM(steps, 1))) {
        int64_t merit = previous_merit(store, &runs.items[position], run, step_id);
        if (merit > best) {
            best = merit;
            *previous = runs.items[position];
        }
    }
    return database_finish(store, error);
}
