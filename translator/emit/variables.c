// Gives variables and aliases their places, and then their contents.
#include "translator/emit/initializer.h"

#include <elf.h>

enum { DEFAULT_PRIORITY = 65535, LARGE_VARIABLE = 16 };

// Sections whose names decide their kind. A name also covers those that continue with a dot.
static const struct {
    const char *name;
    uint32_t type, flags;
} special_sections[] = {
    {".text", SHT_PROGBITS, SHF_EXECINSTR},
    {".data.rel.ro", SHT_PROGBITS, SHF_WRITE},
    {".bss", SHT_NOBITS, SHF_WRITE},
    {".tbss", SHT_NOBITS, SHF_WRITE | SHF_TLS},
    {".init_array", SHT_INIT_ARRAY, SHF_WRITE},
    {".fini_array", SHT_FINI_ARRAY, SHF_WRITE},
    {".preinit_array", SHT_PREINIT_ARRAY, SHF_WRITE},
    {".note", SHT_NOTE, 0},
};

static bool variables_section_covers(const char *special, const char *name) {
    for (; *special && *special == *name; special++)
        name++;
    return !*special && (!*name || *name == '.');
}

static Section *variables_named_section(Object *object, const char *name, const char *comdat,
                                        uint32_t flags) {
    for (size_t i = 0; i < COUNT_OF(special_sections); i++) {
        if (variables_section_covers(special_sections[i].name, name))
            return object_section(object, name, comdat, special_sections[i].type,
                                  SHF_ALLOC | flags | special_sections[i].flags);
    }
    return object_section(object, name, comdat, SHT_PROGBITS, SHF_ALLOC | flags);
}

static const Constant *variables_contents(const Object *object, const Global *global) {
    return module_constant(object->module, NULL, global->initializer);
}

// In rising order of what they ask of a section.
typedef enum Contents { CONTENTS_ZEROS, CONTENTS_NUMBERS, CONTENTS_ADDRESSES } Contents;

// The depth of the type bounds the recursion.
static Contents variables_classify(const Object *object, const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_UNDEFINED:
    case CONSTANT_ZERO: return CONTENTS_ZEROS;
    case CONSTANT_NUMBER:
    case CONSTANT_SPLAT:
    case CONSTANT_BYTES: return CONTENTS_NUMBERS;
    case CONSTANT_MEMBERS: break;
    default: return CONTENTS_ADDRESSES;
    }
    Contents most = CONTENTS_ZEROS;
    uint64_t count = type_member_count(&object->module->types, constant->type);
    for (uint64_t i = 0; i < count && most != CONTENTS_ADDRESSES; i++) {
        Constant member = module_constant_member(object->module, NULL, object->failure, constant, i);
        Contents contents = variables_classify(object, &member);
        most = MAXIMUM(most, contents);
    }
    return most;
}

static Section *variables_section_for(Object *object, const Global *global) {
    Contents contents = variables_classify(object, variables_contents(object, global));
    bool is_zero = contents == CONTENTS_ZEROS;
    // The dynamic linker writes to it.
    bool is_relocated = contents == CONTENTS_ADDRESSES && object->module->options.is_position_independent;
    const char *kind = global->is_thread_local ? (is_zero ? ".tbss" : ".tdata")
                       : global->is_constant   ? (is_relocated ? ".data.rel.ro" : ".rodata")
                                               : (is_zero ? ".bss" : ".data");
    const char *name = global->section ? global->section : object_section_name(object, kind, global);
    Section *section = variables_named_section(object, name, global->comdat,
                                               global->is_thread_local                ? SHF_WRITE | SHF_TLS
                                               : global->is_constant && !is_relocated ? 0
                                                                                      : SHF_WRITE);
    if (section->type == SHT_NOBITS && !is_zero)
        failure_unsupported(object->failure, "contents other than zeros in the section %s", name);
    return section;
}

static bool variables_is_metadata(const Global *global) {
    return (global->section && text_equal(global->section, "llvm.metadata")) ||
           text_equal(global->name, "llvm.used") || text_equal(global->name, "llvm.compiler.used");
}

// Those named llvm.* speak to the tools, and are not part of the program.
static bool variables_is_emitted(const Global *global) {
    return global->kind == GLOBAL_VARIABLE && global->is_defined &&
           !text_starts_with(global->name, "llvm.") && !variables_is_metadata(global);
}

static void variables_place(Object *object, uint32_t number) {
    const Global *global = &object->module->globals.items[number];
    const TypeTable *types = &object->module->types;
    if (variables_contents(object, global)->type != global->type)
        failure_invalid(object->failure, "the initializer has the wrong type");
    uint64_t size = type_size(types, object->failure, global->type);
    uint32_t alignment = global->alignment;
    if (!alignment)
        alignment = MAXIMUM(type_alignment(types, object->failure, global->type), size > LARGE_VARIABLE
                                                                                      ? LARGE_VARIABLE
                                                                                  : size > OBJECT_FIELD ? 8
                                                                                                        : 1);
    bool is_common =
        global->linkage == LINKAGE_COMMON && !global->is_thread_local && size <= OBJECT_SECTION_LIMIT;
    Section *section = is_common ? NULL : variables_section_for(object, global);
    // Even an empty variable has an address of its own, except where the program lays out a section itself.
    uint32_t offset =
        section ? object_reserve(object, section, MAXIMUM(size, !global->section), alignment) : alignment;
    Symbol *symbol = &object->symbols.items[number];
    symbol->section = section;
    symbol->is_common = is_common;
    symbol->offset = offset;
    symbol->size = (uint32_t)MAXIMUM(size, is_common);
}

static void variables_place_alias(Object *object, uint32_t number) {
    LinkedNumber target = {.symbol = number};
    const Global *globals = object->module->globals.items;
    bool is_indirect = false;
    for (int depth = 0;
         target.symbol < object->module->globals.count && globals[target.symbol].kind == GLOBAL_ALIAS;
         depth++) {
        if (depth > CONSTANT_DEPTH_LIMIT)
            failure_invalid(object->failure, "aliases form a cycle");
        is_indirect |= globals[target.symbol].is_indirect;
        LinkedNumber next = initializer_evaluate(object, variables_contents(object, &globals[target.symbol]));
        target = (LinkedNumber){next.symbol, target.offset + next.offset, next.origin};
    }
    if (target.symbol == INDEX_NONE || target.origin || !object->symbols.items[target.symbol].section)
        failure_unsupported(object->failure, "an alias of something that this module does not place");
    Symbol *alias = &object->symbols.items[number], aliased = object->symbols.items[target.symbol];
    alias->section = aliased.section;
    alias->offset = aliased.offset + (uint32_t)target.offset;
    alias->size = target.offset ? 0 : aliased.size;
    alias->type = is_indirect ? STT_GNU_IFUNC : aliased.type == STT_SECTION ? STT_NOTYPE : aliased.type;
}

// An entry with a key is dropped if the key's group is.
static const Global *variables_key_of(const Object *object, const Constant *entry) {
    if (entry->kind != CONSTANT_MEMBERS || type_member_count(&object->module->types, entry->type) < 3)
        return NULL;
    uint32_t key = module_global_of(object->module, NULL, entry->members[2]);
    return key == INDEX_NONE ? NULL : &object->module->globals.items[key];
}

// Each entry is a priority, a function and a key.
static void variables_add_constructors(Object *object, const Global *list, const char *section_name) {
    const Constant *entries = variables_contents(object, list);
    const TypeTable *types = &object->module->types;
    for (uint64_t i = 0; entries->kind == CONSTANT_MEMBERS && i < type_member_count(types, entries->type);
         i++) {
        Constant entry = module_constant_member(object->module, NULL, object->failure, entries, i);
        if (type_member_count(types, entry.type) < 2 ||
            type_member(types, entry.type, 1) != object->module->pointer)
            failure_invalid(object->failure, "malformed list of functions");
        Constant priority = module_constant_member(object->module, NULL, object->failure, &entry, 0);
        Constant function = module_constant_member(object->module, NULL, object->failure, &entry, 1);
        uint64_t order = initializer_evaluate(object, &priority).offset;
        if (function.kind == CONSTANT_ZERO)
            return;
        const Global *key = variables_key_of(object, &entry);
        if (key && !key->is_defined)
            continue;
        const char *name = order >= DEFAULT_PRIORITY
                               ? section_name
                               : text_format(object->arena, "%s.%05u", section_name, (unsigned)order);
        Section *section = variables_named_section(object, name, key ? key->comdat : NULL, 0);
        initializer_write(object, section, object_reserve(object, section, object->word, object->word),
                          &function);
    }
}

static void variables_fill(Object *object, uint32_t number) {
    const Global *global = &object->module->globals.items[number];
    Symbol symbol = object->symbols.items[number];
    if (symbol.section && symbol.section->type != SHT_NOBITS)
        initializer_write(object, symbol.section, symbol.offset, variables_contents(object, global));
    else if (text_equal(global->name, "llvm.global_ctors"))
        variables_add_constructors(object, global, ".init_array");
    else if (text_equal(global->name, "llvm.global_dtors"))
        variables_add_constructors(object, global, ".fini_array");
    else if (text_starts_with(global->name, "llvm.") && !variables_is_metadata(global))
        failure_unsupported(object->failure, "an unknown special variable");
}

void object_add_variables(Object *object) {
    enum { PLACE, PLACE_ALIASES, FILL, PASSES };
    for (int pass = PLACE; pass < PASSES; pass++) {
        for (uint32_t number = 0; number < object->module->globals.count; number++) {
            const Global *global = &object->module->globals.items[number];
            object->failure->subject_kind = global->kind == GLOBAL_ALIAS ? "alias" : "variable";
            object->failure->subject_name = global->name;
            if (pass == PLACE && variables_is_emitted(global))
                variables_place(object, number);
            else if (pass == PLACE_ALIASES && global->kind == GLOBAL_ALIAS && global->is_defined)
                variables_place_alias(object, number);
            else if (pass == FILL && global->kind == GLOBAL_VARIABLE && global->is_defined)
                variables_fill(object, number);
        }
    }
    object->failure->subject_name = NULL;
}
