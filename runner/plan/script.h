// The commands that reproduce a test.
#ifndef RUNNER_PLAN_SCRIPT_H
#define RUNNER_PLAN_SCRIPT_H

#include "runner/judge/attempt.h"

// Shell commands that do in an empty directory what the attempt's tasks do. `working` is the relative
// directory of its program.
char *script_of_attempt(Arena *arena, const Attempt *attempt, const char *working);

#endif
