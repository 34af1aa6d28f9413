// Unit tests, over Check. Every file in tests/unit/AREA/ joins that area's test program, and every test in
// it registers itself. Each test runs in its own process, with an arena and a directory of its own.
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include "support/file.h"

// Check's Suite is not the product's.
#define Suite CheckSuite
#include <check.h>
#undef Suite

#include <string.h>

typedef struct UnitTest {
    TTest test;
    int rows;
    struct UnitTest *next;
} UnitTest;

void unit_register(UnitTest *test);

// Runs the body that follows `count` times, with `row` counting from 0.
#define UNIT_TEST_ROWS(name, count) \
    static void name(int row); \
    __attribute__((constructor)) static void name##_register(void) { \
        static UnitTest test = {{#name, name, __FILE__, __LINE__}, (int)(count), NULL}; \
        unit_register(&test); \
    } \
    static void name(__attribute__((unused)) int row)

#define UNIT_TEST(name) UNIT_TEST_ROWS(name, 1)

// Fails with the error's message if a call that takes an Error returns false.
#define ASSERT_SUCCEEDS(call, error) \
    do { \
        bool unit_succeeded = (call); \
        ck_assert_msg(unit_succeeded, "%s failed: %s", #call, (error).message); \
    } while (0)

#define ASSERT_CONTAINS(text, part) unit_assert_contains(text, part, __FILE__, __LINE__)
void unit_assert_contains(const char *text, const char *part, const char *file, int line);

// Released when the test ends.
Arena *unit_arena(void);
// The absolute path of `name` in the test's directory, which starts empty and is the working directory.
const char *unit_path(const char *name);
// Creates unit_path(name) and its parent directories, and returns the path.
const char *unit_write(const char *name, const char *text);
const char *unit_read(const char *path);
// The absolute path of a file of the checkout.
const char *unit_project_path(const char *name);

#endif
