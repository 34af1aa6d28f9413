// How a worker is started: runtest, with worker/site.exp for its local init file.
#ifndef SUITES_DEJAGNU_RUNTEST_H
#define SUITES_DEJAGNU_RUNTEST_H

#include "suites/suite.h"

enum { RUNTEST_PROGRAM_SECONDS = 300 }; // DejaGnu's own limit

// The context's arena owns the result. NULL on failure.
const SuiteHarness *runtest_harness(SuiteContext *context, const char *root, const SuiteToolchain *toolchain,
                                    const TextList *flags, Error *error);

#endif
