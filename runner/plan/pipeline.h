// The one road for a test: compile, bitcode link, translate, assemble, link, inspect, run.
#ifndef RUNNER_PLAN_PIPELINE_H
#define RUNNER_PLAN_PIPELINE_H

#include "runner/schedule/trial.h"

// Adds a copy of `trial` to the batch, with its tasks. A test that is not ready gets none.
void pipeline_add(const Context *context, Batch *batch, Trial trial);

// Shell commands that do in an empty directory what the trial does.
char *pipeline_script(Arena *arena, const Trial *trial);

#endif
