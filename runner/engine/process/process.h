// Starting a job's process, and looking at it from outside.
// Its output goes to files, not pipes: nothing has to be pumped, and a child that keeps them open
// holds nobody up.
#ifndef RUNNER_ENGINE_PROCESS_PROCESS_H
#define RUNNER_ENGINE_PROCESS_PROCESS_H

#include "runner/engine/process/guardian.h"
#include "runner/engine/process/job.h"

#include <sys/resource.h>
#include <sys/types.h>

typedef struct Process {
    pid_t id; // also that of its process group; 0 while there is none
    // Owned descriptors; -1 for none.
    int output, errors;
    int pid_socket; // on which a server's child will report
    int counter;    // of instructions
    int usage;      // a file that the rusage wrapper writes
} Process;

#define PROCESS_NONE ((Process){.output = -1, .errors = -1, .pid_socket = -1, .counter = -1, .usage = -1})

// The child registers in the guardian's slot before it runs the program. On failure nothing is left open.
bool process_start(Arena *arena, const Job *job, const Guardian *guardian, size_t slot, Process *process,
                   Error *error);

// Starts a process that has no slot, on the caller's descriptors. Gives its id, or 0.
pid_t process_start_server(Arena *arena, const Job *job, const Guardian *guardian, const int streams[3]);
// The same, and waits for it without a limit. Gives 0 unless it exits with 0.
pid_t process_run(Arena *arena, const Job *job, const Guardian *guardian, const int streams[3]);

// Prepares a Process that a server will start. The caller closes streams[0]; the others are the Process's.
bool process_open_streams(Arena *arena, const Job *job, Process *process, int streams[3], Error *error);
// Takes the id from the pid socket, and closes it. False if there is no word yet; `finally` waits for none,
// and makes sure that the job either has an id or will never start.
bool process_receive_id(Process *process, bool finally);
// Closes the descriptors.
void process_release(Process *process);

// The size of its larger stream.
size_t process_output_bytes(const Process *process);
// With its descendants.
size_t process_resident_bytes(const Process *process);

// Likewise.
typedef struct ProcessActivity {
    double busy_seconds; // of processor time so far
    bool is_runnable;    // or kept waiting only by the machine, as for a disk
} ProcessActivity;

ProcessActivity process_activity(const Process *process);

int64_t process_cpu_microseconds(const struct rusage *usage);

// Reads the excerpts into `result`, and closes the descriptors.
void process_collect(Arena *arena, Process *process, size_t excerpt_bytes, JobResult *result);

// The disk space of a tree, in which even an empty file takes a page. Counting stops past `enough`.
size_t process_directory_bytes(const char *directory, size_t enough);

#endif
