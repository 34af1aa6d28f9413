// Known failures of tests that a suite has, but outside the directories that a run looks in.
#ifndef RUNNER_PLAN_ELSEWHERE_H
#define RUNNER_PLAN_ELSEWHERE_H

#include "runner/plan/plan.h"

// Marks as matched those of the suite's user lines that are, or may well be, for such tests.
void elsewhere_match(const PlanSuite *suite);

#endif
