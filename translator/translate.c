#include "translator/translate.h"

#include "translator/bitcode/bitcode.h"
#include "translator/codegen/allocator.h"

#include <string.h>

static const Target *const targets[] = {&target_x86_32, &target_arm32};

typedef struct Translation {
    Failure failure;
    Arena *module_arena, function_arena;
    const TranslateOptions *options;
    const Target *target;
    Bitcode *bitcode;
    LegalModule legal;
    Object *object;
} Translation;

static bool translate_lists(const char *const *list, const char *text,
                            bool (*matches)(const char *, const char *)) {
    for (; *list; list++)
        if (matches(text, *list))
            return true;
    return false;
}

const Target *translate_find_target(const char *name) {
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (translate_lists(targets[i]->names, name, text_equal))
            return targets[i];
    return NULL;
}

const char *translate_target_names(Arena *arena) {
    TextList names = {0};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        VECTOR_PUSH(arena, &names, targets[i]->names[0]);
    return text_join(arena, &names, ", ");
}

static const Target *translate_target_of(Translation *translation, const char *triple) {
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (translate_lists(targets[i]->triple_prefixes, triple, text_starts_with))
            return targets[i];
    failure_unsupported(&translation->failure, "the triple '%s'; the targets are %s", triple,
                        translate_target_names(translation->module_arena));
}

// The front end has built the target's ABI into the bitcode, so it cannot be translated for another.
static const Target *translate_choose_target(Translation *translation, const Module *module) {
    const Target *target = translation->options->target;
    if (!target)
        target = translate_target_of(translation, module->triple);
    bool fits = translate_lists(target->triple_prefixes, module->triple, text_starts_with) &&
                strstr(module->triple, "-linux") &&
                (!target->triple_suffix || text_ends_with(module->triple, target->triple_suffix));
    if ((*module->triple && !fits) || module->types.layout.pointer_bits != target->pointer_bits)
        failure_unsupported(&translation->failure,
                            "bitcode for '%s' on the target %s; compile it for that target and Linux",
                            module->triple, target->names[0]);
    VECTOR_EACH (attribute, &translation->options->attributes)
        if (!translate_lists(target->attributes, *attribute, text_equal))
            failure_unsupported(&translation->failure, "-mattr=%s on the target %s", *attribute,
                                target->names[0]);
    Target *configured = arena_copy(translation->module_arena, target, sizeof *target);
    if (target->configure)
        target->configure(configured, &module->options);
    return configured;
}

static CodeOptions translate_code_options(const TranslateOptions *options) {
    static const struct {
        const char *attribute;
        unsigned feature;
    } features[] = {
        {"sse4.1", FEATURE_SSE41}, {"neon", FEATURE_NEON}, {"hwdiv-arm", FEATURE_HARDWARE_DIVIDE}};
    CodeOptions code = options->code;
    for (size_t i = 0; i < COUNT_OF(features); i++)
        code.features |=
            text_list_contains(&options->attributes, features[i].attribute) ? features[i].feature : 0;
    return code;
}

// The passes, in order.
static void translate_function(Translation *translation, uint32_t global) {
    Arena *arena = &translation->function_arena;
    Failure *failure = &translation->failure;
    const Target *target = translation->target;
    bool optimizes = translation->options->recipe == RECIPE_O2;
    IrFunction *source = bitcode_read_function(translation->bitcode, arena, failure, global);
    const IrFunction *legal = legalize_function(&translation->legal, arena, failure, source);
    MachineFunction *machine =
        selector_run(arena, failure, translation->legal.module, legal, target->selector, optimizes);
    (optimizes ? allocator_scan : allocator_use_stack)(machine);
    object_add_function(translation->object, target->emit(machine));
    arena_reset(arena);
}

static Bytes translate_module(Translation *translation, Bytes file) {
    Arena *arena = translation->module_arena;
    Failure *failure = &translation->failure;
    translation->bitcode =
        bitcode_read_module(arena, failure, file, translate_code_options(translation->options));
    const Module *module = bitcode_module(translation->bitcode);
    translation->target = translate_choose_target(translation, module);
    translation->legal = legalize_module(arena, module, &translation->target->legal);
    translation->object = object_new(arena, failure, module, &translation->target->object);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = &module->globals.items[i];
        failure->subject_kind = "function";
        failure->subject_name = global->name;
        if (global->kind == GLOBAL_FUNCTION && global->is_defined)
            translate_function(translation, i);
    }
    object_add_variables(translation->object);
    object_finish(translation->object);
    return (module->options.filetype == FILETYPE_OBJ ? object_write_elf
                                                     : object_write_assembly)(translation->object);
}

static bool translate_or_recover(Translation *translation, Bytes bitcode, Bytes *object) {
    if (setjmp(translation->failure.recovery))
        return false;
    *object = translate_module(translation, bitcode);
    return true;
}

bool translate(Arena *arena, Bytes bitcode, const TranslateOptions *options, Bytes *object, Error *error) {
    Translation *translation = ARENA_NEW(arena, Translation);
    translation->module_arena = arena;
    translation->options = options;
    bool translated = translate_or_recover(translation, bitcode, object);
    arena_release(&translation->function_arena);
    *error = translation->failure.error;
    return translated;
}
