// From how a task's job has ended to the task's state.
#include "runner/engine/graph.h"

#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>

enum {
    TASK_FULL_DISK_BYTES = 1 << 20,
    TASK_WRAPPER_FAILED = 125, // as env and timeout exit when they fail themselves
};

void task_fail(Task *task, bool is_error, const char *failure) {
    task->state = TASK_FAILED;
    task->is_error = is_error;
    task->failure = text_copy(&task->graph->arena, failure);
}

TaskState task_state_of_result(const Task *task) {
    return (task->any_status ? job_ended_by_itself(&task->result) : job_succeeded(&task->result))
               ? TASK_DONE
               : TASK_FAILED;
}

// A tool that fails deletes its output, so the disk may have room again. A program that cannot print may
// still exit with 0.
static bool task_disk_is_full(const Task *task) {
    const JobResult *result = &task->result;
    const char *complaint = strerror(ENOSPC);
    struct statvfs disk;
    if (!task->program && job_succeeded(result))
        return false;
    if (!task->program && memmem(result->output.data, result->output.size, complaint, strlen(complaint)))
        return true;
    return statvfs(task->job.directory, &disk) == 0 && disk.f_blocks &&
           disk.f_bavail * disk.f_frsize < TASK_FULL_DISK_BYTES;
}

static void task_note_sample(Task *task) {
    Arena *arena = &task->graph->arena;
    VECTOR_PUSH(arena, &task->cpu_samples, task->result.cpu_microseconds);
    if (task->result.instructions)
        VECTOR_PUSH(arena, &task->instruction_samples, task->result.instructions);
    if (!task->program && task->cpu_samples.count < task->wanted_samples)
        task->state = TASK_WAITING;
}

void task_settle(Task *task, const JobResult *result) {
    Arena *arena = &task->graph->arena;
    task->result = *result;
    task->state = task_state_of_result(task);
    if (result->end == JOB_NOT_STARTED)
        task_fail(task, true, result->problem);
    else if (task->is_wrapped && result->end == JOB_EXITED && result->code == TASK_WRAPPER_FAILED)
        task_fail(task, true, "the run wrapper could not run the program (status 125)");
    else if (job_ended_by_itself(result) && task_disk_is_full(task))
        task_fail(task, true, "the disk of the scratch directory is full; free some space, or set TMPDIR");
    VECTOR_EACH (output, &task->job.outputs)
        if (task->state == TASK_DONE && !file_exists(path_join(arena, task->job.directory, *output)))
            task_fail(task, false,
                      text_format(arena, "%s reported success but wrote no output", task_tool(task)));
    if (task->state == TASK_DONE && task->wanted_samples)
        task_note_sample(task);
}
