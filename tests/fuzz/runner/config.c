// A tcrun.ini, over the built-in one.
#include "runner/cli/config/config.h"
#include "tests/fuzz/fuzz.h"

void fuzz_one(Arena *arena, Bytes input) {
    const char *prefix;
    Settings settings = {0};
    Catalog config = {0};
    Error error = {""};
    fuzz_require(config_find_prefix(arena, &prefix, &error) &&
                     settings_assign_defaults(arena, &settings, &error),
                 error.message);
    // If not even an empty file loads, the input is never reached.
    fuzz_require(
        config_load(arena, prefix, fuzz_write(arena, "tcrun.ini", input), &config, &settings, &error) ||
            (input.size > 0 && *error.message),
        "an empty file loads, and a refusal has a reason");
}
