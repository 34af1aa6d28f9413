// Runs the job graph. Batches are asked for only when no task is waiting for a slot, and older ones go first,
// so memory and scratch space depend on the concurrency, not on the size of the plan.
#ifndef RUNNER_SCHEDULE_SCHEDULER_H
#define RUNNER_SCHEDULE_SCHEDULER_H

#include "runner/schedule/trial.h"

typedef struct SchedulerClient {
    void *self;
    // Adds trials to an empty batch with pipeline_add. False when there is no more work.
    bool (*fill)(void *self, Batch *batch);
    // The trial's tasks are done, or the one at `next` has failed. Its files still exist, and more trials
    // may be added to the batch. A run is kept in the cache only through reuse_conclude. False stops the run.
    bool (*conclude)(void *self, Batch *batch, Trial *trial);
    // All that can be done without waiting has been done. Called at least ten times a second.
    // False stops the run. May be NULL.
    bool (*idle)(void *self);
} SchedulerClient;

// Returns when the work is done, the client stops it, or a signal arrives. No job is left running.
void scheduler_run(Context *context, SchedulerClient client);

#endif
