// Carries out a plan: schedules its tests, judges them, records them and reports them.
#ifndef RUNNER_PLAN_RUN_H
#define RUNNER_PLAN_RUN_H

#include "results/store.h"
#include "runner/plan/plan.h"

// Gives the exit status of the run. False if the run could not be recorded.
bool run_plan(Context *context, const Plan *plan, Store *store, int *status, Error *error);

#endif
