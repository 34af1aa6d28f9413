// One run of one program. What it does follows from the fields of Job alone, and its command names scratch
// files by paths relative to `directory`, so equal jobs are equal from run to run.
#ifndef RUNNER_ENGINE_PROCESS_JOB_H
#define RUNNER_ENGINE_PROCESS_JOB_H

#include "runner/cache/implicit.h"
#include "support/file.h"

#include <stdint.h>

// How much of a stream a log keeps: half from the start, half from the end.
enum { JOB_EXCERPT_BYTES = 32 << 10 };

typedef struct JobLimits {
    double seconds; // on the wall clock
    size_t output_bytes, file_bytes, memory_bytes;
} JobLimits;

// What the launcher may do to save a job's start-up. The outputs are the same either way.
typedef enum JobKind {
    JOB_PLAIN,   // nothing: test programs, probes, and everything under --no-warm
    JOB_TOOL,    // fork it from a server: llc, llvm-link
    JOB_COMPILE, // a driver that is given one source
    JOB_LINK,    // a driver that is given objects: call its linker directly
} JobKind;

// Seconds of processor time, and seconds in a row of sleep. Load on the machine brings a job no nearer to
// either. 0 for no limit.
typedef struct JobAllowance {
    double busy_seconds, still_seconds;
} JobAllowance;

// A way to time a job out before its limit. It is no part of what the job is, or of its key in the cache.
typedef struct JobSoftLimit {
    double least_seconds;            // on the wall clock, before the question is put
    JobAllowance (*ask)(void *self); // at most once for each start
    void *self;
} JobSoftLimit;

// Paths are absolute, or relative to `directory`.
typedef struct Job {
    TextList command; // the first word is a path, unless there is an `executable`
    TextList environment;
    const char *directory;
    const char *own_directory; // all that it adds there counts against the file limit; may be NULL
    TextList inputs, outputs;
    const char *input_path;  // standard input; NULL for none
    Bytes input;             // in place of that file, if it has `data`
    const char *output_path; // keeps standard output; NULL if the excerpt is enough
    const char *errors_path; // keeps standard error; NULL sends it to standard output
    bool has_own_errors;     // even without that file
    size_t excerpt_bytes;
    JobLimits limits;
    const JobSoftLimit *soft_limit; // may be NULL
    JobKind kind;
    bool expects_errors;             // in its source, so that the short way may end with them
    const char *executable;          // the file to run, unless the job is a driver's; may be NULL
    const struct Observer *observer; // to which its processes report; may be NULL
    bool counts_instructions;        // only for a plain job
    const char *rusage_wrapper;      // likewise: lib/tcrun/rusage, if its peak memory is wanted; else NULL
} Job;

typedef enum JobEnd {
    JOB_EXITED,
    JOB_SIGNALLED,
    JOB_TIMED_OUT,
    JOB_OVER_OUTPUT_LIMIT,
    JOB_OVER_FILE_LIMIT,
    JOB_OVER_MEMORY_LIMIT,
    JOB_NOT_STARTED,
} JobEnd;

typedef struct JobResult {
    JobEnd end;
    int code;               // the exit status, or the signal
    const char *problem;    // why it did not start
    bool left_processes;    // which were killed
    bool warm;              // it took a short cut; a failure that was not expected is the plain command's
    bool failed_warm;       // and then succeeded plainly
    double still_seconds;   // its longest sleep, if it has a JobSoftLimit
    double spent_allowance; // the part of its JobAllowance that timed it out; else 0
    int64_t cpu_microseconds;
    int64_t instructions; // retired in user mode; 0 if not asked for, or if the machine cannot count them
    int64_t peak_bytes;   // of its largest process; 0 if not asked for
    Bytes output, errors; // excerpts, with a NUL after the last byte
    ImplicitInputs implicit;
} JobResult;

static inline const char *job_program(const Job *job) {
    return job->executable ? job->executable : job->command.items[0];
}

bool job_succeeded(const JobResult *result);

// It started, and stayed within every limit.
static inline bool job_ended_by_itself(const JobResult *result) {
    return result->end == JOB_EXITED || result->end == JOB_SIGNALLED;
}

// "killed by SIGABRT", "timed out after 30 s".
const char *job_describe_end(Arena *arena, const Job *job, const JobResult *result);

#endif
