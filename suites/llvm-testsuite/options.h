// What the user asks of CMake, by -C, by -D and in the suite's settings, and what tcrun adds where the user
// is silent.
#ifndef SUITES_LLVM_TESTSUITE_OPTIONS_H
#define SUITES_LLVM_TESTSUITE_OPTIONS_H

#include "suites/suite.h"

typedef struct CmakeOptions {
    TextList words;    // for CMake. Variables come first, so that the cache files see them
    TextList recorded; // those that set a run apart in the history, without the suite's own path
    bool wants_fortran;
    bool reads_more; // a cache file may depend on what we cannot see
} CmakeOptions;

bool options_read(SuiteContext *context, const char *root, CmakeOptions *options, Error *error);

// The text of a cache file to follow the user's. It refuses what only tcrun may set, and gives the defaults.
const char *options_last_cache(SuiteContext *context, const SuiteToolchain *toolchain, Error *error);

// As CMake reads a constant.
bool options_is_true(const char *value);

#endif
