// --failed: what went wrong in an earlier run.
#ifndef RUNNER_CLI_RERUN_H
#define RUNNER_CLI_RERUN_H

#include "results/store.h"
#include "runner/cli/config/axes.h"
#include "runner/cli/suite_choice.h"

// Fills in the plan's failed tests and its matrix. What the user did not give (the suites with their
// sources, the architectures, the opt sets, the tools) is taken from the steps that failed.
bool rerun_prepare(Context *context, const Settings *settings, Store *store, const SuiteChoice *suites,
                   Plan *plan, Error *error);

// The command that runs just the test of a hosted check. `options` is the step's REMARK_OPTIONS, or NULL.
const char *rerun_command(Arena *arena, const RunRecord *run, const StepRecord *step, const char *options,
                          const char *origin);

// Reads the run's configuration file, which says what its opt sets, targets and toolchains mean. Call it
// before any suite is chosen.
bool rerun_repeat_config(Context *context, Settings *settings, Error *error);

// Takes the options that selected the run's tests, and its -c, where the command line gives none. Its shard
// is implied.
bool rerun_repeat_selection(Arena *arena, Store *store, Settings *settings, Error *error);

// Only fills in the failed tests and steps, for a matrix that is fixed.
bool rerun_find_failures(Context *context, Store *store, Plan *plan, Error *error);

// For a plan that is made. A pass with other tools or flags says nothing about the failure, so they are
// refused unless the command line chose some.
bool rerun_check_tools(const Settings *settings, const Plan *plan, Error *error);

#endif
