// Private to runner/tools/triage/: shell scripts that repeat a failure without tcrun. They name the files
// beside them by reproducer_path, and work wherever the folder is moved.
#ifndef RUNNER_TOOLS_TRIAGE_REPRODUCER_H
#define RUNNER_TOOLS_TRIAGE_REPRODUCER_H

#include "runner/tools/triage/stages.h"

// What an Experiment calls a file of the script's folder. `name` must need no quotes.
const char *reproducer_path(Arena *arena, const char *name);

// The commands of an experiment that is taken no further than `goal`, joined by &&. They find the folder in
// the variable `here`.
const char *reproducer_commands(Triage *triage, Experiment experiment, TestGoal goal);

// Supplies every compiled source and the module, so that the commands begin with the back end.
Stages reproducer_from_module(Triage *triage, const char *module);

bool reproducer_write(const char *path, const char *text, Error *error);

#endif
