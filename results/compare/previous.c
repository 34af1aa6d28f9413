// What a baseline lacks can be neither lost nor known to fail, so its tests count for more than its compiler.
#include "results/compare/previous.h"

#include "results/order.h"
#include "results/query.h"

// What speaks for a candidate, the most telling highest. The low bits count the steps that it shares.
enum {
    PREVIOUS_SAME_MACHINE = 1 << 20,
    PREVIOUS_SAME_FLAGS = 1 << 21,
    PREVIOUS_SAME_STEP = 1 << 22,
    PREVIOUS_SAME_SOURCE = 1 << 23,
    PREVIOUS_ALIKE = 1 << 24,
    PREVIOUS_COVERS = 1 << 25,
    PREVIOUS_OVERLAP = 1 << 26, // times an Overlap
};

static sqlite3_stmt *previous_query_tests(Store *store, const RunRecord *run, int64_t step_id) {
    return database_query(store,
                          "SELECT test_id FROM steps CROSS JOIN main_results USING (run_id, configuration_id)"
                          " WHERE steps.run_id = ?1 AND ?2 IN (0, steps.configuration_id)",
                          "ii", run->id, step_id);
}

Subject previous_read_subject(Store *store, Arena *arena, const RunRecord *run, int64_t step_id) {
    Subject subject = {run, step_id,
                       .id_limit = (size_t)database_execute(store, "SELECT max(id) FROM tests", "") + 1};
    StepRecordList steps = query_bare_steps(store, arena, run->id);
    VECTOR_EACH (step, &steps)
        if (!step_id || step->id == step_id)
            VECTOR_PUSH(arena, &subject.steps, *step);
    subject.has_test = ARENA_ARRAY(arena, bool, subject.id_limit);
    for (sqlite3_stmt *row = previous_query_tests(store, run, step_id); database_next(store, row);) {
        size_t id = (size_t)sqlite3_column_int64(row, 0);
        if (id >= subject.id_limit)
            continue;
        subject.test_count += !subject.has_test[id];
        subject.has_test[id] = true;
    }
    return subject;
}

static Overlap previous_overlap(Store *store, const Subject *subject, const RunRecord *other) {
    Arena arena = {0};
    bool *unmet = arena_copy(&arena, subject->has_test, subject->id_limit);
    size_t shared = 0;
    sqlite3_stmt *row = previous_query_tests(store, other, subject->step_id);
    while (2 * shared <= subject->test_count && database_next(store, row)) {
        size_t id = (size_t)sqlite3_column_int64(row, 0);
        if (id >= subject->id_limit)
            continue;
        shared += unmet[id];
        unmet[id] = false;
    }
    sqlite3_reset(row);
    arena_release(&arena);
    return 2 * shared > subject->test_count || !subject->test_count ? OVERLAP_MOST
           : shared                                                 ? OVERLAP_SOME
                                                                    : OVERLAP_NONE;
}

static bool previous_covers(const RunRecord *earlier, const RunRecord *run) {
    bool same_shard = run->shard && earlier->shard == run->shard && earlier->shard_count == run->shard_count;
    return earlier->recorded == earlier->planned &&
           (!*earlier->selection || text_equal(earlier->selection, run->selection)) &&
           (earlier->shard_count <= 1 || !earlier->shard || same_shard);
}

// The source of an imported step is only the name of its file.
bool previous_same_source(const RunRecord *run, const StepRecord *ours, const StepRecord *theirs) {
    return run->imported ||
           text_equal(ours->source ? ours->source : "", theirs->source ? theirs->source : "");
}

// A step with an error is known to lack tests.
static int previous_step_score(const RunRecord *run, const StepRecord *ours, const StepRecord *theirs) {
    if (!step_record_alike(ours, theirs))
        return 0;
    return PREVIOUS_ALIKE + PREVIOUS_COVERS * !theirs->error +
           PREVIOUS_SAME_SOURCE * previous_same_source(run, ours, theirs) +
           PREVIOUS_SAME_STEP * (ours->id == theirs->id) +
           PREVIOUS_SAME_FLAGS * step_record_same_flags(ours, theirs);
}

// All but the overlap, which is costly. Negative if the run will not do.
static int previous_score(Store *store, const Subject *subject, const RunRecord *earlier) {
    Arena arena = {0};
    StepRecordList steps = query_bare_steps(store, &arena, earlier->id);
    int score = -1, shared = 0;
    VECTOR_EACH (theirs, &steps) {
        if (!theirs->planned || (subject->step_id && theirs->id != subject->step_id))
            continue;
        score = MAXIMUM(score, PREVIOUS_COVERS * (earlier->status == RUN_COMPLETE));
        VECTOR_EACH (ours, &subject->steps) {
            int own = previous_step_score(subject->run, ours, theirs);
            score = MAXIMUM(score, own);
            shared += ours->id == theirs->id && !theirs->error;
        }
    }
    arena_release(&arena);
    if (score < 0 || earlier->status == RUN_RUNNING)
        return -1;
    if (!previous_covers(earlier, subject->run))
        score &= ~PREVIOUS_COVERS;
    return score + PREVIOUS_SAME_MACHINE * text_equal(earlier->machine, subject->run->machine) +
           MINIMUM(shared, PREVIOUS_SAME_MACHINE - 1);
}

bool previous_repeats(Store *store, const Subject *subject, const RunRecord *other) {
    bool shares_step = false;
    VECTOR_EACH (step, &subject->steps)
        shares_step |=
            database_execute(store, "SELECT 1 FROM steps WHERE run_id = ? AND configuration_id = ?", "ii",
                             other->id, step->id) != 0;
    return shares_step && previous_overlap(store, subject, other) != OVERLAP_NONE;
}

const RunRecord *previous_choose(Store *store, const Subject *subject, const RunRecordList *candidates,
                                 Overlap least) {
    const RunRecord *chosen = NULL;
    int best = -1;
    int perfect = PREVIOUS_OVERLAP * (OVERLAP_MOST + 1) - PREVIOUS_SAME_MACHINE + (int)subject->steps.count;
    for (size_t i = candidates->count; i-- > 0 && best < perfect;) {
        const RunRecord *earlier = &candidates->items[i];
        int score = previous_score(store, subject, earlier);
        if (score < 0 || score + PREVIOUS_OVERLAP * OVERLAP_MOST <= best)
            continue;
        Overlap overlap = previous_overlap(store, subject, earlier);
        score += PREVIOUS_OVERLAP * (int)overlap;
        // With none of the tests, only a run of the same source is related: it has lost them all.
        if (overlap >= least && (overlap || score & PREVIOUS_SAME_SOURCE) && score > best) {
            best = score;
            chosen = earlier;
        }
    }
    return chosen;
}

RunRecordList previous_runs(const RunRecordList *runs, const RunRecord *run) {
    RunRecordList earlier = {runs->items, 0, 0};
    while (earlier.count < runs->count && runs->items[earlier.count].id != run->id)
        earlier.count++;
    return earlier;
}

// A step that is new, as after a change of compiler or flags, has no run of its own to follow.
static RunRecord previous_find(Store *store, Arena *arena, const RunRecord *run, int64_t step_id) {
    RunRecordList runs = order_read_runs(store, arena, ORDER_OF_EVENTS), earlier = previous_runs(&runs, run);
    Subject subject = previous_read_subject(store, &store->scratch, run, step_id);
    const RunRecord *chosen = previous_choose(store, &subject, &earlier, OVERLAP_NONE);
    subject.step_id = 0;
    chosen = chosen || !step_id ? chosen : previous_choose(store, &subject, &earlier, OVERLAP_SOME);
    return chosen ? *chosen : (RunRecord){0};
}

bool compare_find_previous(Store *store, Arena *arena, const RunRecord *run, int64_t step_id,
                           RunRecord *previous, Error *error) {
    *previous = previous_find(store, arena, run, step_id);
    return database_finish(store, error);
}

// Where the version has changed, the label still tells which compiler a step follows. Without one, it is not
// that of a step which the run has too, and most likely in the same place.
static int previous_kinship(const StepRecord *step, const StepRecord *other, const StepRecordList *own,
                            const StepRecordList *theirs) {
    bool is_taken = false;
    VECTOR_EACH (each, own)
        is_taken |= each->id == other->id && each->id != step->id;
    return 4 * step_record_same_label(step, other) + 2 * !is_taken +
           (step_record_rank(own, step) == step_record_rank(theirs, other));
}

bool compare_step(Store *store, Arena *arena, const RunRecord *run, const StepRecord *step,
                  Comparison *comparison, Error *error) {
    *comparison = (Comparison){.after = {*run, {arena_copy(arena, step, sizeof *step), 1, 1}},
                               .looks_between = true,
                               .counted_kinds = 1 << DIFFERENCE_ADDED | 1 << DIFFERENCE_LEFT_OUT};
    RunRecord previous = previous_find(store, arena, run, step->id);
    StepRecordList steps = query_steps(store, arena, previous.id);
    StepRecordList own = query_bare_steps(store, arena, run->id);
    int best = 0;
    VECTOR_EACH (other, &steps) {
        int score = previous_step_score(run, step, other) & ~PREVIOUS_COVERS;
        score += score ? previous_kinship(step, other, &own, &steps) : 0;
        if (score > best)
            comparison->before = (CompareSide){previous, {other, 1, 1}};
        best = MAXIMUM(best, score);
    }
    return best ? compare_sides(store, arena, comparison, error) : database_finish(store, error);
}
