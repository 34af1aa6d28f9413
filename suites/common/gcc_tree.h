// GCC's source tree, which two suites take their tests from.
#ifndef SUITES_COMMON_GCC_TREE_H
#define SUITES_COMMON_GCC_TREE_H

#include "support/file.h"

// The archive of Debian's gcc-12-source. `suite` is for the error.
bool gcc_tree_find_installed(Arena *arena, const char *suite, const char **source, Error *error);

// "gcc-12.2.0", from its gcc/testsuite; or NULL.
const char *gcc_tree_version(Arena *arena, const char *root);

#endif
