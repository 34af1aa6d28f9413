// Limits a test's run by what it took when it passed before, so that one which now loops or hangs does not
// hold a run for its suite's whole limit. A first try gets a part of that; if it runs out, a second gets all.
#ifndef RUNNER_PLAN_ADAPTIVE_TIMEOUT_H
#define RUNNER_PLAN_ADAPTIVE_TIMEOUT_H

#include "results/store.h"
#include "runner/plan/pipeline.h"

// For one run. The context's arena owns it.
typedef struct AdaptiveTimeouts AdaptiveTimeouts;

AdaptiveTimeouts *adaptive_timeout_create(Context *context, Store *store, const RunRecord *run);

// Gives the pipeline its limit, unless the user chose one or the suite's own is about as short. `arena` is
// its graph's.
void adaptive_timeout_watch(AdaptiveTimeouts *timeouts, Arena *arena, const StepRecord *step,
                            const LimitSettings *limits, Pipeline *pipeline);
// For a pipeline whose goal has ended. If it was a first try that ran out, sets up the second and is true.
bool adaptive_timeout_wants_second_try(Arena *arena, const Pipeline *pipeline, Pipeline *second);
// Otherwise, tells the test's own result what the limit had to do with it.
void adaptive_timeout_amend(Arena *arena, const Pipeline *pipeline, Result *result);

// Once the results are stored: keeps what later runs need to know, and the store has no column for.
bool adaptive_timeout_record(const AdaptiveTimeouts *timeouts, Error *error);

#endif
