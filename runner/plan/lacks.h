// Tests that need what their configuration lacks: C++, or a way to pass arguments.
#ifndef RUNNER_PLAN_LACKS_H
#define RUNNER_PLAN_LACKS_H

#include "runner/plan/plan.h"

// Tries the C++ canaries where a planned test needs them, and sets aside the tests that cannot work.
bool lacks_apply(Context *context, const Plan *plan, Error *error);

#endif
