// Failures by cause, as people read them.
#ifndef RUNNER_JUDGE_SINKS_CAUSES_H
#define RUNNER_JUDGE_SINKS_CAUSES_H

#include "results/cause.h"
#include "runner/judge/sinks/console.h"

// "300 failures in translate: MESSAGE [2 configurations] a.c, b.c, c.c and 147 more".
const char *causes_line(Arena *arena, const Cause *cause);

// A heading and a line for each cause, or unless `all` for the commonest; nothing if no two failures are
// alike.
void causes_print(Console *console, const Causes *causes, bool all);

#endif
