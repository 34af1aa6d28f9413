// .ARM.exidx and .ARM.extab, as the Exception Handling ABI for the Arm Architecture describes them.
#include "translator/arm32/target.h"
#include "translator/emit/unwind.h"

#include <assert.h>
#include <elf.h>

enum {
    CANNOT_UNWIND = 1,
    SHORT_MODEL = 0x80, // then three instructions
    LONG_MODEL = 0x81,  // then the number of further words
    FINISH = 0xb0,
};

// Appends the model's byte if there is one, the count of further words if it has that, and the instructions.
// Each word is filled from its top.
static void ehabi_add_instructions(Object *object, Section *section, uint8_t model, const ByteList *unwind) {
    size_t header = model == LONG_MODEL ? 2 : 1, size = bits_align(header + unwind->count, OBJECT_FIELD);
    assert(size / OBJECT_FIELD <= UINT8_MAX);
    uint8_t *bytes = byte_list_extend(object->arena, &section->bytes, size);
    for (size_t i = 0; i < size; i++)
        bytes[i ^ 3] = i == 0 && model              ? model
                       : i < header                 ? (uint8_t)(size / OBJECT_FIELD - 1)
                       : i - header < unwind->count ? unwind->items[i - header]
                                                    : FINISH;
}

// Nothing else refers to the routine that interprets a model, and a static link must still take it.
static void ehabi_require(Object *object, Section *index, const char *routine) {
    object_relocate(object, index,
                    (Relocation){.offset = index->size, .symbol = object_outside_symbol(object, routine)});
}

static Section *ehabi_section(Object *object, const char *kind, const Section *text, uint32_t type,
                              uint32_t flags) {
    const char *name =
        text_equal(text->name, ".text") ? kind : text_format(object->arena, "%s%s", kind, text->name);
    return object_section(object, name, text->group ? text->group->name : NULL, type, SHF_ALLOC | flags);
}

static void ehabi_add_type(Object *object, Section *section, uint32_t symbol) {
    object_add_field(object, section, R_ARM_TARGET2, symbol, 0);
}

// Filters list the types themselves, and actions count in words. An entry is repeated for each byte of
// its number, so that the actions keep their meaning.
static void ehabi_add_filters(Object *object, Section *section, const IrExceptions *exceptions) {
    size_t number = 0, length = 0;
    VECTOR_EACH (byte, &exceptions->filters) {
        number |= (size_t)(*byte & 0x7f) << 7 * length++;
        if (*byte & 0x80)
            continue;
        for (; length; length--)
            ehabi_add_type(object, section, number ? exceptions->caught_types.items[number - 1] : INDEX_NONE);
        number = 0;
    }
}

static void ehabi_add_long_entry(Object *object, Section *index, const FunctionCode *code) {
    Section *table = ehabi_section(object, ".ARM.extab", index->described, SHT_PROGBITS, 0);
    uint32_t personality = handlers_personality(object, code);
    object_add_field(object, index, R_ARM_PREL31, table->symbol, table->size);
    if (personality == INDEX_NONE) {
        ehabi_add_instructions(object, table, LONG_MODEL, &code->unwind);
        byte_list_extend(object->arena, &table->bytes, OBJECT_FIELD); // no descriptors
    } else {
        object_add_field(object, table, R_ARM_PREL31, personality, 0);
        ehabi_add_instructions(object, table, 0, &code->unwind);
        handlers_add_table(object, table, code, &(HandlerFormat){ehabi_add_type, ehabi_add_filters});
    }
    object_settle(object, table);
}

// Every function has an entry, since each reaches as far as the next.
void arm_add_unwind_table(Object *object, const FunctionCode *code) {
    Symbol function = object->symbols.items[code->function->global];
    Section *index = ehabi_section(object, ".ARM.exidx", function.section, SHT_ARM_EXIDX, SHF_LINK_ORDER);
    bool is_short = code->unwind.count < OBJECT_FIELD && !code->call_sites.count;
    index->described = function.section;
    if (unwind_is_wanted(code) && !code->call_sites.count)
        ehabi_require(object, index, is_short ? "__aeabi_unwind_cpp_pr0" : "__aeabi_unwind_cpp_pr1");
    object_add_field(object, index, R_ARM_PREL31, function.section->symbol, function.offset);
    if (!unwind_is_wanted(code))
        byte_list_add(object->arena, &index->bytes, CANNOT_UNWIND, OBJECT_FIELD);
    else if (is_short)
        ehabi_add_instructions(object, index, SHORT_MODEL, &code->unwind);
    else
        ehabi_add_long_entry(object, index, code);
    object_settle(object, index);
}
