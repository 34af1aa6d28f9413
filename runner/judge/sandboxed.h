// What only a sandboxed trial can come to.
#ifndef RUNNER_JUDGE_SANDBOXED_H
#define RUNNER_JUDGE_SANDBOXED_H

#include "runner/schedule/trial.h"

// Corrects the verdict that the trial would have natively.
void sandboxed_judge(Arena *arena, const Trial *trial, Result *result);

#endif
