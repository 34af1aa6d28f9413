// The list of suites.
#include "suites/suite.h"

// One line for each suite, in the order of --help. Its folder defines it.
#define SUITE_TABLE(ROW) \
    ROW(TORTURE_SUITE) \
    ROW(LLVM_TESTSUITE_SUITE) \
    ROW(PROGRAMS_SUITE) \
    ROW(CROSSTEST_SUITE) \
    ROW(LIT_SUITE) \
    ROW(DEJAGNU_SUITE)

#define SUITE_DECLARATION(name) extern const Suite name;
#define SUITE_ADDRESS(name) &(name),

SUITE_TABLE(SUITE_DECLARATION)
static const Suite *const SUITES[] = {SUITE_TABLE(SUITE_ADDRESS)};

const Suite *suite_at(size_t index) {
    return index < COUNT_OF(SUITES) ? SUITES[index] : NULL;
}

const Suite *suite_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(SUITES); i++)
        if (text_equal(SUITES[i]->name, name))
            return SUITES[i];
    return NULL;
}
