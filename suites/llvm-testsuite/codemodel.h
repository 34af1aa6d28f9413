// The programs of a configured suite, from CMake's File API.
#ifndef SUITES_LLVM_TESTSUITE_CODEMODEL_H
#define SUITES_LLVM_TESTSUITE_CODEMODEL_H

#include "suites/suite.h"
#include "support/table.h"

typedef struct SuiteProgram {
    Test build;          // its sources and link flags, or the reason why we cannot build it
    TextList generators; // the targets that make its inputs
} SuiteProgram;

// Maps the path of each executable, relative to `build`, to its SuiteProgram. Reads only the targets of the
// directories that are keys of `directories`.
bool codemodel_read(Arena *arena, const char *root, const char *build, const Table *directories,
                    Table *programs, Error *error);

#endif
