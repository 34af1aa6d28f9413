// The options that shape a test's build and run, kept with a run so that triage can repeat them from
// anywhere.
#ifndef RUNNER_CLI_CONFIG_REPLAY_H
#define RUNNER_CLI_CONFIG_REPLAY_H

#include "runner/plan/matrix.h"

// Words of the form NAME=VALUE, with absolute paths, wherever each was set.
const char *replay_describe(Context *context);

// Puts them in place of all that the command line did not set, the configuration file included. Call it
// before context_start_work.
bool replay_apply(Context *context, const char *description, const StepRecord *step, Error *error);

// The settings of another run, which had `step`, for their choice of tools. `description` may be NULL.
bool replay_read_tools(Context *context, const char *description, const StepRecord *step, Settings *recorded,
                       Error *error);
// Chooses the step's compiler by its name, such as gcc-12, wherever the run found it.
void replay_choose_by_name(Arena *arena, const StepRecord *step, Settings *settings);

// Warns of each tool that has changed since the step ran. Fails if one is another program altogether, unless
// the user chose tools.
bool replay_check_tools(Context *context, const StepRecord *step, const Configuration *configuration,
                        Error *error);

#endif
