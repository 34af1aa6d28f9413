// Has the workers pass over each .exp without running anything, to learn its tests.
#ifndef SUITES_DEJAGNU_DISCOVERY_H
#define SUITES_DEJAGNU_DISCOVERY_H

#include "suites/dejagnu/exp_files.h"

// Lists the selected tests in the order that their .exp offers them, which is the quickest to run them in.
// Also checks that the board does not pass a program that aborts.
bool discovery_list(SuiteContext *context, const SuiteHarness *harness, const SuiteToolchain *toolchain,
                    const ExpFileList *files, TestList *tests, Error *error);

#endif
