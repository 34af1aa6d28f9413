// The `llvm-testsuite` suite: any checkout of llvm-test-suite, as its own CMake and .test files describe it.
#ifndef SUITES_LLVM_TESTSUITE_TESTSUITE_H
#define SUITES_LLVM_TESTSUITE_TESTSUITE_H

#include "suites/suite.h"

extern const Suite LLVM_TESTSUITE_SUITE;

#endif
