// Floats of 8 bits, which some instructions hold: a sign, an exponent from -3 to 4, and four bits of
// fraction.
#ifndef TRANSLATOR_EMIT_MINIFLOAT_H
#define TRANSLATOR_EMIT_MINIFLOAT_H

#include "support/text.h"

#include <stdint.h>

// For a float of this size in bytes; false if it has no code.
bool minifloat_code(uint64_t bits, unsigned size, int32_t *code);
// As an immediate in assembly.
const char *minifloat_text(Arena *arena, uint32_t code);

#endif
