// The one way that a job gets run, and the one place where the runner waits.
#ifndef RUNNER_ENGINE_PROCESS_LAUNCHER_H
#define RUNNER_ENGINE_PROCESS_LAUNCHER_H

#include "runner/engine/process/guardian.h"
#include "runner/engine/process/job.h"

typedef struct Launcher Launcher;

// The caller's, and must stay in place until launcher_wait returns it or launcher_cancel is called.
typedef struct Launch {
    Job job;
    const char *label; // what to call it in progress lines
    Arena *arena;      // receives the result
    void *owner;
    // If set, no process is started: the slot is held until this descriptor can be read, or the job's time is
    // up.
    const int *awaited;
    bool is_light; // such a wait then takes none of the slots
    pid_t writer;  // of that descriptor, to which the memory limit applies
    JobResult result;
} Launch;

// Called about ten times a second while jobs run, with the oldest of them.
typedef struct LaunchWatcher {
    void *self;
    void (*waiting)(void *self, const char *label, double seconds, double limit);
} LaunchWatcher;

// Runs as many jobs at once as the guardian has slots. NULL on failure.
// From here on, signals that would end the runner interrupt launcher_wait instead.
Launcher *launcher_create(Arena *arena, const Guardian *guardian, LaunchWatcher watcher, Error *error);
// Leaves no process of any job alive. Accepts NULL.
void launcher_close(Launcher *launcher);

// Lets jobs that are not JOB_PLAIN take short cuts. `library` is warm.so, and `environment` that of the jobs.
void launcher_warm(Launcher *launcher, const char *library, const char *scratch, const TextList *environment);
// `observe` is called before each set-up that warm jobs share.
void launcher_observe_setup(Launcher *launcher, SetupObserver observer);

// The signal that has asked the runner to stop, or 0.
int launcher_interruption(Launcher *launcher);

// Under make, this takes a token if need be. One that finds no use goes back at the next wait.
bool launcher_has_room(Launcher *launcher);
// How many light waits there may be, beyond one for each slot.
size_t launcher_spare_waits(const Launcher *launcher);
// Without room, it is queued. A job that cannot start comes back from launcher_wait like any other.
void launcher_start(Launcher *launcher, Launch *launch);
// The next job to finish. NULL after a tenth of a second at most, on an interruption, if none is running, or
// if the caller `wants_room` and make has a token.
Launch *launcher_wait(Launcher *launcher, bool wants_room);
// Kills all jobs, without results.
void launcher_cancel(Launcher *launcher);

#endif
