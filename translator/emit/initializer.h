// Constants as the contents of sections. Every variable and function must already have its place.
#ifndef TRANSLATOR_EMIT_INITIALIZER_H
#define TRANSLATOR_EMIT_INITIALIZER_H

#include "translator/emit/object.h"

// A number that the linker can work out: an offset, from a symbol unless that is INDEX_NONE, less the start
// of a section unless that is NULL.
typedef struct LinkedNumber {
    uint32_t symbol;
    uint64_t offset;
    const Section *origin;
} LinkedNumber;

// Refuses a constant that is not such a number.
LinkedNumber initializer_evaluate(Object *object, const Constant *constant);

// The bytes must be reserved, and zero.
void initializer_write(Object *object, Section *section, uint32_t offset, const Constant *constant);

#endif
