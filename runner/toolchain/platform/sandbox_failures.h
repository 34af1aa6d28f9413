// What only a sandboxed trial can come to.
#ifndef RUNNER_TOOLCHAIN_PLATFORM_SANDBOX_FAILURES_H
#define RUNNER_TOOLCHAIN_PLATFORM_SANDBOX_FAILURES_H

#include "runner/schedule/trial.h"

// Corrects the verdict that the trial would have natively.
void sandboxed_judge(Arena *arena, const Trial *trial, Result *result);

#endif
