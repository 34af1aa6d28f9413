// Which llvm-test-suite a tree is. It states no version, so this goes by its contents.
#ifndef SUITES_LLVM_TESTSUITE_RELEASE_H
#define SUITES_LLVM_TESTSUITE_RELEASE_H

#include "support/file.h"

// The release whose CMake files the tree has, as in release-14.x; else the Git branch, if that is a release's
// or main; else tree-HASH, from those files.
const char *release_recognize(Arena *arena, const char *root);

// Whether the tree's fpcmp is the older one, which compares numbers by value even without a tolerance.
bool release_always_compares_numbers(Arena *arena, const char *root);

#endif
