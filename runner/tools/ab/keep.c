#include "runner/tools/ab/keep.h"

#include "runner/judge/sinks/summary.h"

enum { KEEP_BATCH = 256 };

typedef struct Keeper {
    const Study *study;
    size_t side;
    Store *store;
    int64_t run_id, step_id;
    const StudyPair *pair; // of the step in hand
    Arena arena;
    StepResultList batch;
    Severity severity;
    bool is_sound;
    Error *error;
} Keeper;

// As everywhere in the store, the least sample stands for all.
static void keep_samples(Result *result, Metric metric, const SampleList *samples) {
    if (!samples->count)
        return;
    result->samples[metric] = *samples;
    result->metrics[metric] = (Measure){true, samples->items[0]};
    VECTOR_EACH (sample, samples)
        result->metrics[metric].value = MINIMUM(result->metrics[metric].value, *sample);
    if (metric_is_time(metric))
        result->timings[metric] = TIMING_ALONE;
}

// A series is left out if it covers more or less than its column does.
static bool keep_fits_column(const StudyTest *test, size_t side, Metric metric) {
    if (metric == METRIC_COMPILE)
        return !study_joins_translation(test->pair) || !test->pair->sides[side].configuration->back;
    return metric != METRIC_PEAK_MEMORY || study_standing(test, METRIC_COMPILE) == STANDING_SAMPLED;
}

static void keep_measurements(const Keeper *keeper, const StudyTest *test, Result *result) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (study_standing(test, metric) == STANDING_SAMPLED && keep_fits_column(test, keeper->side, metric))
            keep_samples(result, metric, &test->series[metric]->values[keeper->side]);
    if (!result->samples[METRIC_RUN].count)
        return;
    result->reused = false;
    if (!keeper->study->lacks_counts[METRIC_RUN])
        keep_samples(result, METRIC_INSTRUCTIONS, &test->series[METRIC_RUN]->instructions[keeper->side]);
}

static void keep_flush(Keeper *keeper) {
    keeper->is_sound =
        keeper->is_sound && (!keeper->batch.count ||
                             store_add_results(keeper->store, keeper->run_id, &keeper->batch, keeper->error));
    keeper->batch = (StepResultList){0};
    arena_reset(&keeper->arena);
}

// The samples of a hosted file are of all its checks together, so none of those has them.
static void keep_result(void *self, const Result *drafted) {
    Keeper *keeper = self;
    const StudyTest *test =
        table_get(&keeper->pair->tests, drafted->origin ? drafted->origin : drafted->test);
    Result result = result_copy(&keeper->arena, drafted);
    if (test && test->failure && test->failed_side == keeper->side &&
        text_equal(test->failure->test, drafted->test)) {
        result = *test->failure;
        keeper->severity = MAXIMUM(keeper->severity, verdict_severity(result.verdict, false));
    } else if (test && !drafted->origin) {
        keep_measurements(keeper, test, &result);
    }
    VECTOR_PUSH(&keeper->arena, &keeper->batch, (StepResult){keeper->step_id, .result = result});
    if (keeper->batch.count == KEEP_BATCH)
        keep_flush(keeper);
}

static bool keep_step(Keeper *keeper, const RunView *draft, const StepRecord *step) {
    RemarkList remarks = {0};
    ResultQuery query = {draft->run.id, step->id, .with_logs = true, keep_result, keeper};
    keeper->is_sound = store_visit_results(draft->store, &query, keeper->error) && keeper->is_sound;
    keep_flush(keeper);
    if (!keeper->is_sound || !store_read_remarks(draft->store, keeper->study->arena, draft->run.id, step->id,
                                                 &remarks, keeper->error))
        return false;
    VECTOR_EACH (remark, &remarks)
        if (!store_set_remark(keeper->store, keeper->run_id, keeper->step_id, remark, keeper->error))
            return false;
    return true;
}

bool keep_side(const Study *study, size_t side, const RunView *draft, Store *store, RunRecord *kept,
               Error *error) {
    StepRecordList steps = {0};
    VECTOR_EACH (pair, &study->pairs) {
        VECTOR_PUSH(study->arena, &steps, *(*pair)->sides[side].record);
        VECTOR_LAST(&steps).tally = (Tally){0};
    }
    *kept = draft->run;
    if (!store_begin_run(store, kept, &steps, error))
        return false;
    Keeper keeper = {study, side, store, kept->id, .severity = summary_severity(&draft->run, &draft->steps),
                     true,  error};
    bool is_kept = true;
    for (size_t i = 0; i < steps.count && is_kept; i++) {
        keeper.pair = study->pairs.items[i], keeper.step_id = steps.items[i].id;
        is_kept = keep_step(&keeper, draft, keeper.pair->sides[side].record);
    }
    arena_release(&keeper.arena);
    return is_kept && store_end_run(store, kept->id, severity_exit_status(keeper.severity), error);
}
