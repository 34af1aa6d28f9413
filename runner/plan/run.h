// Carries out a plan: gives its tests to the engine, judges them, stores the results and tells a sink.
#ifndef RUNNER_PLAN_RUN_H
#define RUNNER_PLAN_RUN_H

#include "runner/judge/sinks/sink.h"
#include "runner/plan/plan.h"

typedef struct RunSettings {
    bool check_excludes;
    unsigned max_failures;
    unsigned retries, samples; // a step goes by its StepSettings
    const char *annotate;      // the CI service, or NULL
} RunSettings;

// A step that has all its results.
typedef struct FinishedStep {
    const RunRecord *run;
    const StepRecord *record;
    const PlanGroup *group;
    const Configuration *configuration;
} FinishedStep;

typedef struct RunRequest {
    const RunSettings *settings;
    RunRecord record;        // as it is to begin
    bool runs_every_program; // and reuses only builds
    void *self;
    // For a step with failures, before its sink closes it, and while the engine is idle. May be NULL.
    void (*examine)(void *self, FinishedStep step);
    const char *title; // in place of the run's number; or NULL
} RunRequest;

typedef struct RunEnd {
    RunView view;
    const char *first_failure; // or NULL
    const char *changed_tool;  // which ended the run; or NULL
    bool store_failed;         // after the run had begun; the error says how
} RunEnd;

// False if the run could not begin. Otherwise the caller must end it in the store.
bool run_plan(Context *context, const Plan *plan, Store *store, const RunRequest *request, RunEnd *end,
              Error *error);

#endif
