// Times and sizes. Under --samples a timed task runs several times, alone, and every time must succeed.
#ifndef RUNNER_JUDGE_METRICS_H
#define RUNNER_JUDGE_METRICS_H

#include "runner/judge/attempt.h"

// The time that a job of this phase counts towards.
Metric metrics_of_phase(Phase phase);

// Adds the measurements to a result that has its verdict, or says which sample failed.
void metrics_add(Arena *arena, const Attempt *attempt, Result *result);

// Whether an attempt that has passed must run its program again.
bool metrics_want_sample(const Attempt *attempt);

#endif
