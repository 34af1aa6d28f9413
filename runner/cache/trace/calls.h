// Which system calls are harmless, and how the others let a job depend on, or change, something outside
// itself.
#ifndef RUNNER_CACHE_TRACE_CALLS_H
#define RUNNER_CACHE_TRACE_CALLS_H

#include "runner/cache/trace/observe.h"

#include <stdbool.h>

typedef enum CallEffect {
    CALL_LOOKS,
    CALL_OPENS, // for writing, if the flags after the path say so
    CALL_WRITES,
    CALL_EXECUTES,
    CALL_LISTS,
    CALL_MOVES,        // the working directory
    CALL_RESUMES,      // after a signal's handler, which may have cut short a call that was waiting for us
    CALL_DETACHES,     // from the process group
    CALL_VARIES,       // from run to run, as a clock does
    CALL_READS_RANDOM, // random bytes, as malloc does once
    CALL_ESCAPES,      // to where we cannot follow
} CallEffect;

enum { CALL_NONE = -1 };

// Positions among the arguments. Without a path, the call acts on the descriptor; without a descriptor, the
// path starts at the working directory.
typedef struct CallOperand {
    signed char descriptor, path;
} CallOperand;

typedef struct Call {
    const char *name; // NULL for one that is in no table
    int native, i386; // its numbers, or CALL_NONE
    CallEffect effect;
    int operand_count;
    CallOperand operands[2];
} Call;

// For a call that the filter has reported.
Call calls_find(const struct seccomp_data *data);

typedef struct CallRequests {
    size_t count;
    uint32_t values[6];
} CallRequests;

// A call that is harmless if its second argument is one of the requests.
typedef struct CallControl {
    int number;
    const CallRequests *requests;
} CallControl;

typedef struct CallAllowance {
    uint32_t words[16]; // a bit for each call's number
    CallControl controls[3];
    size_t control_count;
} CallAllowance;

// The kernel's numbers for the architectures whose calls we know, and then 0.
unsigned calls_architecture(size_t index);
// The calls that need no report. `allows_nondeterminism` adds those of CALL_VARIES and CALL_READS_RANDOM.
CallAllowance calls_allowed(unsigned architecture, bool allows_nondeterminism);

#endif
