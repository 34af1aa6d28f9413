// An overlay file.
#include "suites/common/overlay.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(Arena *arena, Bytes input) {
    const char *path = fuzz_write(arena, "overlay", input);
    Overlay overlay = {0};
    Error error;
    fuzz_require(overlay_read(arena, path, &overlay, &error) || text_starts_with(error.message, path),
                 "an error names its place");
    VECTOR_EACH (line, &overlay)
        fuzz_require(line->compile_flags.count + line->link_flags.count > 0, "a line has flags");
    Test test = {.name = "sub/t.c"};
    VECTOR_PUSH(arena, &test.sources, (TestSource){0});
    overlay_apply(arena, &overlay, &test);
}
