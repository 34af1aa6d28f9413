// Triage in the course of a run, for the new failures of a step that has all its results.
#ifndef RUNNER_TOOLS_TRIAGE_NEW_FAILURES_H
#define RUNNER_TOOLS_TRIAGE_NEW_FAILURES_H

#include "results/store.h"
#include "runner/plan/plan.h"

typedef struct FinishedStep {
    const RunRecord *run;
    const StepRecord *record;
    const PlanGroup *group;
    const Configuration *configuration;
} FinishedStep;

// Leaves what it finds as remarks, and takes the time that it spends off `seconds`. No job may be running.
// Its own troubles are only warnings: the run goes on.
void new_failures_triage(Context *context, Store *store, FinishedStep step, double *seconds);

#endif
