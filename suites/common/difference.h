// Telling the user where a program's output leaves the expected one.
#ifndef SUITES_COMMON_DIFFERENCE_H
#define SUITES_COMMON_DIFFERENCE_H

#include "support/file.h"

// Reads an output or a reference of up to 1 GiB, or gives the reason why not.
bool difference_read(Arena *arena, const char *path, Bytes *contents, const char **reason);

// One line of printable ASCII that quotes both sides around the given offsets, with the output's line number.
const char *difference_describe(Arena *arena, Bytes output, size_t output_offset, Bytes expected,
                                size_t expected_offset);

// NULL if the bytes are the same.
const char *difference_find(Arena *arena, Bytes output, Bytes expected);

#endif
