// The system calls by which a job can depend on, or change, something outside itself.
#ifndef RUNNER_CACHE_CALLS_H
#define RUNNER_CACHE_CALLS_H

#include "runner/execute/observe.h"

#include <stdbool.h>

typedef enum CallEffect {
    CALL_LOOKS,
    CALL_OPENS, // for writing, if the flags after the path say so
    CALL_WRITES,
    CALL_EXECUTES,
    CALL_LISTS,
    CALL_MOVES,    // the working directory
    CALL_RESUMES,  // after a signal's handler, which may have cut short a call that was waiting for us
    CALL_DETACHES, // from the process group
    CALL_ESCAPES,  // to where we cannot follow
} CallEffect;

enum { CALL_NONE = -1 };

// Positions among the arguments. Without a path, the call acts on the descriptor; without a descriptor, the
// path starts at the working directory.
typedef struct CallOperand {
    signed char descriptor, path;
} CallOperand;

typedef struct Call {
    const char *name;
    int native, i386; // its numbers, or CALL_NONE
    CallEffect effect;
    int operand_count;
    CallOperand operands[2];
    signed char empty_path_flags; // the argument in which AT_EMPTY_PATH makes it an fstat; or 0
} Call;

// Sets the observer's flags and filter, which is put in `storage`. False if this kernel cannot report calls.
bool calls_prepare(Observer *observer, struct sock_filter storage[OBSERVE_FILTER_LIMIT]);

// NULL for a call that the filter reports only because its architecture is unknown.
const Call *calls_find(const struct seccomp_data *data);

// True if the kernel is this release of Linux, or a later one.
bool calls_kernel_is_from(const char *release);

#endif
