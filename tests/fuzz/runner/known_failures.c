// A list of known failures.
#include "runner/judge/known_failures.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(Arena *arena, Bytes input) {
    Vocabulary vocabulary = {.words = {[ATTRIBUTE_ARCH] = text_split(arena, "x86-32 arm", ' '),
                                       [ATTRIBUTE_FRONT] = text_split(arena, "O0f O3f O2", ' '),
                                       [ATTRIBUTE_BACK] = text_split(arena, "O2b O2b_sz", ' ')},
                             .today = "2030-06-15"};
    const char *path = fuzz_write(arena, "list", input);
    KnownFailureList list = {0};
    Error error;
    fuzz_require(known_failures_read(arena, path, &vocabulary, &list, &error) ||
                     text_starts_with(error.message, path),
                 "an error names its place");
    TextList names = text_split(arena, "a/t.c b/t.c b/u.c", ' ');
    known_failures_index(arena, &list, &names);
}
