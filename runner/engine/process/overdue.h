// Whether a running job has used up its JobAllowance.
#ifndef RUNNER_ENGINE_PROCESS_OVERDUE_H
#define RUNNER_ENGINE_PROCESS_OVERDUE_H

#include "runner/engine/process/process.h"

// Zeroed as the job starts.
typedef struct OverdueWatch {
    bool has_asked;
    JobAllowance allowance;
    double busy_seconds; // as last seen
    double asleep_since; // its age when it was first seen asleep; 0 while it is awake
    double longest_sleep;
} OverdueWatch;

// Call it now and then. Returns the part of the allowance that is spent, or 0.
double overdue_check(OverdueWatch *watch, const Job *job, const Process *process, double age);

#endif
