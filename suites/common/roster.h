// The list of tests that outlives discovery. Describing a test makes much garbage, so suites work in arenas
// of their own, and the roster copies only the result. Tests share the texts and lists that they have in
// common, also with those of the discovery before.
#ifndef SUITES_COMMON_ROSTER_H
#define SUITES_COMMON_ROSTER_H

#include "suites/suite.h"
#include "support/table.h"

typedef struct Roster {
    Arena *lasting;
    Arena scratch;        // lives until discovery ends
    SuiteContext context; // the caller's, with `scratch` as its arena
    Table texts, lists;
    TestList tests;
} Roster;

typedef bool RosterCollect(Roster *roster, const SuiteSource *source, const SuiteToolchain *toolchain,
                           Error *error);

// Suite.discover, for a suite whose `collect` adds its tests in any order.
bool roster_discover(RosterCollect *collect, const SuiteContext *context, const SuiteSource *source,
                     const SuiteToolchain *toolchain, TestList *tests, Error *error);

// Copies all that the test points to, except its expectation, which must be in the lasting arena already.
void roster_add(Roster *roster, const Test *test);

// A lasting copy, or NULL for NULL.
const char *roster_text(Roster *roster, const char *text);

#endif
