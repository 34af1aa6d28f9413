// Reporting a fault inside the sandbox, with its address.
#ifndef RUNTIME_SANDBOX_LOADER_FAULT_H
#define RUNTIME_SANDBOX_LOADER_FAULT_H

#include "runtime/sandbox/loader/finish.h"
#include "runtime/sandbox/loader/space.h"

// It lasts as long as the process, and keeps the pointers.
typedef struct FaultWatch {
    const Space *space;
    const Finish *how;
    uint64_t space_bytes;
    volatile bool is_inside; // otherwise a fault is the loader's own
} FaultWatch;

// From now on, a fault ends the process. NULL on failure.
FaultWatch *fault_watch(const Space *space, ProgramTarget target, const Finish *how, Error *error);

#endif
