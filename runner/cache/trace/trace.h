// What a job has used, built up from the paths in its system calls.
#ifndef RUNNER_CACHE_TRACE_TRACE_H
#define RUNNER_CACHE_TRACE_TRACE_H

#include "runner/cache/trace/calls.h"
#include "runner/cache/trace/nondeterminism.h"

// The run's scratch directory, whose name differs from run to run and so must never be an input.
typedef struct Scratch {
    const char *given, *real; // as jobs are told it, and without links
} Scratch;

// Zero it and fill in the first part. Its arena owns the lists.
typedef struct Trace {
    Inputs *inputs;
    Scratch scratch;
    const char *home;              // the part of the scratch directory that is the job's own
    bool is_test;                  // a program under test, which is excused less than a tool
    bool shares_home;              // with others, so that such a program's own files are listed too
    Nondeterminism nondeterminism; // of such a program; its arena becomes the trace's

    Arena arena;
    InputList used;        // in order, with repeats
    TextList own_files;    // the paths in its home that a tool has named
    TextList own_listings; // the directories there that the job has listed
    const char *problem;   // why the job cannot be reused; or NULL
    size_t executions;     // of programs
    bool interrupted;      // a signal failed a call that was waiting for us
    bool may_linger;       // a process may outlive the job, as by leaving its group
    bool ran_own_program;  // a tool has executed a file of the scratch directory
    bool wrote_home;
    bool altered_home; // it may have done more there than read files
} Trace;

// `path` is absolute, and the call has not happened yet.
void trace_note(Trace *trace, CallEffect effect, const char *path);

// For a call that has no path, and whose result differs from run to run.
void trace_note_nondeterminism(Trace *trace, const Call *call, const struct seccomp_data *data);

// The first problem stands.
void trace_give_up(Trace *trace, const char *format, ...) PRINTF_LIKE(2);

#endif
