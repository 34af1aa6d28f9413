// Starts tasks as they become ready, and hands finished trials to the client.
#include "runner/schedule/scheduler.h"

#include "runner/schedule/product.h"
#include "runner/schedule/reuse.h"
#include "runner/schedule/sample.h"
#include "runner/schedule/workspace.h"
#include "runner/toolchain/platform/inspect.h"
#include "support/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

enum {
    SCHEDULER_FULL_DISK_BYTES = 1 << 20,
    SCHEDULER_WRAPPER_FAILED = 125, // as env and timeout exit when they fail themselves
    SCHEDULER_BATCHES_PER_SLOT = 4, // how far building may run ahead of sampling
};

typedef struct Scheduler {
    Context *context;
    SchedulerClient client;
    Arena arena;
    VECTOR(Batch *) batches; // oldest first
    VECTOR(Batch *) over;    // to be discarded once the free slots have jobs
    size_t created;
    VECTOR(char *) vacant; // directories, each from malloc
    size_t running;
    bool exhausted, stopped;
    bool starved;      // a task is ready, and there is no room for it
    Trial *next_alone; // the oldest whose ready task must run alone
    bool running_alone;
    bool looked_ahead; // since the last wait
} Scheduler;

static void scheduler_fail(Task *task, bool unjudged, const char *failure) {
    task->state = TASK_FAILED;
    task->unjudged = unjudged;
    task->failure = text_copy(&task->batch->arena, failure);
}

static void scheduler_inspect(const Trial *trial, Task *task) {
    Error error;
    const Product *program = product_read(
        task->batch, path_join(&task->batch->arena, trial->directory, trial->executable), &error);
    task->state = TASK_DONE;
    if (!program || !inspect_executable(program->contents, trial->configuration->target, &task->text_bytes,
                                        &task->code_hash, &error))
        scheduler_fail(task, false, error.message);
}

static void scheduler_start(Scheduler *scheduler, const Trial *trial, Task *task) {
    Error error;
    reuse_watch(scheduler->context, trial, task);
    if (!workspace_prepare(trial, task, &error)) {
        scheduler_fail(task, true, error.message);
        reuse_settle(scheduler->context, task);
        return;
    }
    task->state = TASK_RUNNING;
    task->batch->running++;
    scheduler->running++;
    scheduler->running_alone = task->wanted_samples != 0;
    launcher_start(scheduler->context->launcher, &task->launch);
}

static void scheduler_offer(Scheduler *scheduler, Trial *trial, Task *task) {
    if (task->phase == PHASE_INSPECT) {
        scheduler_inspect(trial, task);
        return;
    }
    ReuseAdvice advice = reuse_consult(scheduler->context, trial, task);
    if (advice != REUSE_RUN)
        task->state = advice == REUSE_DONE ? TASK_DONE : TASK_WAITING;
    else if (task->wanted_samples)
        scheduler->next_alone = scheduler->next_alone ? scheduler->next_alone : trial;
    else if (!scheduler->starved && launcher_has_room(scheduler->context->launcher))
        scheduler_start(scheduler, trial, task);
    else
        scheduler->starved = true;
}

// A tool that fails deletes its output, so the disk may have room again. A program that cannot print may
// still exit with 0.
static bool scheduler_disk_is_full(const Task *task) {
    const JobResult *result = &task->launch.result;
    const char *complaint = strerror(ENOSPC);
    struct statvfs disk;
    if (task->phase != PHASE_RUN && job_succeeded(result))
        return false;
    if (task->phase != PHASE_RUN &&
        memmem(result->output.data, result->output.size, complaint, strlen(complaint)))
        return true;
    return statvfs(task->launch.job.directory, &disk) == 0 && disk.f_blocks &&
           disk.f_bavail * disk.f_frsize < SCHEDULER_FULL_DISK_BYTES;
}

// A program's exit status is for its suite to judge; a tool must succeed and leave its outputs.
static void scheduler_settle(Scheduler *scheduler, Task *task) {
    Arena *arena = &task->batch->arena;
    const Job *job = &task->launch.job;
    const JobResult *result = &task->launch.result;
    bool ended = result->end == JOB_EXITED || result->end == JOB_SIGNALLED;
    task->batch->running--;
    scheduler->running--;
    scheduler->running_alone = false;
    task->state = (task->exit_is_judged ? ended : job_succeeded(result)) ? TASK_DONE : TASK_FAILED;
    if (result->end == JOB_NOT_STARTED)
        scheduler_fail(task, true, result->problem);
    else if (task->wrapped && result->end == JOB_EXITED && result->code == SCHEDULER_WRAPPER_FAILED)
        scheduler_fail(task, true, "the run wrapper could not run the program (status 125)");
    else if (ended && scheduler_disk_is_full(task))
        scheduler_fail(task, true,
                       "the disk of the scratch directory is full; free some space, or set TMPDIR");
    VECTOR_EACH (output, &job->outputs)
        if (task->state == TASK_DONE && !file_exists(path_join(arena, job->directory, *output)))
            scheduler_fail(task, false,
                           text_format(arena, "%s reported success but wrote no output", task->tool));
    if (task->state == TASK_DONE)
        sample_note(task);
    reuse_settle(scheduler->context, task);
}

// Starts what the trial can start now. True if the trial is over.
static bool scheduler_advance_trial(Scheduler *scheduler, Trial *trial) {
    for (size_t i = trial->next; i < trial->tasks.count; i++) {
        Task *task = trial->tasks.items[i];
        if (i > trial->next && task->phase != PHASE_COMPILE)
            return false;
        if (task->state == TASK_WAITING)
            scheduler_offer(scheduler, trial, task);
        // Waiting for the tasks before it makes the reported failure the same at any concurrency.
        if (task->state == TASK_FAILED)
            return i == trial->next;
        if (task->state == TASK_DONE && i == trial->next)
            trial->next++;
    }
    return trial->next == trial->tasks.count;
}

static bool scheduler_finish_trial(Scheduler *scheduler, Trial *trial) {
    while (scheduler_advance_trial(scheduler, trial))
        if (!reuse_repeat(scheduler->context, trial))
            return true;
    return false;
}

// True if the batch is over. A trial that concludes may be what an earlier one was waiting for.
static bool scheduler_advance_batch(Scheduler *scheduler, Batch *batch) {
    bool over = false;
    for (bool again = true; again && !over;) {
        again = false;
        over = true;
        for (size_t i = 0; i < batch->trials.count && !scheduler->stopped; i++) {
            Trial *trial = batch->trials.items[i];
            if (!trial->concluded && scheduler_finish_trial(scheduler, trial)) {
                trial->concluded = again = true;
                scheduler->stopped = !scheduler->client.conclude(scheduler->client.self, batch, trial);
            }
            over &= trial->concluded;
        }
    }
    return over && !batch->running;
}

static void scheduler_discard(Scheduler *scheduler, Batch *batch) {
    reuse_release(batch);
    if (workspace_vacate(batch)) {
        size_t size = strlen(batch->directory) + 1;
        VECTOR_PUSH(&scheduler->arena, &scheduler->vacant,
                    memcpy(memory_resize(NULL, size), batch->directory, size));
    }
    arena_release(&batch->arena);
    free(batch);
}

static void scheduler_advance(Scheduler *scheduler) {
    size_t kept = 0;
    scheduler->starved = false;
    scheduler->next_alone = NULL;
    VECTOR_EACH (batch, &scheduler->batches) {
        if (scheduler_advance_batch(scheduler, *batch))
            VECTOR_PUSH(&scheduler->arena, &scheduler->over, *batch);
        else
            scheduler->batches.items[kept++] = *batch;
    }
    scheduler->batches.count = kept;
    while (scheduler->over.count)
        scheduler_discard(scheduler, scheduler->over.items[--scheduler->over.count]);
}

static void scheduler_admit(Scheduler *scheduler) {
    Batch *batch = memset(memory_resize(NULL, sizeof *batch), 0, sizeof *batch);
    batch->is_made = scheduler->vacant.count;
    if (batch->is_made) {
        char *directory = scheduler->vacant.items[--scheduler->vacant.count];
        batch->directory = text_copy(&batch->arena, directory);
        free(directory);
    } else {
        batch->directory =
            text_format(&batch->arena, "%s/%zu", scheduler->context->scratch_directory, ++scheduler->created);
    }
    scheduler->exhausted = !scheduler->client.fill(scheduler->client.self, batch);
    VECTOR_PUSH(&scheduler->arena, &scheduler->batches, batch);
}

static bool scheduler_wants_batch(const Scheduler *scheduler) {
    size_t limit = scheduler->context->guardian.group_count * SCHEDULER_BATCHES_PER_SLOT;
    return !scheduler->exhausted && !scheduler->running_alone &&
           (!scheduler->next_alone || scheduler->batches.count < limit);
}

// Preparing a batch takes a fair part of a short job's time, so one is made ready while the slots are full.
// Not with a single slot, whose results keep the order of the plan.
static bool scheduler_may_admit(Scheduler *scheduler) {
    if (scheduler->starved || !scheduler_wants_batch(scheduler))
        return false;
    if (launcher_has_room(scheduler->context->launcher))
        return true;
    bool looks_ahead = !scheduler->looked_ahead && scheduler->context->guardian.group_count > 1;
    scheduler->looked_ahead = true;
    return looks_ahead;
}

// False if nothing more will happen.
static bool scheduler_wait(Scheduler *scheduler) {
    Launcher *launcher = scheduler->context->launcher;
    scheduler->looked_ahead = false;
    if (scheduler->client.idle && !scheduler->client.idle(scheduler->client.self))
        return false;
    if (!scheduler->running && scheduler->next_alone) {
        Trial *trial = scheduler->next_alone;
        scheduler_start(scheduler, trial, trial->tasks.items[trial->next]);
        if (!scheduler->running)
            return true;
    }
    if (!scheduler->running)
        return false;
    Task *finished =
        (Task *)launcher_wait_briefly(launcher, scheduler->starved || scheduler_wants_batch(scheduler));
    if (finished)
        scheduler_settle(scheduler, finished);
    return true;
}

void scheduler_run(Context *context, SchedulerClient client) {
    Scheduler scheduler = {.context = context, .client = client};
    while (!scheduler.stopped && !launcher_interruption(context->launcher)) {
        if (scheduler_may_admit(&scheduler))
            scheduler_admit(&scheduler);
        else if (!scheduler_wait(&scheduler))
            break;
        scheduler_advance(&scheduler);
    }
    launcher_cancel(context->launcher);
    VECTOR_EACH (batch, &scheduler.batches)
        scheduler_discard(&scheduler, *batch);
    VECTOR_EACH (directory, &scheduler.vacant) {
        tree_remove(*directory);
        free(*directory);
    }
    arena_release(&scheduler.arena);
}
