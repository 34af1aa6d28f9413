// What lit would read for a test: its .test file, and the lit.local.cfg files above it.
#ifndef SUITES_LLVM_TESTSUITE_SCRIPT_H
#define SUITES_LLVM_TESTSUITE_SCRIPT_H

#include "suites/llvm-testsuite/verify.h"

enum { SCRIPT_SIZE_LIMIT = 1 << 20, SCRIPT_RUN_LIMIT = 1000, SCRIPT_PATH_LIMIT = 1024 };

// The paths of the program and of the checks are relative to the test's working directory, in plain form.
// A FileCheck has its files in fpcmp's order, since the script does not say which is the reference, unless
// one is hashed.
typedef struct Script {
    const char *program;
    TestRunList runs;
    Verification verification;
    TextList variables; // NAME=VALUE
    TextList removed;   // globs of the files that must be absent before the first run
    bool has_metrics;   // which only a shell could take
} Script;

// `name` is the .test file, relative to `build`. Fails on whatever would need a shell, Python or a tool of
// the suite's, with the reason.
bool script_read(Arena *arena, const char *build, const char *name, Script *script, Error *error);

// The plain form, from the working directory, of a path that is used in `directory` (NULL for the working
// directory itself). An absolute path is given as it is. NULL if the path is, or if it leads out.
const char *script_resolve(Arena *arena, const char *directory, const char *path);

#endif
