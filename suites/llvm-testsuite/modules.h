// The order in which Fortran sources can be compiled, which CMake finds out only while it builds.
#ifndef SUITES_LLVM_TESTSUITE_MODULES_H
#define SUITES_LLVM_TESTSUITE_MODULES_H

#include "suites/suite.h"

// The sources, each after those that define the modules it uses, and otherwise in the order given.
TestSourceList modules_order(Arena *arena, const TestSourceList *sources);

#endif
