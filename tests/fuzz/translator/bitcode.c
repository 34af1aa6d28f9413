// Damaged bitcode: the translator must give an object or a message.
#include "tests/fuzz/fuzz.h"
#include "translator/translate.h"

void fuzz_one(Arena *arena, Bytes input) {
    for (Recipe recipe = RECIPE_OM1; recipe <= RECIPE_O2; recipe++) {
        Bytes object = {0};
        Error error = {""};
        bool translated = translate(arena, input, &(TranslateOptions){.recipe = recipe}, &object, &error);
        fuzz_require(translated ? object.size > 0 : *error.message, "it gives an object or a message");
    }
}
