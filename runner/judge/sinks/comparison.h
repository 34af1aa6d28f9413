// A comparison for people, for a bot's step, and for scripts.
#ifndef RUNNER_JUDGE_SINKS_COMPARISON_H
#define RUNNER_JUDGE_SINKS_COMPARISON_H

#include "results/compare/compare.h"
#include "runner/judge/sinks/console.h"

// Without `verbose`, long lists are cut, and those that are no news are only counted.
void comparison_print(Console *console, const Comparison *comparison, bool verbose);

// One line on what is new in a step of a stored run since that configuration's previous run. NULL if there is
// none.
const char *comparison_describe_step(Store *store, Arena *arena, const RunRecord *run,
                                     const StepRecord *step);

void comparison_print_json(const Comparison *comparison);

#endif
