#include "runner/judge/metrics.h"

static const Metric METRICS[PHASE_COUNT] = {[PHASE_COMPILE] = METRIC_COMPILE,
                                            [PHASE_TRANSLATE] = METRIC_TRANSLATE,
                                            [PHASE_ASSEMBLE] = METRIC_TRANSLATE,
                                            [PHASE_LINK] = METRIC_LINK,
                                            [PHASE_RUN] = METRIC_RUN};

Metric metrics_of_phase(Phase phase) {
    return METRICS[phase];
}

static void metrics_add_task(const Task *task, Result *result) {
    Metric metric = METRICS[task_phase(task)];
    if (task_phase(task) == PHASE_INSPECT) {
        const CodeMetrics *code = task->data;
        result->metrics[METRIC_TEXT_BYTES] = code->text_bytes;
        result->code_hash = code->code_hash;
        result->other_metrics = code->sizes;
    } else if (!task->is_error && !task_builds_library(task)) {
        result->metrics[metric] =
            (Measure){true, result->metrics[metric].value + task->result.cpu_microseconds};
        result->timings[metric] |= task->result.warm ? TIMING_WARM : 0;
        result->timings[metric] |= task->origin == ORIGIN_EARLIER_RUN ? TIMING_REUSED : 0;
    }
}

static void metrics_sum(Arena *arena, SampleList *sums, const TaskSamples *samples) {
    for (size_t i = 0; i < samples->count; i++) {
        if (i == sums->count)
            VECTOR_PUSH(arena, sums, 0);
        sums->items[i] += samples->items[i];
    }
}

static void metrics_add_samples(Arena *arena, const Attempt *attempt, Result *result) {
    bool counted = true;
    VECTOR_EACH (each, &attempt->goal->tasks) {
        const Task *task = *each;
        if (!task->wanted_samples)
            continue;
        Metric metric = METRICS[task_phase(task)];
        result->timings[metric] |= TIMING_ALONE;
        metrics_sum(arena, &result->samples[metric], &task->cpu_samples);
        metrics_sum(arena, &result->samples[METRIC_INSTRUCTIONS], &task->instruction_samples);
        counted &= !task->program || task->instruction_samples.count == task->cpu_samples.count;
    }
    if (!counted)
        result->samples[METRIC_INSTRUCTIONS].count = 0;
    for (size_t metric = 0; metric < METRIC_COUNT; metric++) {
        const SampleList *samples = &result->samples[metric];
        for (size_t i = 0; i < samples->count; i++)
            if (!i || samples->items[i] < result->metrics[metric].value)
                result->metrics[metric] = (Measure){true, samples->items[i]};
    }
}

void metrics_add(Arena *arena, const Attempt *attempt, Result *result) {
    for (size_t i = 0; i < attempt_task_count(attempt); i++)
        metrics_add_task(attempt->goal->tasks.items[i], result);
    if (!attempt->samples || !attempt->goal->tasks.count)
        return;
    size_t number = goal_last_task(attempt->goal)->cpu_samples.count + !goal_is_done(attempt->goal);
    if (result->verdict == VERDICT_PASS)
        metrics_add_samples(arena, attempt, result);
    else if (number > 1 && result->reason)
        result->reason = text_format(arena, "sample %zu: %s", number, result->reason);
}

bool metrics_want_sample(const Attempt *attempt) {
    const Task *run = attempt_last_run(attempt);
    return run && run->cpu_samples.count < run->wanted_samples;
}
