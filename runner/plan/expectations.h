// The known-failures lists of a plan.
#ifndef RUNNER_PLAN_EXPECTATIONS_H
#define RUNNER_PLAN_EXPECTATIONS_H

#include "runner/plan/plan.h"

// The attributes that lists may use, by the configuration file.
Vocabulary expectations_vocabulary(Context *context);

bool expectations_read_user_lists(Context *context, Plan *plan, PlanSuite *suite, Error *error);
bool expectations_read_shipped_lists(Context *context, PlanSuite *suite, Error *error);

// Ties the lines to the tests that were found, and warns of those that can have no effect.
void expectations_bind(Context *context, Plan *plan);

Attributes expectations_attributes(const Configuration *configuration);

#endif
