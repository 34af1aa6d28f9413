// The list of tests that outlives discovery. Describing a test makes much garbage, so suites work in arenas
// of their own, and the roster copies only the result. Tests share the texts and lists that they have in
// common.
#ifndef SUITES_COMMON_ROSTER_H
#define SUITES_COMMON_ROSTER_H

#include "suites/suite.h"
#include "support/table.h"

typedef struct Roster {
    Arena *lasting;
    Arena scratch; // lives until roster_end
    // The caller's context, with `scratch` as its arena. The roster must therefore not move.
    SuiteContext context;
    Table texts, lists;
    TestList tests;
} Roster;

void roster_begin(Roster *roster, const SuiteContext *context);

// Copies all that the test points to, except its expectation, which must be in the lasting arena already.
void roster_add(Roster *roster, const Test *test);

// A lasting copy, or NULL for NULL.
const char *roster_text(Roster *roster, const char *text);

// Gives the tests, as tests_sort leaves them. Call it after a failure too.
void roster_end(Roster *roster, TestList *tests);

#endif
