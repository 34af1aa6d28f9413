// Watching jobs. Each of their file system calls is either held by the kernel until a thread of ours has
// noted it, or written by a warm tool in the job's journal. Only the main thread may call these functions.
#ifndef RUNNER_CACHE_TRACE_WATCH_H
#define RUNNER_CACHE_TRACE_WATCH_H

#include "runner/cache/trace/trace.h"

typedef struct Watcher Watcher;
typedef struct Watch Watch;

// NULL if the system is short of descriptors.
Watcher *watcher_open(unsigned filter_flags);
// All its watches must have been released. Accepts NULL.
void watcher_close(Watcher *watcher);

// `trace` has its first part filled in. `directory` is where the job starts, inside the scratch directory; or
// NULL if several jobs will use the watch. The filter must outlast it. NULL if the system is short of threads
// or descriptors.
Watch *watch_start(Watcher *watcher, struct sock_fprog filter, Trace trace, const char *directory);

// For Job.observer, until the watch is finished.
const Observer *watch_observer(const Watch *watch);

// Adds a file that the runner reads on the job's behalf. Call it before the file is read.
void watch_declare(Watch *watch, const char *path);

// Call it once the job has ended. The trace is then the caller's to use, until the watch is released.
Trace *watch_finish(Watch *watch);

// Accepts NULL. Processes that have outlived the job are still served, until they end.
void watch_release(Watch *watch);

#endif
