// The suite's own CMake configuration for one toolchain. It only describes the tests: we build them
// ourselves.
#ifndef SUITES_LLVM_TESTSUITE_CONFIGURE_H
#define SUITES_LLVM_TESTSUITE_CONFIGURE_H

#include "suites/suite.h"
#include "support/fetch/cache_folder.h"
#include "support/table.h"

typedef struct Configured {
    const char *build; // CMake's binary directory, with a File API reply and build.ninja
    CacheFolder folder;
} Configured;

// Configures the top-level `directories` of the suite, or with none those that it chooses itself, unless that
// was done with all inputs as they are now. The flags that CMake reports hold neither the toolchain's nor the
// opt set's.
// After a success the caller must close the folder.
bool configure_suite(SuiteContext *context, const char *root, const SuiteToolchain *toolchain,
                     const TextList *directories, Configured *configured, Error *error);

// Maps the names in CMake's cache to their values.
bool configure_read_variables(Arena *arena, const Configured *configured, Table *variables, Error *error);

// Builds one of the targets that generate inputs. `failure` is NULL if that worked.
bool configure_generate(SuiteContext *context, const Configured *configured, const char *target,
                        const char **failure, Error *error);

#endif
