// Judging a test-suite program as lit does, except that the exit status is always held to the letter.
#ifndef SUITES_LLVM_TESTSUITE_VERIFY_H
#define SUITES_LLVM_TESTSUITE_VERIFY_H

#include "suites/llvm-testsuite/numbers.h"
#include "suites/suite.h"

// Test.expectation.
typedef struct Verification {
    bool traditional;      // both streams are compared, followed by a line "exit N"
    bool hashed;           // the reference holds the MD5 of that
    const char *reference; // NULL if the exit status is all that is checked
    NumberRules rules;
    const char *missing; // a staged file that is absent, though the command line does not name it; or NULL
} Verification;

TestJudgement verify_outcome(Arena *arena, const Test *test, const TestOutcome *outcome, const char **reason);

#endif
