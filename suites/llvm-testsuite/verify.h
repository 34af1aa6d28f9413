// Judging a test-suite program as lit does, except that the exit status is always held to the letter.
#ifndef SUITES_LLVM_TESTSUITE_VERIFY_H
#define SUITES_LLVM_TESTSUITE_VERIFY_H

#include "suites/llvm-testsuite/numbers.h"
#include "suites/suite.h"

// A check of a file that the program writes. Both names are relative to the working directory.
typedef struct FileCheck {
    const char *output, *reference;
    NumberRules rules;
    bool hashed; // the reference holds the MD5 of the file
} FileCheck;

// How the last run must end. Usually that is with 0, or as a traditional reference says.
typedef enum Ending { ENDING_USUAL, ENDING_FAILURE, ENDING_SIGNAL } Ending;

// Test.expectation.
typedef struct Verification {
    bool traditional;      // both streams are compared, followed by a line "exit N"
    bool hashed;           // the reference holds the MD5 of that
    const char *reference; // for what the last run prints; NULL if that is not checked
    NumberRules rules;
    VECTOR(FileCheck) files;
    const char *missing; // a staged file that is absent, though the command line does not name it; or NULL
    Ending ending;
    bool has_benchmarks; // so it must print their report
} Verification;

TestJudgement verify_outcome(Arena *arena, const Test *test, const TestOutcome *outcome, const char **reason);
void verify_criteria(Arena *arena, const Test *test, TextList *facts, TextList *files);

#endif
