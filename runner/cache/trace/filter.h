// The seccomp filter that reports every system call that is not known to be harmless.
#ifndef RUNNER_CACHE_TRACE_FILTER_H
#define RUNNER_CACHE_TRACE_FILTER_H

#include "runner/cache/trace/observe.h"

// Sets the flags with which a filter is installed. False if this kernel cannot report calls.
bool filter_choose_flags(unsigned *flags);

// The result points into `storage`. Unless it `allows_nondeterminism`, clocks, random bytes and threads are
// reported.
struct sock_fprog filter_make(struct sock_filter storage[OBSERVE_FILTER_LIMIT], bool allows_nondeterminism);

#endif
