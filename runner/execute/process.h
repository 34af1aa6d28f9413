// Starting a job's process, and looking at it from outside.
// Its output goes to files, not pipes: nothing has to be pumped, and a child that keeps them open
// holds nobody up.
#ifndef RUNNER_EXECUTE_PROCESS_H
#define RUNNER_EXECUTE_PROCESS_H

#include "runner/execute/job.h"

#include <sys/types.h>

typedef struct Process {
    pid_t id;           // also that of its process group
    int output, errors; // owned descriptors; -1 for none
} Process;

// The child writes its id to `*registry` before it runs the program. On failure nothing is left open.
bool process_start(Arena *arena, const Job *job, volatile pid_t *registry, Process *process, Error *error);

// The size of its larger stream.
size_t process_output_bytes(const Process *process);
// With its descendants.
size_t process_resident_bytes(const Process *process);

// Reads the excerpts into `result`, and closes the descriptors.
void process_collect(Arena *arena, Process *process, size_t excerpt_bytes, JobResult *result);

// Kills what jobs left behind outside their groups, which this process has adopted as their subreaper.
void process_kill_strays(pid_t spared);

#endif
