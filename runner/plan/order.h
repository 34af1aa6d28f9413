// The order in which tests start, and how much of a run each is.
#ifndef RUNNER_PLAN_ORDER_H
#define RUNNER_PLAN_ORDER_H

#include "results/store.h"
#include "suites/suite.h"

// For each test, the longest that it last took in any of the steps, in microseconds; 0 if that is not known.
int64_t *order_read_costs(Store *store, Arena *arena, const StepRecord *steps, size_t step_count,
                          const TestList *tests);
// Puts the longest first, with their costs, so that a run does not end with one processor busy. Tests without
// a history may be long, and lead. Equals keep their order.
void order_longest_first(TestList *tests, int64_t *costs);

#endif
