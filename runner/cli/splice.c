// `tcrun splice`: the two objects of a hybrid, for a build that tcrun does not drive.
#include "runner/cli/commands.h"
#include "runner/tools/hybrid/choice.h"

#include <inttypes.h>
#include <xxhash.h>

// Other modules of the program may have static symbols of the same names.
static bool splice_choose_tag(Arena *arena, const char *path, Hybrid *hybrid, Error *error) {
    Bytes object;
    if (!file_read(arena, path, SIZE_MAX, &object, error))
        return false;
    hybrid->tag = text_format(arena, ".%016" PRIx64, (uint64_t)XXH3_64bits(object.data, object.size));
    return true;
}

static bool splice_objects(Arena *arena, Choice *choice, const TextList *operands, const char *folder,
                           Error *error) {
    for (size_t i = SIDE_COUNT; i < operands->count; i++)
        if (!choice_rules_out(choice, operands->items[i]))
            return error_set(error, "'%s' is chosen, but the translator refuses it; exclude it by its name",
                             operands->items[i]);
    Hybrid hybrid;
    if (!hybrid_pair(arena, operands->items, &hybrid, error) ||
        !splice_choose_tag(arena, operands->items[SIDE_TRUSTED], &hybrid, error))
        return false;
    TextList listing = choice_listing(arena, &hybrid.sides[SIDE_SUSPECT].object);
    const char *paths[] = {path_join(arena, folder, "trusted.o"), path_join(arena, folder, "suspect.o")};
    return hybrid_write(&hybrid, choice_apply(arena, choice, &hybrid, &listing), paths, error);
}

static bool cli_splice(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    Arena *arena = &context->arena;
    *status = 0;
    if (operands->count < SIDE_COUNT || !settings->output)
        return error_set(error, "name two objects and a folder, as in 'tcrun splice llc.o sz.o -o .'");
    Choice choice = {0};
    bool done = choice_add(arena, &choice, &settings->included_symbols, false, error) &&
                choice_add(arena, &choice, &settings->excluded_symbols, true, error) &&
                splice_objects(arena, &choice, operands, settings->output, error);
    choice_release(&choice);
    return done;
}

const Subcommand SUBCOMMAND_SPLICE = {
    .name = "splice",
    .use = FOR_SPLICE,
    .operands = "LLC.o SZ.o [REFUSED...] -o DIR ",
    .summary = "make a hybrid of two objects, as tcrun-cc does",
    .description =
        "Takes llc's and the translator's object of one module, each with a section for every function and\n"
        "variable. Writes DIR/trusted.o and DIR/suspect.o, which together take the module's place in a link.\n"
        "REFUSED are the functions that the translator left out. It is an error to choose one of them.",
    .examples = "  tcrun splice llc.o sz.o -o . --include 'parse_.*'\n",
    .perform = cli_splice,
};
