// The data files that a test finds in its working directory. CMake's code model omits them: they are made by
// commands that follow the link, which only build.ninja shows.
#ifndef SUITES_LLVM_TESTSUITE_STAGING_H
#define SUITES_LLVM_TESTSUITE_STAGING_H

#include "suites/suite.h"
#include "support/table.h"

// Maps the path of each executable, relative to `build`, to the text of its commands, and that of each
// custom command's first output to the command.
bool staging_read_commands(Arena *arena, const char *build, Table *commands, Error *error);

// Adds what the commands would put into `directory`, where CMake builds the test. A link becomes a copy,
// so that what a test writes stays out of the source.
void staging_add_commands(Arena *arena, Test *test, const char *directory, const char *commands);

// Adds the files that generators have left in `directory`.
void staging_add_generated(Arena *arena, Test *test, const char *directory);

// A NULL target makes a directory. An entry replaces an earlier one of its name.
void staging_add(Arena *arena, Test *test, const char *name, const char *target);

// Takes out the files that a glob matches.
void staging_remove(Test *test, const char *glob);

// What the file `name`, in plain form or NULL, is copied from; NULL if it is not a staged file.
const char *staging_target(const Test *test, const char *name);

#endif
