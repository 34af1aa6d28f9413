// Proves that a configuration can tell a good program from a bad one, before any test relies on it.
#ifndef RUNNER_PLAN_CANARY_H
#define RUNNER_PLAN_CANARY_H

#include "runner/toolchain/configuration.h"
#include "runner/toolchain/context.h"

// Sets the problem of each configuration that fails; those that have one already are skipped.
// In C++ it sets cxx_problem instead. A notice with the commands of each failure is optional.
// In C the canaries return 0, return 1, abort and print. In C++ one uses the library and returns 0.
bool canary_check(Context *context, const ConfigurationList *configurations, TestLanguage language,
                  bool shows_commands, Error *error);

#endif
