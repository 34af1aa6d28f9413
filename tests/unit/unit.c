// The main program of every area's unit tests: `unit-AREA DIRECTORY [PATTERN]`, started in the checkout.
// Runs the tests whose name, unit/AREA/FILE:TEST, matches the extended regular expression, each in a new
// folder of DIRECTORY, and prints a PASS or FAIL line for each.
#include "tests/unit/unit.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Only ends a hang: no test may depend on it.
enum { UNIT_TIMEOUT_SECONDS = 120 };

// Check's tests and fixtures take no argument, so their context has to be a global.
static struct {
    UnitTest *tests;
    const char *project, *scratch, *directory;
    Arena arena;
} unit;

void unit_register(UnitTest *test) {
    UnitTest **last = &unit.tests;
    while (*last)
        last = &(*last)->next;
    *last = test;
}

void unit_assert_contains(const char *text, const char *part, const char *file, int line) {
    ck_assert_msg(text && strstr(text, part), "%s:%d: \"%s\" is not in \"%.2000s\"", file, line, part,
                  text ? text : "(null)");
}

Arena *unit_arena(void) {
    return &unit.arena;
}

const char *unit_path(const char *name) {
    return path_join(&unit.arena, unit.directory, name);
}

const char *unit_project_path(const char *name) {
    return path_join(&unit.arena, unit.project, name);
}

const char *unit_write(const char *name, const char *text) {
    const char *path = unit_path(name);
    Error error;
    ASSERT_SUCCEEDS(file_make_directories(path_directory(&unit.arena, path), &error), error);
    ASSERT_SUCCEEDS(file_write(path, text, strlen(text), &error), error);
    return path;
}

const char *unit_read(const char *path) {
    Bytes contents;
    Error error;
    ASSERT_SUCCEEDS(file_read(&unit.arena, path, 1 << 30, &contents, &error), error);
    return contents.data;
}

static void unit_enter_directory(void) {
    char *directory = path_join(&unit.arena, unit.scratch, "test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(directory));
    ck_assert_int_eq(chdir(directory), 0);
    unit.directory = directory;
}

// Runs all rows of one test, and reports them as one.
static bool unit_run(const UnitTest *test, const char *name) {
    TCase *rows = tcase_create(name);
    tcase_set_timeout(rows, UNIT_TIMEOUT_SECONDS);
    tcase_add_checked_fixture(rows, unit_enter_directory, NULL);
    tcase_add_loop_test(rows, &test->test, 0, test->rows);
    CheckSuite *suite = suite_create(name);
    suite_add_tcase(suite, rows);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    printf("%s %s\n", passed ? "PASS" : "FAIL", name);
    if (!passed)
        srunner_print(runner, CK_NORMAL);
    fflush(stdout);
    srunner_free(runner);
    return passed;
}

int main(int count, char **arguments) {
    regex_t pattern;
    if (count < 2 || regcomp(&pattern, count > 2 ? arguments[2] : "", REG_EXTENDED | REG_NOSUB) != 0) {
        fprintf(stderr, "usage: %s DIRECTORY [PATTERN]\n", arguments[0]);
        return 2;
    }
    unit.project = getcwd(NULL, 0);
    unit.scratch = path_join(&unit.arena, unit.project, arguments[1]);
    bool passed = true;
    for (const UnitTest *test = unit.tests; test; test = test->next) {
        const char *file = test->test.file + strlen("tests/");
        const char *name = text_format(&unit.arena, "%.*s:%s", (int)strlen(file) - 2, file, test->test.name);
        if (regexec(&pattern, name, 0, NULL, 0) == 0)
            passed &= unit_run(test, name);
    }
    regfree(&pattern);
    return passed ? 0 : 1;
}
