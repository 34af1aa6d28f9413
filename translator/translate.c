#include "translator/translate.h"

#include "translator/functions.h"
#include "translator/rename.h"

#include <string.h>

static bool translate_lists(const char *const *list, const char *text,
                            bool (*matches)(const char *, const char *)) {
    for (; *list; list++)
        if (matches(text, *list))
            return true;
    return false;
}

const Target *translate_find_target(const char *name) {
    for (size_t i = 0; targets[i]; i++)
        if (translate_lists(targets[i]->names, name, text_equal))
            return targets[i];
    return NULL;
}

const char *translate_target_names(Arena *arena) {
    TextList names = {0};
    for (size_t i = 0; targets[i]; i++)
        VECTOR_PUSH(arena, &names, targets[i]->names[0]);
    return text_join(arena, &names, ", ");
}

const Target *translate_find_target_of(const char *triple) {
    for (size_t i = 0; targets[i]; i++)
        if (translate_lists(targets[i]->triple_prefixes, triple, text_starts_with))
            return targets[i];
    return NULL;
}

static void translate_check_sandbox(Translation *translation, const Module *module, const Target *target) {
    if (!target->sandbox_triple)
        failure_unsupported(&translation->failure, "-sandbox on the target %s", target->names[0]);
    if (module->options.is_position_independent)
        failure_unsupported(&translation->failure,
                            "-relocation-model=pic with -sandbox, whose programs are static; leave it out");
    if (module->types.layout.pointer_bits != 32)
        failure_unsupported(
            &translation->failure,
            "bitcode with 64-bit pointers in the sandbox; for %s, compile it with --target=%s",
            target->names[0], target->sandbox_triple);
}

static unsigned translate_feature_bit(Translation *translation, const Target *target, const char *name) {
    for (const TargetFeature *feature = target->features; feature->name; feature++)
        if (text_equal(feature->name, name))
            return feature->bit;
    if (!text_equal(name, "base"))
        failure_unsupported(&translation->failure, "-mattr=%s on the target %s", name, target->names[0]);
    return 0;
}

// The front end has built the target's ABI into the bitcode, so it cannot be translated for another.
static const Target *translate_choose_target(Translation *translation, Module *module) {
    const Target *named = translation->options->target ? translation->options->target
                                                       : translate_find_target_of(module->triple);
    if (!named)
        failure_unsupported(&translation->failure, "the triple '%s'; the targets are %s", module->triple,
                            translate_target_names(translation->arena));
    Target *target = arena_copy(translation->arena, named, sizeof *target);
    module->options = translation->options->code;
    module->options.has_sandbox_abi |= module->options.is_sandboxed;
    VECTOR_EACH (attribute, &translation->options->attributes)
        module->options.features |= translate_feature_bit(translation, target, *attribute);
    if (target->configure)
        target->configure(target, &module->options);
    if (module->options.has_sandbox_abi)
        translate_check_sandbox(translation, module, target);
    bool fits = translate_lists(target->triple_prefixes, module->triple, text_starts_with) &&
                strstr(module->triple, "-linux") &&
                (!target->triple_suffix || text_ends_with(module->triple, target->triple_suffix));
    if ((*module->triple && !fits) || module->types.layout.pointer_bits != target->pointer_bits)
        failure_unsupported(&translation->failure,
                            "bitcode for '%s' on the target %s; compile it for that target and Linux",
                            module->triple, target->names[0]);
    return target;
}

static void translate_require_function(Translation *translation, const Module *module, const char *option,
                                       const char *name) {
    VECTOR_EACH (global, &module->globals)
        if (!name ||
            (global->kind == GLOBAL_FUNCTION && global->is_defined && text_equal(global->name, name)))
            return;
    if (name)
        failure_unsupported(&translation->failure, "-%s=%s; the module defines no such function", option,
                            name);
}

// An alias goes with its function.
static bool translate_leaves_out(const Module *module, const Global *global,
                                 const TranslateOptions *options) {
    for (int depth = 0; global->kind == GLOBAL_ALIAS && depth < CONSTANT_DEPTH_LIMIT; depth++) {
        uint32_t target = module_global_of(module, NULL, global->initializer);
        if (target == INDEX_NONE)
            return false;
        global = &module->globals.items[target];
    }
    return global->kind == GLOBAL_FUNCTION &&
           ((options->only_function && !text_equal(global->name, options->only_function)) ||
            text_list_contains(&options->omitted_functions, global->name));
}

// Functions that are left out are for some other object to define.
static void translate_adjust_globals(Translation *translation, Module *module) {
    const TranslateOptions *options = translation->options;
    if (options->prefix)
        rename_module(translation->arena, module, options->prefix);
    if (options->externalizes)
        rename_externalize(module);
    translate_require_function(translation, module, "verbose-focus", options->verbose_focus);
    translate_require_function(translation, module, "translate-only", options->only_function);
    VECTOR_EACH (name, &options->omitted_functions)
        translate_require_function(translation, module, "leave-out", *name);
    VECTOR_EACH (global, &module->globals)
        if (translate_leaves_out(module, global, options))
            global->is_defined = false;
    VECTOR_EACH (global, &module->globals)
        global->is_thread_local &= !module->options.has_sandbox_abi;
}

static bool translate_write(Translation *translation, Bytes *output) {
    const TranslateOptions *options = translation->options;
    const Object *object = translation->object;
    bool is_text = options->code.filetype != FILETYPE_OBJ;
    *output = (is_text || object->needs_assembler ? object_write_assembly : object_write_elf)(object);
    if (is_text || !object->needs_assembler)
        return true;
    if (!options->assemble)
        failure_unsupported(&translation->failure, "inline assembly without an assembler");
    return options->assemble(translation->arena,
                             options->assembler ? options->assembler : object->target->assembler, *output,
                             output, &translation->failure.error);
}

static bool translate_module(Translation *translation, Bytes file, Bytes *output) {
    Arena *arena = translation->arena;
    Failure *failure = &translation->failure;
    Statistics *statistics = &translation->statistics;
    statistics_start(statistics);
    Bitcode *bitcode = bitcode_open(arena, failure, file);
    Module *module = bitcode_module(bitcode);
    translation->bitcode = bitcode;
    translation->target = translate_choose_target(translation, module);
    bitcode_read_module(bitcode, arena, failure, translation->target->requests);
    if (module->problem)
        failure_unsupported(failure, "%s", module->problem);
    translate_adjust_globals(translation, module);
    translation->legal = legalize_module(arena, module, &translation->target->legal);
    Object *object = translation->object = object_new(arena, failure, module, &translation->target->object);
    statistics_charge(statistics, STAGE_READ_MODULE);
    if (!functions_translate(translation))
        return false;
    statistics_start(statistics);
    object_add_variables(object);
    object_finish(object);
    statistics_charge(statistics, STAGE_VARIABLES);
    bool is_written = translate_write(translation, output);
    statistics_charge(statistics, STAGE_WRITE);
    return is_written;
}

static bool translate_or_recover(Translation *translation, Bytes bitcode, Bytes *output) {
    if (setjmp(translation->failure.recovery))
        return false;
    return translate_module(translation, bitcode, output);
}

bool translate(Arena *arena, Bytes bitcode, const TranslateOptions *options, Bytes *object, Error *error) {
    Translation *translation = ARENA_NEW(arena, Translation);
    translation->arena = arena;
    translation->options = options;
    translation->statistics.is_timing = options->reports_times;
    bool translated = translate_or_recover(translation, bitcode, object);
    if (translated && options->reports_counters)
        statistics_print_counters(options->log, &translation->statistics);
    if (translated && options->reports_times)
        statistics_print_times(options->log, &translation->statistics);
    *error = translation->failure.error;
    return translated;
}
