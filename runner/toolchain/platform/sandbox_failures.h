// What only a sandboxed attempt can come to.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_SANDBOX_FAILURES_H
#define RUNNER_TOOLCHAIN_PLATFORM_SANDBOX_FAILURES_H

#include "runner/judge/attempt.h"

// Corrects the result that the attempt would have natively.
void sandbox_failures_amend(Arena *arena, const Attempt *attempt, Result *result);

#endif
