// What `lit --debug --show-suites --show-tests` prints. The arena owns everything.
#ifndef SUITES_LIT_LISTING_H
#define SUITES_LIT_LISTING_H

#include "support/error.h"

typedef struct ListedSuite {
    const char *name;
    size_t test_count;
    const char *source_root, *exec_root;
    const char *config; // the file that lit loaded for it
} ListedSuite;

typedef struct ListedTest {
    const char *name; // SUITE :: PATH
    const char *path;
    const ListedSuite *suite;
} ListedTest;

typedef VECTOR(ListedTest) ListedTestList;

// Fails unless every test that lit counted is there, under a name of its own.
bool listing_read(Arena *arena, const char *text, ListedTestList *tests, Error *error);

#endif
