// How the linker is asked for each kind of reference.
#ifndef TRANSLATOR_X86_RELOCATION_H
#define TRANSLATOR_X86_RELOCATION_H

#include "translator/x86/encode.h"

typedef enum X86Use {
    X86_USE_SIGNED,   // a displacement or an immediate that the processor sign-extends
    X86_USE_UNSIGNED, // one that gives a 32-bit result
    X86_USE_RELATIVE, // a distance from the instruction's end, or from a jump table
    X86_USE_CALL,
    X86_USE_POINTER, // a whole one, in data
} X86Use;

// The caller adds the offset and the bias.
void x86_make_fixup(X86Mode mode, const Reference *target, X86Use use, Fixup *fixup);
// What follows the symbol in assembly, such as "@PLT".
const char *x86_relocation_suffix(X86Mode mode, unsigned type);

// By type, for ObjectTarget.
extern const char *const x86_32_relocation_names[], *const x86_64_relocation_names[];

#endif
