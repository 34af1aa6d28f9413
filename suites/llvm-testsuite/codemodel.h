// The programs of a configured suite, from CMake's File API.
#ifndef SUITES_LLVM_TESTSUITE_CODEMODEL_H
#define SUITES_LLVM_TESTSUITE_CODEMODEL_H

#include "suites/suite.h"
#include "support/table.h"

typedef struct SuiteLibrary {
    const char *name; // its file, as the link flags have it
    Test build;       // its sources, or the reason why we cannot build it
} SuiteLibrary;

typedef struct SuiteProgram {
    Test build;          // its sources and link flags, or the reason why we cannot build it
    TextList generators; // the targets that make its inputs
    VECTOR(const SuiteLibrary *) libraries;
} SuiteProgram;

// Whether a directory holds lit's helpers, whose work we do ourselves.
bool codemodel_is_harness(const char *directory);

// Maps the path of each executable, relative to `build`, to its SuiteProgram. Reads only the targets of the
// directories that are keys of `directories`.
bool codemodel_read(Arena *arena, const char *root, const char *build, const Table *directories,
                    Table *programs, Error *error);

#endif
