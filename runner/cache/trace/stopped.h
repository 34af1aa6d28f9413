// Looking into a process that is stopped in a system call.
#ifndef RUNNER_CACHE_TRACE_STOPPED_H
#define RUNNER_CACHE_TRACE_STOPPED_H

#include "runner/cache/trace/calls.h"

#include <limits.h>

enum { STOPPED_PATH_BYTES = 2 * PATH_MAX };

// The absolute path that the operand names. `directory` is the process's own, or NULL if it must be asked.
// False if the path cannot be read. It is "" for a look at a descriptor, whose file was noted when it was
// opened.
bool stopped_read_path(const struct seccomp_notif *call, CallEffect effect, CallOperand operand,
                       const char *directory, char path[STOPPED_PATH_BYTES]);

// For a process that is returning from a signal's handler. False if the code that it resumes is sure not to
// get EINTR.
bool stopped_may_resume_with_failure(const struct seccomp_notif *call);

#endif
