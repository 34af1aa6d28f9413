// The matrix of `tcrun bot`.
#ifndef RUNNER_CLI_CONFIG_NIGHTLY_H
#define RUNNER_CLI_CONFIG_NIGHTLY_H

#include "runner/cli/config/axes.h"

// Adds the cells of nightly.ini, or of --nightly. --arch narrows them; --opt replaces their opt sets.
bool nightly_load(Context *context, const Settings *settings, Matrix *matrix, Error *error);

#endif
