// Finds the .exp files that runtest would run for a tool.
#ifndef SUITES_DEJAGNU_EXP_FILES_H
#define SUITES_DEJAGNU_EXP_FILES_H

#include "suites/suite.h"

typedef struct ExpFile {
    const char *path;     // relative to the testsuite
    const char *patterns; // for its tests, separated by spaces; "" for all
} ExpFile;

typedef VECTOR(ExpFile) ExpFileList;

// In runtest's order. `wanted` are values of --exp, and none means all; each must match a file of some tool
// among `all_tools`. The arena owns the result.
bool exp_files_find(Arena *arena, const char *root, const char *tool, const TextList *all_tools,
                    const TextList *wanted, ExpFileList *files, Error *error);

#endif
