// Sections, symbols and relocations.
#include "translator/emit/object.h"
#include "translator/emit/lines.h"

#include <elf.h>
#include <string.h>

uint32_t object_add_symbol(Object *object, Symbol symbol) {
    VECTOR_PUSH(object->arena, &object->symbols, symbol);
    return (uint32_t)object->symbols.count - 1;
}

static void object_index_symbols(Object *object) {
    for (; object->indexed_symbols < object->symbols.count; object->indexed_symbols++) {
        const Symbol *symbol = &object->symbols.items[object->indexed_symbols];
        if (symbol->binding != STB_LOCAL)
            table_put(object->arena, &object->symbols_by_name, symbol->name,
                      arena_copy(object->arena, &object->indexed_symbols, sizeof(uint32_t)));
    }
}

static Symbol object_describe_global(const Global *global) {
    static const uint8_t visibilities[] = {[VISIBILITY_DEFAULT] = STV_DEFAULT,
                                           [VISIBILITY_HIDDEN] = STV_HIDDEN,
                                           [VISIBILITY_PROTECTED] = STV_PROTECTED};
    Symbol symbol = {
        .name = global->name, .binding = STB_GLOBAL, .visibility = visibilities[global->visibility]};
    if (global->linkage == LINKAGE_WEAK)
        symbol.binding = STB_WEAK;
    else if (global->is_defined && global->linkage == LINKAGE_INTERNAL)
        symbol.binding = STB_LOCAL;
    if (global->is_thread_local)
        symbol.type = STT_TLS;
    else if (global->is_indirect && global->is_defined)
        symbol.type = STT_GNU_IFUNC;
    else if (global->is_defined)
        symbol.type = global->kind == GLOBAL_FUNCTION ? STT_FUNC : STT_OBJECT;
    return symbol;
}

static void object_add_strings(Object *object, Section *section, const TextList *strings) {
    VECTOR_EACH (string, strings)
        byte_list_append(object->arena, &section->bytes, *string, strlen(*string) + 1);
    section->size = (uint32_t)section->bytes.count;
}

// From "#pragma comment(lib)", for lld, and from -frecord-command-line.
static void object_add_notes(Object *object) {
    enum { SHT_LLVM_DEPENDENT_LIBRARIES = 0x6fff4c04 };
    const Module *module = object->module;
    if (module->libraries.count)
        object_add_strings(object, object_section(object, ".deplibs", NULL, SHT_LLVM_DEPENDENT_LIBRARIES, 0),
                           &module->libraries);
    if (module->command_lines.count)
        object_add_strings(object, object_section(object, ".GCC.command.line", NULL, SHT_PROGBITS, 0),
                           &module->command_lines);
}

void object_add_property(Object *object, uint32_t kind, uint32_t bits) {
    static const char owner[] = "GNU";
    if (!bits)
        return;
    uint32_t size = (uint32_t)bits_align((size_t)3 * OBJECT_FIELD, object->word);
    const uint32_t fields[] = {sizeof owner,
                               size,
                               NT_GNU_PROPERTY_TYPE_0,
                               (uint32_t)bits_load((const uint8_t *)owner, sizeof owner),
                               kind,
                               OBJECT_FIELD,
                               bits};
    ByteList note = {0};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        byte_list_add(object->arena, &note, fields[i], OBJECT_FIELD);
    byte_list_align(object->arena, &note, object->word);
    object_append(object, object_section(object, ".note.gnu.property", NULL, SHT_NOTE, SHF_ALLOC), &note,
                  object->word);
}

Object *object_new(Arena *arena, Failure *failure, const Module *module, const ObjectTarget *target) {
    Object *object = ARENA_NEW(arena, Object);
    *object = (Object){.arena = arena,
                       .failure = failure,
                       .module = module,
                       .target = target,
                       .word = module->types.layout.pointer_bits / 8,
                       .needs_assembler = module->assembly};
    // A global may get sections of its own, each with a symbol.
    VECTOR_RESERVE(arena, &object->symbols, 2 * module->globals.count);
    VECTOR_EACH (global, &module->globals)
        object_add_symbol(object, object_describe_global(global));
    object_section(object, ".text", NULL, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
    // Its presence says that the code needs no executable stack.
    object_section(object, ".note.GNU-stack", NULL, SHT_PROGBITS, 0);
    object_add_notes(object);
    if (target->describe_module)
        target->describe_module(object);
    return object;
}

// Groups need the index in the end. Here it is made while other threads have functions to translate.
static Group *object_group(Object *object, const char *name) {
    object_index_symbols(object);
    Group *group = table_get(&object->groups_by_name, name);
    if (!group) {
        group = ARENA_NEW(object->arena, Group);
        group->name = name;
        VECTOR_PUSH(object->arena, &object->groups, group);
        table_put(object->arena, &object->groups_by_name, name, group);
    }
    return group;
}

static Section *object_add_section(Object *object, Section description) {
    Section *section = arena_copy(object->arena, &description, sizeof description);
    section->alignment = 1;
    section->number = (uint32_t)object->sections.count;
    section->symbol = object_add_symbol(
        object, (Symbol){.name = "", .section = section, .type = STT_SECTION, .binding = STB_LOCAL});
    VECTOR_PUSH(object->arena, &object->sections, section);
    if (section->group)
        VECTOR_PUSH(object->arena, &section->group->members, section);
    else
        table_put(object->arena, &object->sections_by_name, section->name, section);
    return section;
}

static Section *object_find_section(const Object *object, const char *name, const Group *group) {
    if (!group)
        return table_get(&object->sections_by_name, name);
    VECTOR_EACH (member, &group->members)
        if (text_equal((*member)->name, name))
            return *member;
    return NULL;
}

Section *object_section(Object *object, const char *name, const char *comdat, uint32_t type, uint32_t flags) {
    Group *group = comdat ? object_group(object, comdat) : NULL;
    Section *section = object_find_section(object, name, group);
    if (!section)
        return object_add_section(object,
                                  (Section){.name = name, .type = type, .flags = flags, .group = group});
    if (section->type != type || (section->flags ^ flags) & SHF_TLS)
        failure_unsupported(object->failure, "contents of different kinds in the section %s", name);
    section->flags |= flags;
    return section;
}

const char *object_section_name(Object *object, const char *kind, const Global *global) {
    const CodeOptions *options = &object->module->options;
    bool is_apart =
        global->kind == GLOBAL_FUNCTION ? options->has_function_sections : options->has_data_sections;
    return is_apart || global->comdat || global->is_retained
               ? text_join(object->arena, &(TextList){(const char *[]){kind, global->name}, 2, 2}, ".")
               : kind;
}

uint32_t object_reserve(Object *object, Section *section, uint64_t size, uint32_t alignment) {
    uint64_t offset = bits_align(section->size, alignment);
    if (offset + size > OBJECT_SECTION_LIMIT)
        failure_unsupported(object->failure, "more than %d bytes in the section %s", OBJECT_SECTION_LIMIT,
                            section->name);
    if (section->type != SHT_NOBITS) {
        byte_list_extend(object->arena, &section->bytes, offset + size - section->size);
        for (uint64_t i = section->size; i < offset && (section->flags & SHF_EXECINSTR); i++)
            section->bytes.items[i] = (uint8_t)(object->target->code_filler >> i % OBJECT_FIELD * 8);
    }
    section->size = (uint32_t)(offset + size);
    section->alignment = MAXIMUM(section->alignment, alignment);
    return (uint32_t)offset;
}

uint32_t object_append(Object *object, Section *section, const ByteList *bytes, uint32_t alignment) {
    uint32_t offset = object_reserve(object, section, bytes->count, alignment);
    if (bytes->count)
        memcpy(section->bytes.items + offset, bytes->items, bytes->count);
    return offset;
}

void object_settle(Object *object, Section *section) {
    byte_list_align(object->arena, &section->bytes, OBJECT_FIELD);
    section->size = (uint32_t)section->bytes.count;
    section->alignment = MAXIMUM(section->alignment, OBJECT_FIELD);
}

void object_relocate(Object *object, Section *section, Relocation relocation) {
    object->symbols.items[relocation.symbol].is_referenced = true;
    VECTOR_PUSH(object->arena, &section->relocations, relocation);
}

void object_add_field(Object *object, Section *section, RelocationType type, uint32_t symbol,
                      uint32_t addend) {
    uint32_t offset = (uint32_t)section->bytes.count;
    byte_list_extend(object->arena, &section->bytes, OBJECT_FIELD);
    if (symbol != INDEX_NONE)
        object_relocate(object, section,
                        (Relocation){.offset = offset, .symbol = symbol, .type = type, .addend = addend});
}

uint32_t object_block_offset(const Object *object, uint32_t function, uint32_t block) {
    const Symbol *symbol = &object->symbols.items[function];
    if (block >= symbol->block_count)
        failure_invalid(object->failure, "the address of a block that '%s' does not have", symbol->name);
    return symbol->block_offsets[block];
}

uint32_t object_outside_symbol(Object *object, const char *name) {
    object_index_symbols(object);
    const uint32_t *known = table_get(&object->symbols_by_name, name);
    return known ? *known
                 : object_add_symbol(object,
                                     (Symbol){.name = text_copy(object->arena, name), .binding = STB_GLOBAL});
}

// A block is in this copy of its function, even if the linker takes another.
static void object_resolve_block(const Object *object, Relocation *relocation) {
    uint32_t offset = object_block_offset(object, relocation->symbol, relocation->block - 1);
    const Symbol *function = &object->symbols.items[relocation->symbol];
    relocation->addend += function->offset + offset;
    relocation->symbol = function->section->symbol;
}

static bool object_store_addend(const Object *object, Section *section, const Relocation *relocation) {
    uint8_t *place = section->bytes.items + relocation->offset;
    int64_t addend = relocation->addend + relocation->bias;
    if (relocation->type == RELOCATION_NONE)
        return true;
    if (object->target->store_addend)
        return object->target->store_addend(relocation->type, place, (int32_t)addend);
    bits_store(place, (uint64_t)addend, OBJECT_FIELD);
    return true;
}

// An instruction has few bits for an addend, so a place far into a section gets a symbol of its own.
static void object_fit_addend(Object *object, Section *section, Relocation *relocation) {
    if (object_store_addend(object, section, relocation))
        return;
    Symbol base = object->symbols.items[relocation->symbol];
    if (base.type == STT_SECTION) {
        relocation->symbol = object_add_symbol(
            object, (Symbol){.name = text_format(object->arena, ".place.%zu", object->symbols.count),
                             .section = base.section,
                             .offset = (uint32_t)relocation->addend,
                             .binding = STB_LOCAL});
        relocation->addend = 0;
    }
    if (!object_store_addend(object, section, relocation))
        failure_unsupported(object->failure, "an offset from '%s' that its instruction cannot hold",
                            base.name);
}

void object_finish(Object *object) {
    lines_finish(object);
    VECTOR_EACH (section, &object->sections) {
        // Whole bundles leave the linker no gap to fill with instructions of its own choice.
        if (object->module->options.is_sandboxed && ((*section)->flags & SHF_EXECINSTR))
            object_reserve(object, *section, 0, object->target->function_alignment);
        VECTOR_EACH (relocation, &(*section)->relocations) {
            if (relocation->block)
                object_resolve_block(object, relocation);
            if (!object->target->has_addends)
                object_fit_addend(object, *section, relocation);
        }
    }
    VECTOR_EACH (symbol, &object->symbols)
        if (object_lists_symbol(symbol) && !symbol->section && !symbol->is_common &&
            (symbol->binding == STB_LOCAL || text_starts_with(symbol->name, "llvm.")))
            failure_invalid(object->failure, "'%s' has no address", symbol->name);
    for (size_t i = 0; i < object->module->globals.count; i++)
        if (object->module->globals.items[i].is_retained && object->symbols.items[i].section)
            object->symbols.items[i].section->flags |= SHF_GNU_RETAIN;
    if (object->groups.count)
        object_index_symbols(object);
}
