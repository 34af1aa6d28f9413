// A dg-output pattern, then the output.
#include "suites/torture/pattern.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(Arena *arena, Bytes input) {
    const char *pattern = fuzz_take_part(arena, &input).data;
    Error error = {""};
    bool found;
    fuzz_require(pattern_search(arena, pattern, input, &found, &error) || *error.message,
                 "a refusal has a reason");
}
