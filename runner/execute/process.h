// Starting a job's process, and looking at it from outside.
// Its output goes to files, not pipes: nothing has to be pumped, and a child that keeps them open
// holds nobody up.
#ifndef RUNNER_EXECUTE_PROCESS_H
#define RUNNER_EXECUTE_PROCESS_H

#include "runner/execute/guardian.h"
#include "runner/execute/job.h"

#include <sys/types.h>

typedef struct Process {
    pid_t id;           // also that of its process group
    int output, errors; // owned descriptors; -1 for none
} Process;

// The child enlists in the guardian's slot before it runs the program. On failure nothing is left open.
bool process_start(Arena *arena, const Job *job, const Guardian *guardian, size_t slot, Process *process,
                   Error *error);

// The size of its larger stream.
size_t process_output_bytes(const Process *process);
// With its descendants.
size_t process_resident_bytes(const Process *process);

// Reads the excerpts into `result`, and closes the descriptors.
void process_collect(Arena *arena, Process *process, size_t excerpt_bytes, JobResult *result);

// The disk space of a tree, in which even an empty file takes a page. Counting stops past `enough`.
size_t process_directory_bytes(const char *directory, size_t enough);

#endif
