// Asking the toolchain under test about itself.
#ifndef SUITES_COMMON_COMPILER_H
#define SUITES_COMMON_COMPILER_H

#include "suites/suite.h"
#include "support/fingerprint.h"

typedef struct CompilerProbe {
    TestLanguage language;
    TestGoal goal;
    const char *program;
    TextList flags;
} CompilerProbe;

// Zero one for each toolchain.
typedef struct CompilerHealth {
    bool works[TEST_GOAL_COMPILE + 1]; // by goal: an empty program has reached it in this run
} CompilerHealth;

// Builds a small program and runs it if that is the goal. `result` is that of the last step taken. False if a
// command could not be carried out, or if an empty program fails as well.
bool compiler_try(SuiteContext *context, const SuiteToolchain *toolchain, const CompilerProbe *probe,
                  CompilerHealth *health, SuiteCommandResult *result, Error *error);

// A compiler that crashes, or lacks memory or space, has not said no. A program may: an unknown instruction
// kills it.
bool compiler_has_answered(const SuiteCommandResult *result, bool has_run);
// For SuiteProbe.is_answer, where a failure says nothing that is worth keeping.
bool compiler_has_succeeded(const SuiteCommandResult *result, bool has_run);

// Adds the toolchain's commands, and the state of the programs, shared libraries, headers and libraries
// that its drivers say they use. Fails if it cannot build an empty program.
bool compiler_fingerprint(SuiteContext *context, const SuiteToolchain *toolchain, Fingerprint *print,
                          Error *error);

#endif
