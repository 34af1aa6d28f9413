// Is B faster or smaller than A? Runs both for their verdicts, then measures the tests that pass on both.
#ifndef RUNNER_TOOLS_AB_AB_H
#define RUNNER_TOOLS_AB_AB_H

#include "runner/plan/run.h"
#include "runner/tools/ab/figure.h"

typedef struct AbSide {
    const char *options; // as they may be shown
    const Plan *plan;
    RunRequest request;
} AbSide;

typedef struct AbRequest {
    AbSide sides[STUDY_SIDES];
    double budget_seconds; // for sampling
    bool uses_cpu_time;    // even where instructions can be counted
} AbRequest;

// The context's arena owns it.
typedef struct AbReport {
    const AbRequest *request;
    RunRecord runs[STUDY_SIDES]; // as stored
    Study study;
    Findings findings;
    const char *problem; // why it is no answer, or only part of one; or NULL
} AbReport;

// Fails unless each step of one matrix has its counterpart in the other.
bool ab_check_matrices(const Matrix *a, const Matrix *b, Error *error);

// The engine must have no warm tools, which keep their files mapped; and for a hosted suite, no cache. An
// interruption of the sampling only ends that.
bool ab_run(Context *context, const AbRequest *request, Store *store, AbReport *report, Error *error);

Severity ab_severity(const AbReport *report);

#endif
