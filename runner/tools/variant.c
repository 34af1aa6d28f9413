// A variant is made as any configuration is, from its own copy of the tool settings.
#include "runner/tools/variant.h"

#include "results/hosted.h"
#include "runner/toolchain/toolchain.h"

#include <string.h>

void variant_choose_by_name(Arena *arena, const StepRecord *step, ToolSettings *settings) {
    static const char CLANG[] = "clang-";
    const char *name = text_split(arena, step->toolchain, TOOLCHAIN_LABEL_MARK).items[0];
    if (!strchr(step->optset, ',') || hosted_board(step)) {
        settings->cc = text_list_of(arena, name);
        settings->cxx = (TextList){0};
    } else if (text_starts_with(name, CLANG)) {
        settings->llvm = name + strlen(CLANG);
    }
}

static const ToolSettings *variant_settings(Arena *arena, const ToolSettings *from, Variant change) {
    ToolSettings *settings = arena_copy(arena, change.tools ? change.tools : from, sizeof *settings);
    settings->newlib = from->newlib;
    settings->libcxx = from->libcxx;
    settings->is_as_hosted = from->is_as_hosted;
    settings->cflags = from->cflags;
    settings->ldflags = from->ldflags;
    if (change.cc) {
        settings->cc = text_list_of(arena, change.cc);
        settings->cxx = (TextList){0};
    }
    if (change.unwrapped || change.arch)
        settings->run_under = (TextList){0};
    return settings;
}

const Configuration *variant_resolve(Context *context, const Configuration *from, Variant change,
                                     bool will_run, Error *error) {
    static const char PLACE[] = "a neighbouring configuration";
    Arena *arena = &context->arena;
    MatrixAxes axes = {{text_list_of(arena, change.arch ? change.arch : from->target->name), PLACE},
                       {text_list_of(arena, change.front ? change.front : from->front->name), PLACE},
                       {text_list_of(arena, change.filetype ? change.filetype : from->filetype), PLACE},
                       {text_list_of(arena, change.arch ? MATTR_BASE : from->mattr->name), PLACE},
                       .settings = variant_settings(arena, from->settings, change)};
    if (from->back && !change.cc)
        VECTOR_PUSH(arena, &axes.opts.names, change.back ? change.back : from->back->name);
    VECTOR_PUSH(arena, &axes.platforms, change.on_host ? &PLATFORM_SYSTEM : from->platform.kind);
    Matrix matrix = {0};
    if (!matrix_add(context, &matrix, NULL, axes, error))
        return NULL;
    if (matrix.configurations.count != 1) {
        error_set(error, "%s has no %s", axes.archs.names.items[0], text_join(arena, &axes.opts.names, ","));
        return NULL;
    }
    Configuration *configuration = matrix.configurations.items[0];
    configuration->needs_reference = from->needs_reference;
    return toolchain_resolve(context, configuration, will_run, error) ? configuration : NULL;
}

TextList variant_partners(Arena *arena, const Configuration *configuration) {
    const TextList *flags = &configuration->back->flags;
    bool optimises = !text_list_contains(flags, "-O0") && !text_list_contains(flags, "-Om1") &&
                     !text_list_contains(flags, "-O-1");
    TextList partners = {0};
    // llc can neither write for every platform, nor stand in for what it is the reference of.
    if (configuration->platform.host || configuration->needs_reference)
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
