// Gives a translated function its place in the object.
#include "translator/emit/lines.h"
#include "translator/emit/unwind.h"

#include <elf.h>

// Where a function's code and constants went.
typedef struct Placement {
    Section *text, *data;
    uint32_t text_offset, data_offset;
} Placement;

static void function_apply_fixup(Object *object, const FunctionCode *code, const Placement *placement,
                                 const Fixup *fixup) {
    Reference reference = fixup->target;
    size_t globals = object->module->globals.count;
    Relocation relocation = {.offset = fixup->offset +
                                       (fixup->is_in_data ? placement->data_offset : placement->text_offset),
                             .symbol = reference.index,
                             .type = fixup->type,
                             .bias = fixup->bias,
                             .addend = reference.offset};
    if (fixup->name) {
        relocation.symbol = object_outside_symbol(object, fixup->name);
    } else if (reference.kind == REFERENCE_BLOCK) {
        relocation.block = reference.block + 1U;
    } else if (reference.kind == REFERENCE_TEXT) {
        relocation.symbol = placement->text->symbol;
        relocation.addend += placement->text_offset;
    } else if (reference.kind == REFERENCE_DATA) {
        relocation.symbol = placement->data->symbol;
        relocation.addend += placement->data_offset;
    } else if (reference.index >= globals) {
        relocation.symbol =
            object_outside_symbol(object, code->function->helpers.items[reference.index - globals]);
    }
    // A local function needs no linkage table, and the assembler says so too.
    if (relocation.type && relocation.type == object->target->linked_call &&
        object->symbols.items[relocation.symbol].binding == STB_LOCAL &&
        object->symbols.items[relocation.symbol].type != STT_GNU_IFUNC)
        relocation.type = object->target->relative;
    object_relocate(object, fixup->is_in_data ? placement->data : placement->text, relocation);
}

// In position-independent code, the dynamic linker must be able to write absolute addresses.
static Section *function_data_section(Object *object, const Global *global, const FunctionCode *code) {
    bool is_relocated = false;
    if (object->module->options.is_position_independent)
        VECTOR_EACH (fixup, &code->fixups)
            is_relocated |= fixup->is_in_data && fixup->type == object->target->absolute;
    return object_section(object,
                          object_section_name(object, is_relocated ? ".data.rel.ro" : ".rodata", global),
                          global->comdat, SHT_PROGBITS, SHF_ALLOC | (is_relocated ? SHF_WRITE : 0));
}

static Placement function_place(Object *object, const FunctionCode *code) {
    const Global *global = &object->module->globals.items[code->function->global];
    const char *name = global->section ? global->section : object_section_name(object, ".text", global);
    Section *text = object_section(object, name, global->comdat, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR);
    Placement placement = {.text = text, .data = text};
    uint32_t alignment = MAXIMUM(object->target->function_alignment, code->alignment);
    placement.text_offset = object_append(object, text, &code->text, MAXIMUM(global->alignment, alignment));
    if (code->data.count) {
        placement.data = function_data_section(object, global, code);
        placement.data_offset = object_append(object, placement.data, &code->data, CODE_DATA_ALIGNMENT);
    }
    return placement;
}

static void function_add_mapping(Object *object, const Placement *placement, uint32_t offset,
                                 Mapping mapping) {
    object_add_symbol(object, (Symbol){.name = mapping == MAPPING_CODE ? object->target->code_mark : "$d",
                                       .section = placement->text,
                                       .offset = placement->text_offset + offset,
                                       .binding = STB_LOCAL,
                                       .mapping = mapping});
}

static void function_add_mappings(Object *object, const Placement *placement, const FunctionCode *code) {
    function_add_mapping(object, placement, 0, MAPPING_CODE);
    VECTOR_EACH (range, &code->literals) {
        function_add_mapping(object, placement, range->start, MAPPING_DATA);
        if (range->end < code->text.count)
            function_add_mapping(object, placement, range->end, MAPPING_CODE);
    }
}

static uint32_t function_mark_detour(Object *object, const char *name) {
    return object_add_symbol(
        object, (Symbol){.name = name, .type = STT_FUNC, .binding = STB_LOCAL, .is_in_detour = true});
}

// Each is named after its function, and has its line, for debuggers and profilers.
static void function_add_detours(Object *object, const Placement *placement, const FunctionCode *code) {
    ByteList unwind = {0};
    if (!code->statements.count)
        return;
    if (code->prologue_unwind.count && unwind_is_wanted(code))
        byte_list_append(object->arena, &unwind, code->prologue_unwind.items, code->prologue_unwind.count);
    IrPlace place = code->function->start;
    size_t next_place = 0;
    VECTOR_EACH (statement, &code->statements) {
        const char *name = text_format(object->arena, "%s.asm.%td",
                                       object->module->globals.items[code->function->global].name,
                                       statement - code->statements.items);
        Detour detour = {placement->text_offset + statement->offset, statement->size,
                         text_copy(object->arena, statement->text), .unwind = unwind};
        detour.start = function_mark_detour(object, name);
        detour.end = function_mark_detour(object, text_format(object->arena, ".Lend%u", detour.start));
        VECTOR_PUSH(object->arena, &placement->text->detours, detour);
        while (next_place < code->places.count && code->places.items[next_place].offset <= statement->offset)
            place = code->places.items[next_place++].place;
        lines_add_detour(object, code, &detour, place);
    }
    object->needs_assembler = true;
}

void object_add_function(Object *object, const FunctionCode *code) {
    Placement placement = function_place(object, code);
    Symbol *symbol = &object->symbols.items[code->function->global];
    symbol->section = placement.text;
    symbol->offset = placement.text_offset;
    symbol->size = (uint32_t)code->text.count;
    symbol->block_count = code->function->source_block_count;
    symbol->block_offsets =
        arena_copy(object->arena, code->block_offsets, symbol->block_count * sizeof(uint32_t));
    VECTOR_EACH (fixup, &code->fixups)
        function_apply_fixup(object, code, &placement, fixup);
    VECTOR_EACH (line, &code->lines)
        VECTOR_PUSH(object->arena, &placement.text->lines,
                    (CodeLine){placement.text_offset + line->offset, line->size,
                               placement.text_offset + line->target, text_copy(object->arena, line->text)});
    lines_add_function(object, code);
    function_add_detours(object, &placement, code);
    if (object->target->code_mark)
        function_add_mappings(object, &placement, code);
    if (object->target->add_unwind_table)
        object->target->add_unwind_table(object, code);
}
