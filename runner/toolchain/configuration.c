#include "runner/toolchain/configuration.h"

void configuration_name(Arena *arena, Configuration *configuration) {
    const Opt *front = configuration->front, *back = configuration->back;
    TextList *variant = &configuration->variant;
    configuration->optset = back ? text_format(arena, "%s,%s", front->name, back->name) : front->name;
    if (!text_equal(configuration->filetype, FILETYPE_OBJECT))
        VECTOR_PUSH(arena, variant, configuration->filetype);
    if (configuration->platform.kind->name)
        VECTOR_PUSH(arena, variant, configuration->platform.kind->name);
    if (!configuration_has_base_mattr(configuration))
        VECTOR_PUSH(arena, variant, configuration->mattr->name);
    configuration->label = text_format(arena, "%s %s%s%s", configuration->target->name, configuration->optset,
                                       variant->count ? " " : "", text_join(arena, variant, " "));
}

void configuration_name_compiler(Arena *arena, Configuration *configuration, const char *name,
                                 const char *label) {
    configuration->compiler = name;
    configuration->toolchain = label ? text_format(arena, "%s%c%s", name, TOOLCHAIN_LABEL_MARK, label) : name;
    configuration->compiler_is_chosen |= label != NULL;
}

bool configuration_same_front_end(const Configuration *a, const Configuration *b) {
    return a->settings == b->settings && a->target == b->target && a->front == b->front &&
           a->mattr == b->mattr && a->platform.kind == b->platform.kind;
}

bool configuration_uses(const Configuration *configuration, OptTool tool) {
    return configuration->front->tool == tool || (configuration->back && configuration->back->tool == tool);
}

bool configuration_has_base_mattr(const Configuration *configuration) {
    return text_equal(configuration->mattr->name, MATTR_BASE);
}

const TextList *configuration_driver(const Configuration *configuration, TestLanguage language) {
    return language == TEST_LANGUAGE_FORTRAN ? &configuration->fortran : &configuration->drivers[language];
}

StepRecord configuration_as_step(const Configuration *configuration) {
    StepRecord step = platform_kind_as_step(configuration->platform.kind);
    step.toolchain = configuration->toolchain;
    step.arch = configuration->target->name;
    step.optset = configuration->optset;
    step.filetype = configuration->filetype;
    step.mattr = configuration->mattr->name;
    step.tools = configuration->tools;
    return step;
}
