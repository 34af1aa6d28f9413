// What lit would read for a test: its .test file, and the lit.local.cfg files above it.
#ifndef SUITES_LLVM_TESTSUITE_SCRIPT_H
#define SUITES_LLVM_TESTSUITE_SCRIPT_H

#include "suites/llvm-testsuite/verify.h"

enum { SCRIPT_SIZE_LIMIT = 1 << 20 };

// Paths are relative to the test's working directory.
typedef struct Script {
    const char *program;
    TextList arguments;
    const char *input; // NULL for none
    Verification verification;
} Script;

// `name` is the .test file, relative to `build`. Fails on whatever would need a shell, Python or a tool of
// the suite's, with the reason.
bool script_read(Arena *arena, const char *build, const char *name, Script *script, Error *error);

#endif
