// A task is a job with the tasks that it waits for. It is a pure function of its inputs, and is shared and
// cached by them. The engine knows nothing else of it: no compilers, phases, suites or verdicts.
#ifndef RUNNER_ENGINE_TASK_H
#define RUNNER_ENGINE_TASK_H

#include "runner/engine/process/job.h"

typedef struct Task Task;
typedef VECTOR(Task *) TaskList;
typedef VECTOR(int64_t) TaskSamples;

typedef enum CachePolicy {
    CACHE_READ_WRITE,
    CACHE_WRITE_ONLY, // runs whatever the cache holds, and is kept
    CACHE_RECHECK,    // runs whatever the cache holds; if it fails, what is held goes
    CACHE_TRACE_ONLY, // it is not kept, but what it uses is wanted
    CACHE_BYPASS,     // it cannot promise to be pure, or must not be kept
} CachePolicy;

// A file that is copied beside a program before it runs.
typedef struct Runfile {
    const char *name;   // relative; parent directories are created
    const char *source; // absolute; NULL for a directory
} Runfile;

// What sets a program under test apart from a tool: it is not trusted to be repeatable or tidy. It runs in
// Job.own_directory, and the cache keeps no more of it than that it passed.
typedef struct TestProgram {
    const char *executable;   // absolute, and inside that directory
    VECTOR(Runfile) runfiles; // relative to the executable's directory
    TextList criteria;        // all that its owner judges it by, as text; none if that cannot be said
    TextList reference_files; // and the files that the owner reads for that
    // What its code can be told from.
    bool is_emulated;    // so the system calls that we see are not its own
    bool is_trimmed;     // it is static, and holds only the functions that it calls
    TextList objects;    // absolute; what it was linked from
    TextList link_flags; // and with
} TestProgram;

// What a worker is asked to do: a long-lived process that has the command and environment of the task's job.
// The job's time limit is for each of its silences, and the other limits are for the commands that it asks
// for.
typedef struct WorkRequest {
    TextList words;
    TextList identity;      // all of the request that its answer depends on
    const char *group;      // a worker is quickest with the group that it had last
    bool is_whole_identity; // so the worker's own command and environment do not count
    bool is_light;          // only its commands need a slot, so that one may be ready as another ends
} WorkRequest;

// As in Ninja: at most `depth` tasks with this name run at once. A depth of 0 is no limit.
typedef struct TaskPool {
    const char *name;
    unsigned depth;
} TaskPool;

typedef enum TaskState { TASK_WAITING, TASK_RUNNING, TASK_DONE, TASK_FAILED } TaskState;

// Whose job gave a task its result.
typedef enum TaskOrigin { ORIGIN_OWN, ORIGIN_THIS_RUN, ORIGIN_EARLIER_RUN } TaskOrigin;

// The graph's arena owns it.
struct Task {
    // Its owner's part. A task waits for those that write its inputs, and for `dependencies`.
    Job job;
    TextList inputs; // absolute; besides the job's
    TaskList dependencies;
    const char *label; // for progress lines
    int tag;           // means nothing to the engine
    // In place of a command: work that is done inside the runner, and is too quick to cache.
    bool (*perform)(Task *task, Error *error);
    void *data;
    const TestProgram *program; // NULL for a tool; a program's task is never shared
    const WorkRequest *request; // NULL unless a worker carries it out; then it is never shared either
    bool any_status;            // it is done however it exits
    bool is_judged;             // it is kept only through engine_accept, and then even if it failed
    bool is_wrapped;            // so that status 125 means that the command could not be run
    unsigned wanted_samples;    // if not 0, it runs alone; a tool also runs so many times
    TaskPool pool;
    CachePolicy policy;
    const char *policy_reason; // for a miss; may be NULL

    // The engine's part.
    struct Graph *graph;
    TaskState state;
    JobResult result;
    const char *failure; // a reason that the result does not show; or NULL
    bool is_error;       // the failure is the machine's, not the command's
    TaskOrigin origin;
    TaskSamples cpu_samples, instruction_samples;
    const char *miss;               // why it had to run; NULL if it did not, or if there is no cache
    const char *traced_end;         // how a job ended that tracing had upset, and that ran again; or NULL
    struct CacheEntry *entry;       // its dealings with the cache
    struct Session *session;        // with its worker
    struct InputSet *used;          // receives its inputs, if a worker has asked for it; else NULL
    const struct Goal *required_by; // the goal that last took it
};

// For the engine.
TaskState task_state_of_result(const Task *task);
void task_settle(Task *task, const JobResult *result);
void task_fail(Task *task, bool is_error, const char *failure);

static inline bool task_has_ended(const Task *task) {
    return task->state == TASK_DONE || task->state == TASK_FAILED;
}

// Its program's short name, for messages.
static inline const char *task_tool(const Task *task) {
    return path_name(task->job.command.items[0]);
}

#endif
