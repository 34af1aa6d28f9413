// Which of a suite's tests are run: the filters, the shard and --failed. It keeps PlanSuite's `names` and
// `entries`.
#ifndef RUNNER_PLAN_TEST_SET_H
#define RUNNER_PLAN_TEST_SET_H

#include "runner/plan/plan.h"

// For SuiteHost; `self` is a PlanSuite. Notes the name, and says whether the filters keep it.
bool test_set_keeps(void *self, const char *test_name);

// The only parts of a hosted suite that --failed needs listed; NULL for all.
const TextList *test_set_failed_parts(Arena *arena, const Plan *plan, const PlanGroup *group);

// For a group whose tests have just been found.
void test_set_note_tests(Context *context, const Plan *plan, PlanGroup *group);

// Once all are noted. Fails if nothing is selected.
bool test_set_select(Context *context, Plan *plan, Error *error);

// A broken group stays, to be reported; one that merely has no selected tests goes.
void test_set_drop_unplanned(Plan *plan);

// The names of a suite's planned tests and of their checks, sorted.
TextList test_set_test_names(Arena *arena, const PlanSuite *suite);

#endif
