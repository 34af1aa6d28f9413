// .eh_frame and .gcc_except_table, as the Linux Standard Base and the Itanium C++ ABI describe them.
#include "translator/emit/dwarf.h"
#include "translator/emit/object.h"

#include <elf.h>
#include <string.h>

enum { ENCODING_ABSOLUTE = 0x00, ENCODING_LEB128 = 0x01, ENCODING_RELATIVE = 0x1b, ENCODING_OMITTED = 0xff };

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

// These sections are written straight into their bytes, and then told their new size.
static void unwind_settle(Object *object, Section *section) {
    byte_list_align(object->arena, &section->bytes, OBJECT_WORD);
    section->size = (uint32_t)section->bytes.count;
    section->alignment = OBJECT_WORD;
}

static void unwind_add_address(Object *object, Section *section, uint32_t symbol, uint32_t addend,
                               uint8_t type) {
    uint32_t offset = (uint32_t)section->bytes.count;
    byte_list_extend(object->arena, &section->bytes, OBJECT_WORD);
    if (symbol != INDEX_NONE)
        object_relocate(object, section, (Relocation){offset, symbol, 0, type}, addend);
}

static void unwind_close_entry(Object *object, Section *section, uint32_t start) {
    unwind_settle(object, section);
    bits_store(section->bytes.items + start, section->size - start - OBJECT_WORD, OBJECT_WORD);
}

// At entry, the frame starts one word above the stack pointer, and that word is the return address.
static uint32_t unwind_template(Object *object, Section *section, uint32_t personality) {
    VECTOR_EACH (known, &object->frame_templates)
        if (known->personality == personality)
            return known->offset;
    Arena *arena = object->arena;
    const ObjectTarget *target = object->target;
    ByteList *bytes = &section->bytes;
    const char *augmentation = personality == INDEX_NONE ? "zR" : "zPLR";
    uint32_t start = section->size;
    byte_list_extend(arena, bytes, (size_t)2 * OBJECT_WORD); // the length, and 0 for "common"
    byte_list_add(arena, bytes, 1, 1);                       // the version
    byte_list_append(arena, bytes, augmentation, strlen(augmentation) + 1);
    byte_list_add_unsigned(arena, bytes, 1);
    byte_list_add_signed(arena, bytes, -OBJECT_WORD);
    byte_list_add(arena, bytes, target->return_register, 1);
    byte_list_add_unsigned(arena, bytes, personality == INDEX_NONE ? 1 : 3 + OBJECT_WORD);
    if (personality != INDEX_NONE) {
        byte_list_add(arena, bytes, ENCODING_ABSOLUTE, 1);
        unwind_add_address(object, section, personality, 0, target->absolute);
        byte_list_add(arena, bytes, ENCODING_ABSOLUTE, 1);
    }
    const uint8_t rest[] = {ENCODING_RELATIVE,
                            DWARF_FRAME,
                            target->stack_register,
                            OBJECT_WORD,
                            (uint8_t)(DWARF_SAVED_REGISTER + target->return_register),
                            1};
    byte_list_append(arena, bytes, rest, sizeof rest);
    unwind_close_entry(object, section, start);
    VECTOR_PUSH(arena, &object->frame_templates, (FrameTemplate){personality, start});
    return start;
}

// Returns how a call site refers to them. Each action is followed by the distance to the next, or 0.
static uint64_t unwind_add_actions(Arena *arena, ByteList *actions, const IrHandler *handler) {
    uint64_t first = handler->action_count ? actions->count + 1 : 0;
    for (uint32_t i = 0; i < handler->action_count; i++) {
        byte_list_add_signed(arena, actions, handler->actions[i]);
        byte_list_add_signed(arena, actions, i + 1 < handler->action_count);
    }
    return first;
}

static void unwind_add_site(Arena *arena, ByteList *sites, uint32_t start, uint32_t end, uint32_t landing,
                            uint64_t action) {
    const uint64_t fields[] = {start, end - start, landing, action};
    for (size_t i = 0; start < end && i < COUNT_OF(fields); i++)
        byte_list_add_unsigned(arena, sites, fields[i]);
}

// From the encoding of the call sites to the end of the actions. A call that is in no range would terminate
// the program, so the gaps are listed too.
static ByteList unwind_sites_and_actions(Arena *arena, const FunctionCode *code) {
    ByteList sites = {0}, actions = {0}, both = {0};
    uint32_t covered = 0;
    VECTOR_EACH (site, &code->call_sites) {
        unwind_add_site(arena, &sites, covered, site->start, 0, 0);
        unwind_add_site(arena, &sites, site->start, site->end, site->landing,
                        unwind_add_actions(arena, &actions, site->handler));
        covered = site->end;
    }
    unwind_add_site(arena, &sites, covered, (uint32_t)code->text.count, 0, 0);
    byte_list_add(arena, &both, ENCODING_LEB128, 1);
    byte_list_add_unsigned(arena, &both, sites.count);
    byte_list_append(arena, &both, sites.items, sites.count);
    byte_list_append(arena, &both, actions.items, actions.count);
    return both;
}

// The caught types are indexed backwards from one point, and the filters forwards from it.
static void unwind_add_handlers(Object *object, Section *section, const FunctionCode *code) {
    const IrExceptions *exceptions = &code->function->exceptions;
    Arena scratch = {0};
    ByteList middle = unwind_sites_and_actions(&scratch, code);
    const uint8_t header[] = {ENCODING_OMITTED, ENCODING_ABSOLUTE};
    byte_list_append(object->arena, &section->bytes, header, sizeof header);
    byte_list_add_unsigned(object->arena, &section->bytes,
                           middle.count + exceptions->caught_types.count * OBJECT_WORD);
    byte_list_append(object->arena, &section->bytes, middle.items, middle.count);
    arena_release(&scratch);
    for (size_t i = exceptions->caught_types.count; i--;)
        unwind_add_address(object, section, exceptions->caught_types.items[i], 0, object->target->absolute);
    byte_list_append(object->arena, &section->bytes, exceptions->filters.items, exceptions->filters.count);
    unwind_settle(object, section);
}

static uint32_t unwind_personality(const Object *object, const FunctionCode *code) {
    if (!code->call_sites.count)
        return INDEX_NONE;
    uint32_t personality = module_global_of(
        object->module, NULL, object->module->globals.items[code->function->global].personality);
    if (personality == INDEX_NONE)
        failure_unsupported(object->failure, "a personality that is not a function");
    return personality;
}

void object_add_unwind(Object *object, const FunctionCode *code) {
    Section *section = object_section(object, ".eh_frame", SHT_PROGBITS, SHF_ALLOC);
    uint32_t personality = unwind_personality(object, code),
             common = unwind_template(object, section, personality), start = section->size;
    Symbol function = object->symbols.items[code->function->global];
    byte_list_extend(object->arena, &section->bytes, OBJECT_WORD);
    byte_list_add(object->arena, &section->bytes, start + OBJECT_WORD - common, OBJECT_WORD);
    unwind_add_address(object, section, function.section->symbol, function.offset, object->target->relative);
    byte_list_add(object->arena, &section->bytes, function.size, OBJECT_WORD);
    byte_list_add_unsigned(object->arena, &section->bytes, personality == INDEX_NONE ? 0 : OBJECT_WORD);
    if (personality != INDEX_NONE) {
        Section *handlers = object_section(object, ".gcc_except_table", SHT_PROGBITS, SHF_ALLOC);
        unwind_add_address(object, section, handlers->symbol, handlers->size, object->target->absolute);
        unwind_add_handlers(object, handlers, code);
    }
    byte_list_append(object->arena, &section->bytes, code->unwind.items, code->unwind.count);
    unwind_close_entry(object, section, start);
}
