// Sections, symbols, and the code of functions.
#include "translator/emit/object.h"

#include <elf.h>
#include <string.h>

static uint32_t object_add_symbol(Object *object, Symbol symbol) {
    VECTOR_PUSH(object->arena, &object->symbols, symbol);
    uint32_t number = (uint32_t)object->symbols.count - 1;
    if (symbol.binding != STB_LOCAL)
        table_put(object->arena, &object->symbols_by_name, symbol.name,
                  arena_copy(object->arena, &number, sizeof number));
    return number;
}

static Symbol object_describe_global(const Global *global) {
    static const uint8_t visibilities[] = {[VISIBILITY_DEFAULT] = STV_DEFAULT,
                                           [VISIBILITY_HIDDEN] = STV_HIDDEN,
                                           [VISIBILITY_PROTECTED] = STV_PROTECTED};
    Symbol symbol = {
        .name = global->name, .binding = STB_GLOBAL, .visibility = visibilities[global->visibility]};
    if (global->linkage == LINKAGE_WEAK)
        symbol.binding = STB_WEAK;
    else if (global->is_defined && (global->linkage == LINKAGE_INTERNAL || !*global->name))
        symbol.binding = STB_LOCAL;
    if (global->is_thread_local)
        symbol.type = STT_TLS;
    else if (global->is_defined)
        symbol.type = global->kind == GLOBAL_FUNCTION ? STT_FUNC : STT_OBJECT;
    return symbol;
}

Object *object_new(Arena *arena, Failure *failure, const Module *module, const ObjectTarget *target) {
    Object *object = ARENA_NEW(arena, Object);
    *object = (Object){.arena = arena, .failure = failure, .module = module, .target = target};
    VECTOR_EACH (global, &module->globals)
        object_add_symbol(object, object_describe_global(global));
    object_section(object, ".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
    // Its presence says that the code needs no executable stack.
    object_section(object, ".note.GNU-stack", SHT_PROGBITS, 0);
    return object;
}

Section *object_section(Object *object, const char *name, uint32_t type, uint32_t flags) {
    Section *section = table_get(&object->sections_by_name, name);
    if (!section) {
        section = ARENA_NEW(object->arena, Section);
        *section = (Section){.name = name,
                             .type = type,
                             .flags = flags,
                             .alignment = 1,
                             .number = (uint32_t)object->sections.count + 1};
        section->symbol = object_add_symbol(
            object, (Symbol){.name = "", .section = section, .type = STT_SECTION, .binding = STB_LOCAL});
        VECTOR_PUSH(object->arena, &object->sections, section);
        table_put(object->arena, &object->sections_by_name, name, section);
    }
    if (section->type != type || (section->flags ^ flags) & SHF_TLS)
        failure_unsupported(object->failure, "contents of different kinds in the section %s", name);
    section->flags |= flags;
    return section;
}

uint32_t object_reserve(Object *object, Section *section, uint64_t size, uint32_t alignment) {
    uint64_t offset = bits_align(section->size, alignment);
    if (offset + size > OBJECT_SECTION_LIMIT)
        failure_unsupported(object->failure, "more than %d bytes in the section %s", OBJECT_SECTION_LIMIT,
                            section->name);
    if (section->type != SHT_NOBITS) {
        uint8_t *gap = byte_list_extend(object->arena, &section->bytes, offset + size - section->size);
        if (section->flags & SHF_EXECINSTR)
            memset(gap, object->target->code_filler, offset - section->size);
    }
    section->size = (uint32_t)(offset + size);
    section->alignment = MAXIMUM(section->alignment, alignment);
    return (uint32_t)offset;
}

void object_relocate(Object *object, Section *section, Relocation relocation, uint32_t addend) {
    bits_store(section->bytes.items + relocation.offset, addend, OBJECT_WORD);
    object->symbols.items[relocation.symbol].is_referenced = true;
    VECTOR_PUSH(object->arena, &section->relocations, relocation);
}

uint32_t object_block_offset(const Object *object, uint32_t function, uint32_t block) {
    const Symbol *symbol = &object->symbols.items[function];
    if (block >= symbol->block_count)
        failure_invalid(object->failure, "the address of a block that '%s' does not have", symbol->name);
    return symbol->block_offsets[block];
}

static uint32_t object_helper_symbol(Object *object, const char *name) {
    const uint32_t *known = table_get(&object->symbols_by_name, name);
    return known ? *known
                 : object_add_symbol(object,
                                     (Symbol){.name = text_copy(object->arena, name), .binding = STB_GLOBAL});
}

// Where a function's code and constants went.
typedef struct Placement {
    Section *text, *data;
    uint32_t text_offset, data_offset;
} Placement;

static void object_apply_fixup(Object *object, const FunctionCode *code, const Placement *placement,
                               const Fixup *fixup) {
    const ObjectTarget *target = object->target;
    Reference reference = fixup->target;
    size_t globals = object->module->globals.count;
    uint32_t addend = (uint32_t)reference.offset + (uint32_t)(fixup->is_relative ? target->relative_bias : 0);
    Relocation relocation = {fixup->offset +
                                 (fixup->is_in_data ? placement->data_offset : placement->text_offset),
                             reference.index, 0, fixup->is_relative ? target->relative : target->absolute};
    switch (reference.kind) {
    case REFERENCE_BLOCK: relocation.block = reference.block + 1U; break;
    case REFERENCE_THREAD_OFFSET: relocation.type = target->thread_offset; break;
    case REFERENCE_THREAD_SLOT: relocation.type = target->thread_slot; break;
    case REFERENCE_TEXT:
    case REFERENCE_DATA:
        relocation.symbol = (reference.kind == REFERENCE_TEXT ? placement->text : placement->data)->symbol;
        addend += reference.kind == REFERENCE_TEXT ? placement->text_offset : placement->data_offset;
        break;
    default:
        if (reference.index >= globals)
            relocation.symbol =
                object_helper_symbol(object, code->function->helpers.items[reference.index - globals]);
        break;
    }
    object_relocate(object, fixup->is_in_data ? placement->data : placement->text, relocation, addend);
}

static uint32_t object_append(Object *object, Section *section, const ByteList *bytes, uint32_t alignment) {
    uint32_t offset = object_reserve(object, section, bytes->count, alignment);
    if (bytes->count)
        memcpy(section->bytes.items + offset, bytes->items, bytes->count);
    return offset;
}

void object_add_function(Object *object, const FunctionCode *code) {
    const IrFunction *function = code->function;
    const Global *global = &object->module->globals.items[function->global];
    Placement placement = {.text = object_section(object, global->section ? global->section : ".text",
                                                  SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR)};
    placement.data = object_section(object, ".rodata", SHT_PROGBITS, SHF_ALLOC);
    placement.text_offset = object_append(object, placement.text, &code->text,
                                          MAXIMUM(global->alignment, object->target->function_alignment));
    placement.data_offset =
        object_append(object, placement.data, &code->data, code->data.count ? CODE_DATA_ALIGNMENT : 1);
    Symbol *symbol = &object->symbols.items[function->global];
    symbol->section = placement.text;
    symbol->offset = placement.text_offset;
    symbol->size = (uint32_t)code->text.count;
    symbol->block_count = function->source_block_count;
    symbol->block_offsets =
        arena_copy(object->arena, code->block_offsets, symbol->block_count * sizeof(uint32_t));
    VECTOR_EACH (fixup, &code->fixups)
        object_apply_fixup(object, code, &placement, fixup);
    if ((function->signature.flags & (IR_FUNCTION_UNWIND_TABLE | IR_FUNCTION_NO_UNWIND)) !=
            IR_FUNCTION_NO_UNWIND ||
        code->call_sites.count)
        object_add_unwind(object, code);
}
