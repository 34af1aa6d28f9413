// A .test file, then the lit.local.cfg above it.
#include "suites/llvm-testsuite/script.h"
#include "tests/fuzz/fuzz.h"

static void require_inside(Arena *arena, const char *directory, const char *name) {
    const char *path = script_resolve(arena, directory, name);
    fuzz_require(!name || (path && *path != '/'), "a test runs and writes in its working directory");
}

void fuzz_one(Arena *arena, Bytes input) {
    fuzz_write(arena, "sub/t.test", fuzz_take_part(arena, &input));
    fuzz_write(arena, "sub/lit.local.cfg", input);
    Script script;
    if (!script_read(arena, ".", "sub/t.test", &script, &(Error){0}))
        return;
    fuzz_require(script.runs.count > 0, "a test runs its program");
    VECTOR_EACH (run, &script.runs) {
        require_inside(arena, NULL, run->directory);
        require_inside(arena, run->directory, run->output);
        require_inside(arena, run->directory, run->errors);
    }
}
