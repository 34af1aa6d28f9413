// What the judge is given: one try at one test, as a goal of the engine that has ended.
#ifndef RUNNER_JUDGE_ATTEMPT_H
#define RUNNER_JUDGE_ATTEMPT_H

#include "results/result.h"
#include "runner/engine/graph.h"
#include "suites/suite.h"

// The `data` of a task in the inspect phase.
typedef struct CodeMetrics {
    Measure text_bytes, code_hash;
    const char *sizes; // as Result.other_metrics; NULL unless they were asked for
} CodeMetrics;

// The graph's arena owns it.
typedef struct Attempt {
    const Test *test;
    const Suite *suite;   // judges the run; not needed for a test that does not run
    unsigned number;      // from 0; attempts share nothing
    unsigned samples;     // how often it is to be timed; 0 for once, among other jobs
    Goal *goal;           // the tag of each task is its Phase; a test that is not ready has no tasks
    const char *commands; // that do the same in an empty directory
    // Corrects a result, for a platform that can tell more from what a task printed. May be NULL.
    void (*amend)(Arena *arena, const struct Attempt *attempt, Result *result);
} Attempt;

// Beside the phase, in the tag of a task that builds a TestLibrary.
enum { TASK_TAG_LIBRARY = 1 << 8 };

static inline Phase task_phase(const Task *task) {
    return (Phase)(task->tag & ~TASK_TAG_LIBRARY);
}

static inline bool task_builds_library(const Task *task) {
    return task->tag & TASK_TAG_LIBRARY;
}

// How many of its tasks have had their say.
static inline size_t attempt_task_count(const Attempt *attempt) {
    return MINIMUM(attempt->goal->next + 1, attempt->goal->tasks.count);
}

// The task of its last run, if it has come so far; else NULL.
static inline Task *attempt_last_run(const Attempt *attempt) {
    Task *task = goal_last_task(attempt->goal);
    return task && task->program && task == VECTOR_LAST(&attempt->goal->tasks) ? task : NULL;
}

#endif
