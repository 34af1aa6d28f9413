// A small process that cleans up after the runner if it dies without doing so, even by SIGKILL.
#ifndef RUNNER_ENGINE_PROCESS_GUARDIAN_H
#define RUNNER_ENGINE_PROCESS_GUARDIAN_H

#include "runner/engine/process/jobserver.h"
#include "support/error.h"

#include <stdint.h>
#include <sys/types.h>

typedef struct Guardian {
    pid_t id;     // 0 if there is none
    int lifeline; // the guardian acts when this closes unannounced
    // Shared memory: the process groups to kill, with 0 in free slots.
    volatile pid_t *groups;
    size_t group_count;
    uint64_t mark;              // by which every descendant of a job can be known
    const Jobserver *jobserver; // whose tokens it gives back
} Guardian;

// `clean_up` runs in the guardian, after the runner and its jobs are gone, and sees memory as it is now.
bool guardian_start(Guardian *guardian, size_t group_count, const Jobserver *jobserver,
                    void (*clean_up)(void *self), void *self, Error *error);
// For a job's first process, once it leads a group. Makes only system calls. A server needs no slot:
// SIZE_MAX.
void guardian_register(const Guardian *guardian, size_t slot);
// Kills the descendants of jobs, even those that left their groups, and waits for them to die.
void guardian_kill_marked(const Guardian *guardian);

// Ends the guardian without any cleaning. Accepts a zeroed one.
void guardian_dismiss(Guardian *guardian);

#endif
