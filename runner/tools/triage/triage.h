// From one recorded failure to its cause.
#ifndef RUNNER_TOOLS_TRIAGE_TRIAGE_H
#define RUNNER_TOOLS_TRIAGE_TRIAGE_H

#include "results/store.h"
#include "runner/plan/matrix.h"
#include "runner/tools/triage/finding.h"

typedef struct TriageSettings {
    const char *database;
    unsigned retries;
    bool reduce;
    void *self;
    // The tools of another run, from the options that were kept with its step; those may be NULL.
    bool (*read_tools)(void *self, const char *options, const StepRecord *step, ToolSettings *tools,
                       Error *error);
} TriageSettings;

typedef struct TriageRequest {
    int64_t run_id;
    const StepRecord *step;
    Result recorded;       // its test or check, verdict, phase and reason
    const char *test_name; // until the test is set up again
    const TriageSettings *settings;
    const Test *test;
    TextList variables; // NAME=VALUE, for its runs
    const SuiteSettings *suite;
    const Configuration *configuration;
    double budget_seconds;
    const char *folder; // NULL for one beside the database
    bool shows_progress;
} TriageRequest;

// No job may be running. The context's arena owns the finding, which is whole even if this fails: that means
// an interruption, or that the folder or the store's remark could not be written.
bool triage_failure(Context *context, Store *store, const TriageRequest *given, Finding *finding,
                    Error *error);

#endif
