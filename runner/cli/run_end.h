// The end of `run` and `bot`: the exit status, the record in the store, and the summary.
#ifndef RUNNER_CLI_RUN_END_H
#define RUNNER_CLI_RUN_END_H

#include "runner/cli/config/settings.h"

// `database` is what `tcrun show` must be told; NULL for nothing. False if the run could not be recorded.
bool run_end_report(Context *context, const Settings *settings, RunEnd *end, const char *database,
                    int *status, Error *error);

#endif
