// Unwind tables, for a function that already has its place in the object.
#ifndef TRANSLATOR_EMIT_UNWIND_H
#define TRANSLATOR_EMIT_UNWIND_H

#include "translator/emit/object.h"

// How a number in these tables is written.
enum { ENCODING_LEB128 = 0x01, ENCODING_RELATIVE = 0x1b, ENCODING_INDIRECT = 0x80, ENCODING_OMITTED = 0xff };

static inline bool unwind_is_wanted(const FunctionCode *code) {
    uint32_t flags = code->function->signature.flags;
    return code->call_sites.count || flags & IR_FUNCTION_UNWIND_TABLE || !(flags & IR_FUNCTION_NO_UNWIND);
}

void dwarf_add_function(Object *object, const FunctionCode *code);

// How a table of handlers names the types that it catches, and lists those that a filter lets through.
typedef struct HandlerFormat {
    void (*add_type)(Object *object, Section *section, uint32_t symbol);
    void (*add_filters)(Object *object, Section *section, const IrExceptions *exceptions);
} HandlerFormat;

extern const HandlerFormat handlers_usual_format;

// INDEX_NONE if the function has no handlers.
uint32_t handlers_personality(const Object *object, const FunctionCode *code);
void handlers_add_table(Object *object, Section *section, const FunctionCode *code,
                        const HandlerFormat *format);
// Appends a field in the encoding RELATIVE | INDIRECT.
void handlers_add_indirect(Object *object, Section *section, uint32_t symbol);

#endif
