// A suite context over a pretend toolchain, so that discovery is tested without starting a compiler.
#ifndef TESTS_UNIT_SUITES_FIXTURE_H
#define TESTS_UNIT_SUITES_FIXTURE_H

#include "suites/suite.h"
#include "tests/unit/unit.h"

typedef struct Fixture {
    SuiteContext context;
    SuiteToolchain toolchain;
    // The compiler fails on a program or command that holds one of these; "crash-here" kills it, and
    // "crash-below" a program that it starts.
    TextList refused;
    const char *verbose_output; // what it prints for -v
    int notices;
    bool interrupted;
} Fixture;

// For i686-linux-gnu at -O2. It refuses __int128, 64-bit sizes and every flag with "bogus" in it.
Fixture *fixture_new(void);

TestList fixture_discover(Fixture *fixture, const char *suite, const char *source);

// Judges a run that printed `output`. A negative status is a signal.
TestJudgement fixture_verify(const char *suite, const Test *test, const char *output, int status,
                             const char **reason);

const char *fixture_words(const TextList *list);

#endif
