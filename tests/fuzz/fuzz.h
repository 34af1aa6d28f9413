// Fuzz targets, over libFuzzer. Each tests/fuzz/AREA/NAME.c is a program that links with its area and defines
// fuzz_one. It starts in an empty directory of its own.
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "support/file.h"

// A NUL follows the input. The arena is released after each call.
void fuzz_one(Arena *arena, Bytes input);

// Writes a file in the working directory, and returns its absolute path.
const char *fuzz_write(Arena *arena, const char *name, Bytes contents);

// Takes the part before the first form feed off `input`, so that one input can stand for several files.
Bytes fuzz_take_part(Arena *arena, Bytes *input);

// Stops the target, as a crash would, if a property does not hold.
void fuzz_require(bool holds, const char *property);

#endif
