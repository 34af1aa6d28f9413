// The order in which tests start.
#ifndef RUNNER_PLAN_ORDER_H
#define RUNNER_PLAN_ORDER_H

#include "results/store.h"
#include "suites/suite.h"

// Puts the longest first, by their last times in the steps, so that a run does not end with one processor
// busy. Tests without a history may be long, and lead. Equals keep their order.
void order_longest_first(Store *store, const StepRecord *steps, size_t step_count, TestList *tests);

#endif
