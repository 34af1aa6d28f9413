// The tests of Fortran/gfortran that are only compiled. Under CMake, a script runs the compiler and saves
// what it prints if it fails, and the .test file then compares that with an empty file.
#ifndef SUITES_LLVM_TESTSUITE_COMPILE_TEST_H
#define SUITES_LLVM_TESTSUITE_COMPILE_TEST_H

#include "suites/suite.h"
#include "support/table.h"

// False if the named test is of another kind. `commands` are those of staging_read_commands.
bool compile_test_describe(Arena *arena, const char *root, const char *build, const Table *commands,
                           Test *test);

#endif
