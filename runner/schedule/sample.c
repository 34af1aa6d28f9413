// A tool repeats by itself. A program repeats only after its suite has judged it, in a new working directory.
#include "runner/schedule/sample.h"

#include "runner/schedule/workspace.h"

void sample_note(Task *task) {
    const JobResult *result = &task->launch.result;
    if (!task->wanted_samples)
        return;
    VECTOR_PUSH(&task->batch->arena, &task->samples, result->cpu_microseconds);
    if (result->instructions)
        VECTOR_PUSH(&task->batch->arena, &task->instruction_samples, result->instructions);
    if (task->phase != PHASE_RUN && task->samples.count < task->wanted_samples)
        task->state = TASK_WAITING;
}

bool sample_repeat(Trial *trial) {
    const Task *last = VECTOR_LAST(&trial->tasks);
    if (last->samples.count >= last->wanted_samples)
        return false;
    workspace_clear(trial);
    while (trial->next && trial->tasks.items[trial->next - 1]->phase == PHASE_RUN)
        trial->tasks.items[--trial->next]->state = TASK_WAITING;
    trial->concluded = false;
    return true;
}

static void sample_add(Arena *arena, SampleList *sums, const SampleList *samples) {
    for (size_t i = 0; i < samples->count; i++) {
        if (i == sums->count)
            VECTOR_PUSH(arena, sums, 0);
        sums->items[i] += samples->items[i];
    }
}

static void sample_explain_failure(Arena *arena, const Trial *trial, Result *result) {
    bool judged = trial->next == trial->tasks.count;
    const Task *task = trial->tasks.items[trial->next - judged];
    size_t number = task->samples.count + !judged;
    if (number > 1 && result->reason)
        result->reason = text_format(arena, "sample %zu: %s", number, result->reason);
}

void sample_report(Arena *arena, const Trial *trial, Result *result) {
    if (!trial->samples || !trial->tasks.count)
        return;
    if (result->verdict != VERDICT_PASS) {
        sample_explain_failure(arena, trial, result);
        return;
    }
    bool counted = true;
    VECTOR_EACH (each, &trial->tasks) {
        const Task *task = *each;
        if (!task->wanted_samples)
            continue;
        Metric metric = task->phase == PHASE_RUN ? METRIC_RUN : METRIC_TRANSLATE;
        result->timings[metric] |= TIMING_ALONE;
        sample_add(arena, &result->samples[metric], &task->samples);
        sample_add(arena, &result->samples[METRIC_INSTRUCTIONS], &task->instruction_samples);
        counted &= metric != METRIC_RUN || task->instruction_samples.count == task->samples.count;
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
