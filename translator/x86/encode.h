// The encoder: the only code that makes x86 bytes, chooses the size of branches and pads.
#ifndef TRANSLATOR_X86_ENCODE_H
#define TRANSLATOR_X86_ENCODE_H

#include "translator/emit/code.h"
#include "translator/x86/forms.h"

// The register-or-memory operand. For a register, only `base` counts.
typedef struct X86Place {
    bool is_memory;
    uint8_t base, index; // or X86_NO_REGISTER
    uint8_t scale;       // its logarithm
    Reference displacement;
} X86Place;

// An instruction with real registers. For LABEL, JUMP and BRANCH, immediate.index is the label.
typedef struct X86Instruction {
    uint16_t form;
    uint8_t size; // in bytes, for X86_SIZED forms; 0 means 4
    uint8_t condition;
    uint8_t reg;
    X86Place place;
    Reference immediate;
} X86Instruction;

typedef VECTOR(X86Instruction) X86InstructionList;

// Fills code->text and adds its fixups. Returns the offset of each label, in `arena`.
const uint32_t *x86_encode(Arena *arena, const X86InstructionList *instructions, uint32_t label_count,
                           FunctionCode *code);

#endif
