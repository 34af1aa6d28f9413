// Operands of the form SUITE[=SOURCE].
#ifndef RUNNER_CLI_SUITE_CHOICE_H
#define RUNNER_CLI_SUITE_CHOICE_H

#include "runner/toolchain/context.h"

typedef VECTOR(SuiteSettings *) SuiteChoice;

// Adds the catalog's suite, and sets its source there.
bool suite_choice_add(Context *context, const char *operand, SuiteChoice *suites, Error *error);

#endif
