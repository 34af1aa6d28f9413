// Triage in the course of a run, for the new failures of a step that has all its results.
#ifndef RUNNER_TOOLS_TRIAGE_NEW_FAILURES_H
#define RUNNER_TOOLS_TRIAGE_NEW_FAILURES_H

#include "runner/plan/run.h"
#include "runner/tools/triage/triage.h"

typedef struct NewFailures {
    Context *context;
    Store *store;
    const TriageSettings *settings;
    double budget_seconds, seconds_left;
} NewFailures;

// For RunRequest.examine; `self` is a NewFailures. Leaves what it finds as remarks. Its own troubles are only
// warnings: the run goes on.
void new_failures_triage(void *self, FinishedStep step);

#endif
