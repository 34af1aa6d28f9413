// .eh_frame, as the Linux Standard Base describes it.
#include "translator/emit/dwarf.h"

#include "translator/emit/unwind.h"

#include <elf.h>
#include <string.h>

void dwarf_add_instruction(Arena *arena, ByteList *instructions, unsigned operation, unsigned count,
                           uint32_t first, uint32_t second) {
    byte_list_add(arena, instructions, operation, 1);
    for (unsigned i = 0; i < count; i++)
        byte_list_add_unsigned(arena, instructions, i ? second : first);
}

void dwarf_advance(Arena *arena, ByteList *instructions, uint32_t distance) {
    enum { ADVANCE = 0x40, ADVANCE_1 = 0x02, ADVANCE_2 = 0x03, ADVANCE_4 = 0x04 };
    unsigned size = distance < ADVANCE ? 0 : distance <= UINT8_MAX ? 1 : distance <= UINT16_MAX ? 2 : 4;
    byte_list_add(arena, instructions,
                  size == 0   ? ADVANCE + distance
                  : size == 1 ? ADVANCE_1
                  : size == 2 ? ADVANCE_2
                              : ADVANCE_4,
                  1);
    byte_list_add(arena, instructions, distance, size);
}

static void dwarf_close_entry(Object *object, Section *section, uint32_t start) {
    object_settle(object, section);
    bits_store(section->bytes.items + start, section->size - start - OBJECT_FIELD, OBJECT_FIELD);
}

// At entry, the frame starts at the stack pointer, or above the return address if that is on the stack.
static uint32_t dwarf_template(Object *object, Section *section, uint32_t personality) {
    VECTOR_EACH (known, &object->frame_templates)
        if (known->personality == personality)
            return known->offset;
    Arena *arena = object->arena;
    const ObjectTarget *target = object->target;
    ByteList *bytes = &section->bytes;
    const char *augmentation = personality == INDEX_NONE ? "zR" : "zPLR";
    uint32_t start = section->size,
             word = target->is_64_bit ? 8 : 4;                // on the stack, even if pointers are narrower
    byte_list_extend(arena, bytes, (size_t)2 * OBJECT_FIELD); // the length, and 0 for "common"
    byte_list_add(arena, bytes, 1, 1);                        // the version
    byte_list_append(arena, bytes, augmentation, strlen(augmentation) + 1);
    byte_list_add_unsigned(arena, bytes, 1);
    byte_list_add_signed(arena, bytes, -(int64_t)word);
    byte_list_add(arena, bytes, target->return_register, 1);
    byte_list_add_unsigned(arena, bytes, personality == INDEX_NONE ? 1 : 3 + OBJECT_FIELD);
    if (personality != INDEX_NONE) {
        byte_list_add(arena, bytes, ENCODING_RELATIVE | ENCODING_INDIRECT, 1);
        handlers_add_indirect(object, section, personality);
        byte_list_add(arena, bytes, ENCODING_RELATIVE, 1);
    }
    byte_list_add(arena, bytes, ENCODING_RELATIVE, 1);
    dwarf_add_instruction(arena, bytes, DWARF_FRAME, 2, target->stack_register,
                          target->has_link_register ? 0 : word);
    if (!target->has_link_register)
        dwarf_add_instruction(arena, bytes, DWARF_SAVED_REGISTER + target->return_register, 1, 1, 0);
    dwarf_close_entry(object, section, start);
    VECTOR_PUSH(arena, &object->frame_templates, (FrameTemplate){personality, start});
    return start;
}

void dwarf_add_function(Object *object, const FunctionCode *code) {
    if (!unwind_is_wanted(code))
        return;
    const Global *global = &object->module->globals.items[code->function->global];
    Section *section = object_section(object, ".eh_frame", NULL, SHT_PROGBITS, SHF_ALLOC);
    uint32_t personality = handlers_personality(object, code),
             common = dwarf_template(object, section, personality), start = section->size;
    Symbol function = object->symbols.items[code->function->global];
    byte_list_extend(object->arena, &section->bytes, OBJECT_FIELD);
    byte_list_add(object->arena, &section->bytes, start + OBJECT_FIELD - common, OBJECT_FIELD);
    object_add_field(object, section, object->target->relative, function.section->symbol, function.offset);
    byte_list_add(object->arena, &section->bytes, function.size, OBJECT_FIELD);
    byte_list_add_unsigned(object->arena, &section->bytes, personality == INDEX_NONE ? 0 : OBJECT_FIELD);
    if (personality != INDEX_NONE) {
        Section *handlers = object_section(object, object_section_name(object, ".gcc_except_table", global),
                                           global->comdat, SHT_PROGBITS, SHF_ALLOC);
        object_add_field(object, section, object->target->relative, handlers->symbol, handlers->size);
        handlers_add_table(object, handlers, code, &handlers_usual_format);
    }
    byte_list_append(object->arena, &section->bytes, code->unwind.items, code->unwind.count);
    dwarf_close_entry(object, section, start);
}
