// The list of tests that outlives discovery. Describing a test makes much garbage, so suites work in arenas
// of their own, and the collector copies only the result. Tests share the texts and lists that they have in
// common, also with those of the discovery before.
#ifndef SUITES_COMMON_COLLECTOR_H
#define SUITES_COMMON_COLLECTOR_H

#include "suites/suite.h"
#include "support/table.h"

typedef struct Collector {
    Arena *lasting;
    Arena scratch;        // lives until discovery ends
    SuiteContext context; // the caller's, with `scratch` as its arena
    Table texts, lists;
    TestList tests;
} Collector;

typedef bool CollectTests(Collector *collector, const SuiteSource *source, const SuiteToolchain *toolchain,
                          Error *error);

// Suite.discover, for a suite whose `collect` adds its tests in any order.
bool collector_discover(CollectTests *collect, const SuiteContext *context, const SuiteSource *source,
                        const SuiteToolchain *toolchain, TestList *tests, Error *error);

// Copies all that the test points to, except its expectation and extras, which must be in the lasting arena
// already.
void collector_add(Collector *collector, const Test *test);

// A lasting copy, or NULL for NULL.
const char *collector_text(Collector *collector, const char *text);
// The same for the lists in a test's extras, which collector_add does not copy.
void collector_keep_list(Collector *collector, TextList *list);
TestSourceList collector_sources(Collector *collector, TestSourceList sources);

#endif
