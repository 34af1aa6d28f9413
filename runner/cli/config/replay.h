// The options that shape a test's build and run, kept with a run so that triage and --failed can repeat them
// from anywhere.
#ifndef RUNNER_CLI_CONFIG_REPLAY_H
#define RUNNER_CLI_CONFIG_REPLAY_H

#include "runner/cli/config/settings.h"

// Words of the form NAME=VALUE, with absolute paths, wherever each was set.
const char *replay_describe(Context *context, const Settings *settings);

// Equal for settings whose steps may differ only in the axes of the matrix, the compilers and the filter.
const char *replay_identify_steps(Arena *arena, const Settings *settings);

// The settings that repeat `step`: those of the command line, and for the rest its run's. Also reads that
// run's configuration file in place of ours. `description` may be NULL.
bool replay_settings(Context *context, const Settings *given, const char *description, const StepRecord *step,
                     Settings *merged, Error *error);

// Reads the configuration file that `description` names in place of ours, unless the command line chose one.
// Nothing may point into the catalog yet.
bool replay_config(Context *context, Settings *settings, const char *description, Error *error);

// Says that the user must supply the option again, and is false.
bool replay_ask_for_secret(const Option *option, Error *error);

// For --failed: `given`, with those of the step's own options that the command line does not replace. NULL on
// failure.
Settings *replay_step(Context *context, const Settings *given, const char *description,
                      const StepRecord *step, Error *error);

typedef struct Replay {
    Context *context;
    const Settings *settings; // which supply the secrets that were not recorded
} Replay;

// For TriageSettings; `self` is a Replay.
bool replay_read_tools(void *self, const char *description, const StepRecord *step, ToolSettings *tools,
                       Error *error);

// Warns of each tool that has changed since the step ran. Fails if one is another program altogether, unless
// the user chose tools.
bool replay_check_tools(Context *context, const Settings *settings, const StepRecord *step,
                        const Configuration *configuration, Error *error);

#endif
