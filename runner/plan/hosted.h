// The tasks of a suite whose own harness runs its tests, in workers.
#ifndef RUNNER_PLAN_HOSTED_H
#define RUNNER_PLAN_HOSTED_H

#include "runner/toolchain/context.h"

// The arena owns what it adds to the request.
Task hosted_task(const Context *context, Arena *arena, const SuiteRequest *request, const JobLimits *limits);

// As SuiteHost.ask.
bool hosted_ask(Context *context, const SuiteRequestList *requests, SuiteListener listener, Error *error);

#endif
