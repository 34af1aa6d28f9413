// A variant is made as any configuration is, under settings that are changed for the moment.
#include "runner/tools/variant.h"

#include "runner/toolchain/llvm.h"
#include "runner/toolchain/toolchain.h"
#include "suites/common/tests.h"
#include "support/command.h"

static TextList variant_word(Arena *arena, const char *word) {
    TextList words = {0};
    VECTOR_PUSH(arena, &words, word);
    return words;
}

static void variant_change_settings(Context *context, const Configuration *from, Variant change) {
    Arena *arena = &context->arena;
    Settings *settings = &context->settings;
    settings->filetypes = variant_word(arena, change.filetype ? change.filetype : from->filetype);
    settings->mattrs = variant_word(arena, change.arch ? option_find("mattr")->preset : from->mattr->name);
    settings->sandboxes = variant_word(arena, from->is_sandboxed && !change.unsandboxed ? "on" : "off");
    if (change.tools) {
        settings->llvm = change.tools->llvm;
        settings->cc = change.tools->cc;
        settings->cxx = change.tools->cxx;
        settings->translator = change.tools->translator;
        settings->run_under = change.tools->run_under;
    }
    if (change.cc) {
        settings->cc = variant_word(arena, change.cc);
        settings->cxx = (TextList){0};
    }
    if (change.unwrapped || change.arch)
        settings->run_under = (TextList){0};
}

const Configuration *variant_resolve(Context *context, const Configuration *from, Variant change,
                                     bool will_run, Error *error) {
    static const char PLACE[] = "a neighbouring configuration";
    Arena *arena = &context->arena;
    MatrixAxis archs = {variant_word(arena, change.arch ? change.arch : from->target->name), PLACE};
    MatrixAxis opts = {variant_word(arena, change.front ? change.front : from->front->name), PLACE};
    if (from->back && !change.cc)
        VECTOR_PUSH(arena, &opts.names, change.back ? change.back : from->back->name);
    Settings given = context->settings;
    variant_change_settings(context, from, change);
    Matrix matrix = {0};
    bool made = matrix_add(context, &matrix, NULL, archs, opts, error) &&
                (matrix.configurations.count == 1 ||
                 error_set(error, "%s has no %s", archs.names.items[0], text_join(arena, &opts.names, ",")));
    if (made) {
        matrix.configurations.items[0]->is_compared = from->is_compared;
        made = toolchain_resolve(context, matrix.configurations.items[0], will_run, error);
    }
    context->settings = given;
    return made ? matrix.configurations.items[0] : NULL;
}

TextList variant_partners(Arena *arena, const Configuration *configuration) {
    const TextList *flags = &configuration->back->flags;
    bool optimises = !text_list_contains(flags, "-O0") && !text_list_contains(flags, "-Om1") &&
                     !text_list_contains(flags, "-O-1");
    TextList partners = {0};
    // llc cannot sandbox, nor give its symbols a prefix.
    if (configuration->is_sandboxed || configuration->is_compared)
        text_list_add(arena, &partners, optimises ? "O0b_sz" : "O2b_sz", NULL);
    else if (configuration_uses(configuration, OPT_TRANSLATOR))
        text_list_add(arena, &partners, optimises ? "O2b" : "O0b", optimises ? "O0b" : "O2b", NULL);
    else
        text_list_add(arena, &partners, optimises ? "O0b" : "O2b",
                      configuration->target->translator ? "O2b_sz" : NULL, NULL);
    return partners;
}

const Configuration *variant_with_flag(Arena *arena, const Configuration *configuration, const char *flag) {
    Configuration *copy = arena_copy(arena, configuration, sizeof *copy);
    Opt *back = arena_copy(arena, configuration->back, sizeof *back);
    back->flags = (TextList){0};
    text_list_append(arena, &back->flags, &configuration->back->flags);
    VECTOR_PUSH(arena, &back->flags, flag);
    copy->back = back;
    return copy;
}

const Configuration *variant_split(Arena *arena, const Configuration *configuration) {
    bool is_llc = configuration_uses(configuration, OPT_LLC);
    return variant_with_flag(
        arena, variant_with_flag(arena, configuration, is_llc ? "-function-sections" : "-ffunction-sections"),
        is_llc ? "-data-sections" : "-fdata-sections");
}

const char *variant_llvm_tool(Context *context, const char *name) {
    Arena *arena = &context->arena;
    const char *llvm = llvm_in_use(context);
    const char *path = llvm ? command_find(arena, llvm_tool(arena, llvm, name)) : NULL;
    return path ? path : command_find(arena, name);
}
