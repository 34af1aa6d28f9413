// Tracing jobs. Each of their file system calls is either held by the kernel until a thread of ours has
// noted it, or written by a warm tool in the job's journal. Only the main thread may call these functions.
#ifndef RUNNER_CACHE_TRACE_TRACER_H
#define RUNNER_CACHE_TRACE_TRACER_H

#include "runner/cache/trace/trace.h"

typedef struct Tracer Tracer;
typedef struct Tracee Tracee;

// NULL if the system is short of descriptors.
Tracer *tracer_open(unsigned filter_flags);
// All its tracees must have been released. Accepts NULL.
void tracer_close(Tracer *tracer);

// `trace` has its first part filled in. `directory` is where the job starts, inside the scratch directory; or
// NULL if several jobs will share the tracee. The filter must outlast it. NULL if the system is short of
// threads or descriptors.
Tracee *tracee_start(Tracer *tracer, struct sock_fprog filter, Trace trace, const char *directory);

// For Job.observer, until the tracee is finished.
const Observer *tracee_observer(const Tracee *tracee);

// Adds a file that the runner reads on the job's behalf. Call it before the file is read.
void tracee_declare(Tracee *tracee, const char *path);

// Call it once the job has ended. The trace is then the caller's to use, until the tracee is released.
Trace *tracee_finish(Tracee *tracee);

// Accepts NULL. Processes that have outlived the job are still served, until they end.
void tracee_release(Tracee *tracee);

#endif
