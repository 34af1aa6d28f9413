// The table that tells a personality function where each call unwinds to, after the Itanium C++ ABI.
#include "translator/emit/unwind.h"

#include <elf.h>

uint32_t handlers_personality(const Object *object, const FunctionCode *code) {
    if (!code->call_sites.count)
        return INDEX_NONE;
    uint32_t personality = module_global_of(
        object->module, NULL, object->module->globals.items[code->function->global].personality);
    if (personality == INDEX_NONE)
        failure_unsupported(object->failure, "a personality that is not a function");
    const char *name = object->module->globals.items[personality].name;
    if (text_ends_with(name, "_sj0") || text_ends_with(name, "_seh0"))
        failure_unsupported(object->failure, "the personality %s, which unwinds in another way", name);
    return personality;
}

// The symbol may be in a shared library, and unwind tables are read-only: they refer to a slot with its
// address.
void handlers_add_indirect(Object *object, Section *section, uint32_t symbol) {
    if (symbol == INDEX_NONE) {
        object_add_field(object, section, RELOCATION_NONE, INDEX_NONE, 0);
        return;
    }
    Section *slots = object_section(object, ".data.rel.ro", NULL, SHT_PROGBITS, SHF_ALLOC | SHF_WRITE);
    if (!object->symbols.items[symbol].slot) {
        uint32_t offset = object_reserve(object, slots, object->word, object->word);
        object_relocate(object, slots,
                        (Relocation){.offset = offset, .symbol = symbol, .type = object->target->absolute});
        object->symbols.items[symbol].slot = offset + 1;
    }
    object_add_field(object, section, object->target->relative, slots->symbol,
                     object->symbols.items[symbol].slot - 1);
}

// Returns how a call site refers to them. Each action is followed by the distance to the next, or 0.
static uint64_t handlers_add_actions(Arena *arena, ByteList *actions, const IrHandler *handler) {
    uint64_t first = handler->action_count ? actions->count + 1 : 0;
    for (uint32_t i = 0; i < handler->action_count; i++) {
        byte_list_add_signed(arena, actions, handler->actions[i]);
        byte_list_add_signed(arena, actions, i + 1 < handler->action_count);
    }
    return first;
}

static void handlers_add_site(Arena *arena, ByteList *sites, uint32_t start, uint32_t end, uint32_t landing,
                              uint64_t action) {
    const uint64_t fields[] = {start, end - start, landing, action};
    for (size_t i = 0; start < end && i < COUNT_OF(fields); i++)
        byte_list_add_unsigned(arena, sites, fields[i]);
}

// From the encoding of the call sites to the end of the actions. A call that is in no range would terminate
// the program, so the gaps are listed too.
static ByteList handlers_sites_and_actions(Arena *arena, const FunctionCode *code) {
    ByteList sites = {0}, actions = {0}, both = {0};
    uint32_t covered = 0;
    VECTOR_EACH (site, &code->call_sites) {
        handlers_add_site(arena, &sites, covered, site->start, 0, 0);
        handlers_add_site(arena, &sites, site->start, site->end, site->landing,
                          handlers_add_actions(arena, &actions, site->handler));
        covered = site->end;
    }
    handlers_add_site(arena, &sites, covered, (uint32_t)code->text.count, 0, 0);
    byte_list_add(arena, &both, ENCODING_LEB128, 1);
    byte_list_add_unsigned(arena, &both, sites.count);
    byte_list_append(arena, &both, sites.items, sites.count);
    byte_list_append(arena, &both, actions.items, actions.count);
    return both;
}

static void handlers_add_filters(Object *object, Section *section, const IrExceptions *exceptions) {
    byte_list_append(object->arena, &section->bytes, exceptions->filters.items, exceptions->filters.count);
}

const HandlerFormat handlers_usual_format = {handlers_add_indirect, handlers_add_filters};

// The caught types are indexed backwards from one point, and the filters forwards from it.
void handlers_add_table(Object *object, Section *section, const FunctionCode *code,
                        const HandlerFormat *format) {
    const IrExceptions *exceptions = &code->function->exceptions;
    Arena scratch = {0};
    ByteList middle = handlers_sites_and_actions(&scratch, code), *bytes = &section->bytes;
    const uint8_t header[] = {ENCODING_OMITTED, ENCODING_RELATIVE | ENCODING_INDIRECT};
    byte_list_append(object->arena, bytes, header, sizeof header);
    // The distance to that point takes four bytes whatever it is, so that it can allow for the padding.
    size_t start = bytes->count + OBJECT_FIELD;
    size_t distance = bits_align(start + middle.count, OBJECT_FIELD) - start +
                      exceptions->caught_types.count * OBJECT_FIELD;
    for (unsigned i = 0; i < OBJECT_FIELD; i++)
        byte_list_add(object->arena, bytes, (distance >> 7 * i & 0x7f) | (i + 1 < OBJECT_FIELD ? 0x80 : 0),
                      1);
    byte_list_append(object->arena, bytes, middle.items, middle.count);
    arena_release(&scratch);
    object_settle(object, section);
    for (size_t i = exceptions->caught_types.count; i--;)
        format->add_type(object, section, exceptions->caught_types.items[i]);
    format->add_filters(object, section, exceptions);
    object_settle(object, section);
}
