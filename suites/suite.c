// The list of suites.
#include "suites/suite.h"

#include "suites/crosstest/crosstest.h"
#include "suites/lit/lit.h"
#include "suites/llvm-testsuite/testsuite.h"
#include "suites/programs/programs.h"
#include "suites/torture/torture.h"

static const Suite *const SUITES[] = {&TORTURE_SUITE, &LLVM_TESTSUITE_SUITE, &PROGRAMS_SUITE,
                                      &CROSSTEST_SUITE, &LIT_SUITE};

const Suite *suite_at(size_t index) {
    return index < COUNT_OF(SUITES) ? SUITES[index] : NULL;
}

const Suite *suite_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(SUITES); i++)
        if (text_equal(SUITES[i]->name, name))
            return SUITES[i];
    return NULL;
}
