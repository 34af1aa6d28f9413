// The table `shards` has a row for each run that went into a joined one. Its status is incomplete if that run
// was cut short, and its shard is 0 once another attempt has replaced it.
#include "results/merge/shards.h"

#include "results/query.h"

enum { SHARDS_NAMED_LIMIT = 20 };

static bool shards_same_text(const char *a, const char *b) {
    return a && b ? text_equal(a, b) : a == b;
}

// A suite with fewer tests than there are shards has no steps in some of them.
static bool shards_steps_fit(const StepRecordList *steps, const RunRecord *run, const StepRecordList *others,
                             bool *share) {
    VECTOR_EACH (step, steps) {
        bool has_suite = false, has_step = false;
        VECTOR_EACH (other, others) {
            has_suite |= text_equal(step->suite, other->suite);
            has_step |= step_record_same_configuration(step, other) &&
                        shards_same_text(step->version, other->version);
        }
        bool may_be_absent = step->planned <= (run->shard ? 1 : run->shard_count - 1) ||
                             text_ends_with(run->selection, "--failed");
        if (!has_step && (has_suite || !may_be_absent))
            return false;
        *share |= has_step;
    }
    return true;
}

bool shards_belong_together(const RunRecord *a, const StepRecordList *a_steps, const RunRecord *b,
                            const StepRecordList *b_steps) {
    bool share = false;
    return a->shard_count == b->shard_count && shards_same_text(a->revision, b->revision) &&
           text_equal(a->selection, b->selection) && shards_steps_fit(a_steps, a, b_steps, &share) &&
           shards_steps_fit(b_steps, b, a_steps, &share) && share;
}

const char *shards_describe_missing(Store *store, Arena *arena, const RunRecord *run) {
    TextList missing = {0};
    for (unsigned shard = 1; !run->shard && shard <= run->shard_count && missing.count <= SHARDS_NAMED_LIMIT;
         shard++)
        if (!database_execute(store, "SELECT 1 FROM main.shards WHERE run_id = ? AND shard = ?", "ii",
                              run->id, (int64_t)shard))
            VECTOR_PUSH(arena, &missing,
                        missing.count < SHARDS_NAMED_LIMIT
                            ? text_format(arena, "%u/%u", shard, run->shard_count)
                            : "...");
    if (!missing.count)
        return NULL;
    return text_format(arena, missing.count == 1 ? "shard %s is missing" : "shards %s are missing",
                       text_join(arena, &missing, ", "));
}

void shards_reopen(Store *store, int64_t run_id) {
    database_execute(store,
                     "UPDATE main.steps SET error = NULL WHERE run_id = ? AND error GLOB 'shard* missing'",
                     "i", run_id);
}

void shards_settle(Store *store, const RunRecord *run, const char *machine) {
    database_execute(store, "UPDATE main.steps SET error = ? WHERE run_id = ? AND error IS NULL", "ti",
                     shards_describe_missing(store, &store->scratch, run), run->id);
    database_execute(
        store,
        "UPDATE main.runs SET machine = coalesce(?4, (SELECT group_concat(machine, '+') FROM (SELECT"
        " DISTINCT machine FROM main.shards WHERE run_id = ?1 AND shard ORDER BY machine))),"
        " status = CASE WHEN recorded = planned AND NOT EXISTS (SELECT 1 FROM main.steps"
        " WHERE run_id = ?1 AND error IS NOT NULL) THEN ?2 ELSE ?3 END WHERE id = ?1",
        "iiit", run->id, (int64_t)RUN_COMPLETE, (int64_t)RUN_INCOMPLETE, machine);
    Severity worst = SEVERITY_GOOD;
    StepRecordList steps = query_steps(store, &store->scratch, run->id);
    bool strict = database_execute(store, "SELECT check_excludes FROM main.runs WHERE id = ?", "i", run->id);
    VECTOR_EACH (step, &steps) {
        Severity severity = step_record_severity(step, strict);
        worst = MAXIMUM(worst, severity);
    }
    database_execute(store, "UPDATE main.runs SET exit_status = ? WHERE id = ?", "ii",
                     (int64_t)severity_exit_status(worst), run->id);
}
