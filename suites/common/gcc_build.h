// A directory in which GCC has been built. Each function names it by the real path of its gcc/, where xgcc
// is.
#ifndef SUITES_COMMON_GCC_BUILD_H
#define SUITES_COMMON_GCC_BUILD_H

#include "support/file.h"

// From the top of the build, or from its gcc/; NULL if the path is neither.
const char *gcc_build_at(Arena *arena, const char *path);

// The build that a driver such as BUILD/gcc/xg++ belongs to; or NULL.
const char *gcc_build_of_driver(Arena *arena, const char *program);

// The testsuite in the tree that it was configured from.
bool gcc_build_find_testsuite(Arena *arena, const char *build, const char **testsuite, Error *error);

#endif
