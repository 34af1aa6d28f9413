// Damaged bitcode: the translator must give an object or a message.
#include "tests/fuzz/fuzz.h"
#include "translator/translate.h"

void fuzz_one(Arena *arena, Bytes input) {
    static const TranslateOptions variants[] = {
        {.recipe = RECIPE_OM1},
        {.recipe = RECIPE_O2,
         .prefix = "P",
         .code = {.is_position_independent = true, .filetype = FILETYPE_ASM, .has_data_sections = true}},
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        Bytes object = {0};
        Error error = {""};
        bool translated = translate(arena, input, &variants[i], &object, &error);
        fuzz_require(translated ? object.size > 0 : *error.message, "it gives an object or a message");
    }
}
