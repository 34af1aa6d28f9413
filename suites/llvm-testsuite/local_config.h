// What the lit.local.cfg files above a test say. They are Python, of which only a few statements are known.
#ifndef SUITES_LLVM_TESTSUITE_LOCAL_CONFIG_H
#define SUITES_LLVM_TESTSUITE_LOCAL_CONFIG_H

#include "support/file.h"

typedef struct LocalConfig {
    bool traditional; // see Verification
    bool has_benchmarks;
    TextList variables; // NAME=VALUE, each name once
} LocalConfig;

// `name` is the test's, relative to `build`. Fails, with the reason, on any other statement, and if the test
// is marked unsupported.
bool local_config_read(Arena *arena, const char *build, const char *name, LocalConfig *config, Error *error);

#endif
