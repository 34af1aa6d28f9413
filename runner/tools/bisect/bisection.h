// From one recorded failure to the revision that brought it. The context's arena owns what comes back.
#ifndef RUNNER_TOOLS_BISECT_BISECTION_H
#define RUNNER_TOOLS_BISECT_BISECTION_H

#include "runner/tools/bisect/first_bad.h"
#include "runner/tools/bisect/revisions.h"
#include "runner/tools/triage/triage.h"

// Zero it and fill in the first part.
typedef struct Bisector {
    Revisions *revisions;  // already listed
    Result recorded;       // the failure that is sought
    bool is_recorded_kind; // its phase and reason are as a new try would give them
    void *self;
    // Sets the test up with the toolchain in `folder`. The request is valid until the next call.
    const TriageRequest *(*set_up)(void *self, const char *folder, Error *error);

    FirstBad found;
    Result failure; // as the bad end first gave it
} Bisector;

// True if the range was narrowed as far as skips allow. An end that is not as it should be is an error.
// The engine must have no cache, or else a tool that fails only now and then would seem to pass for ever.
bool bisection_run(Bisector *bisector, Error *error);

#endif
