// The job graph. A trial is one attempt at one test in one configuration: a chain of tasks. The trials of a
// batch hold the same Task wherever their jobs are equal, so a front end runs once for all back ends.
#ifndef RUNNER_SCHEDULE_TRIAL_H
#define RUNNER_SCHEDULE_TRIAL_H

#include "runner/plan/matrix.h"
#include "support/fingerprint.h"

typedef enum TaskState { TASK_WAITING, TASK_RUNNING, TASK_DONE, TASK_FAILED } TaskState;

typedef enum ReuseState {
    REUSE_NEW,
    REUSE_KEYED,
    REUSE_CLAIMED, // not found, so this task does the work, and its equals wait for it
    REUSE_FRESH,   // runs whatever the cache holds; if it fails, what is held goes
    REUSE_CLOSED,
} ReuseState;

// Whose job gave a task its result.
typedef enum Origin { ORIGIN_OWN, ORIGIN_THIS_RUN, ORIGIN_EARLIER_RUN } Origin;

// A task's dealings with the cache.
typedef struct Reuse {
    ReuseState state;
    Origin origin;
    Fingerprint key, named_key;
    struct Watch *watch;  // owned
    const char *near;     // the directory of its test's own files; may be NULL
    const char *miss;     // why it had to run
    const char *void_end; // how a job ended that the watch had upset, and that ran again unwatched; or NULL
} Reuse;

typedef struct Task {
    Launch launch; // first, so that a finished Launch is its Task; an inspection has no command
    struct Batch *batch;
    Phase phase;
    TaskState state;
    bool exit_is_judged; // by the suite, so that any status will do here
    bool wrapped;        // its program runs under a wrapper
    const char *tool;    // its short name, for messages
    // Set if the task failed for a reason that the job's result does not show.
    const char *failure;
    bool unjudged; // the failure is not the toolchain's
    Measure text_bytes, code_hash;
    unsigned wanted_samples; // if not 0, it runs so often, and alone
    SampleList samples, instruction_samples;
    Reuse reuse;
} Task;

// What a trial makes on the way to its program.
typedef struct Stages {
    TextList compiled;  // by source: bitcode, or in a one-step set an object
    const char *module; // what the back end reads
    TextList objects;   // what the link reads, apart from the runtime; the back end's comes last
} Stages;

typedef struct Trial {
    const Test *test;
    const Suite *suite; // judges the run; not needed for a test that does not run
    const Configuration *configuration;
    double timeout_seconds; // for the run, before the test's own factor
    unsigned attempt;       // from 0; attempts share nothing
    unsigned samples;       // how often to time its translation and its runs; 0 for once, among other jobs
    bool doubted;           // expected to fail, so that a pass is news and must be fresh
    bool plain;             // its tools take no short cuts
    void *owner;            // for the scheduler's client
    const Result *earlier;  // likewise: the results of the attempts so far, as in TrialResults
    Stages supplied;        // files that spare it the tasks that would make them; a source's may be NULL

    // Set by pipeline_add.
    const char *directory;  // absolute; where the tools run
    const char *executable; // relative to it
    Stages stages;          // likewise, unless supplied; only `objects` if those were
    const char *recording;  // likewise: llc's results, which a sandboxed cross test reads; or NULL
    VECTOR(Task *) tasks;   // in order; only the compile tasks may overlap
    size_t next;            // the first task that is not done
    bool concluded;
} Trial;

// The arena owns the trials and their tasks, and goes with the directory when the last is concluded.
typedef struct Batch {
    Arena arena;
    const char *directory;
    bool is_made;   // the directory: for the first job, or by an earlier batch
    bool on_disk;   // a job has had its files there
    bool disturbed; // by a job whose doings there are not all known, or not all over
    Table tasks;    // by identity
    Table products; // by path
    VECTOR(Trial *) trials;
    VECTOR(Task *) claims; // the tasks that the cache could not answer
    size_t running;
} Batch;

#endif
