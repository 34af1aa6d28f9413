// The encoder: the only code that makes x86 bytes, chooses the size of branches and pads.
#ifndef TRANSLATOR_X86_ENCODE_H
#define TRANSLATOR_X86_ENCODE_H

#include "translator/emit/code.h"
#include "translator/x86/forms.h"

typedef struct X86Mode {
    uint8_t word; // the size of a register: 4 or 8
    bool is_position_independent;
} X86Mode;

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
    uint8_t size; // in bytes, for forms that have a choice; 0 means 4
    uint8_t condition;
    uint8_t reg;
    X86Place place;
    Reference immediate;
    uint8_t length; // from the encoder
} X86Instruction;

typedef VECTOR(X86Instruction) X86InstructionList;

static inline unsigned x86_operand_size(const X86Instruction *instruction) {
    unsigned properties = x86_forms[instruction->form].properties, size = instruction->size;
    if (properties & X86_ONLY_64)
        return 8;
    return size && (properties & (size == 8 ? X86_WIDE : X86_NARROW)) ? size : 4;
}

// In 64-bit mode, an address that is only a symbol counts from the end of the instruction.
static inline bool x86_is_relative_place(X86Mode mode, const X86Place *place) {
    return mode.word == 8 && place->base == X86_NO_REGISTER && place->index == X86_NO_REGISTER &&
           place->displacement.kind != REFERENCE_NUMBER;
}

// Fills code->text and adds its fixups. Returns the offset of each label, in `arena`.
const uint32_t *x86_encode(Arena *arena, X86Mode mode, X86InstructionList *instructions, uint32_t label_count,
                           FunctionCode *code);

// print.c: adds the lines of assembly for what x86_encode made.
void x86_print(Arena *arena, X86Mode mode, const X86InstructionList *instructions, const uint32_t *labels,
               FunctionCode *code);

#endif
