// The encoder: the only code that makes x86 bytes, chooses the size of branches and pads.
#ifndef TRANSLATOR_X86_ENCODE_H
#define TRANSLATOR_X86_ENCODE_H

#include "translator/emit/code.h"
#include "translator/x86/forms.h"

typedef struct X86Mode {
    uint8_t word; // the size of a register: 4 or 8
    bool is_position_independent;
    bool is_sandboxed;
    bool truncates_addresses; // by a prefix, for 32-bit pointers in 64-bit mode outside the sandbox
} X86Mode;

// In the sandbox, nothing is mapped within the margin of either end of the address space.
enum { X86_BUNDLE = 32, X86_SANDBOX_MARGIN = 1 << 16 };

// In the `condition` of an X86_GROUP.
enum { X86_GROUP_STARTS_BUNDLE = 1, X86_GROUP_ENDS_BUNDLE = 2, X86_GROUP_STARTS_LOOP = 4 };

// The register-or-memory operand. For a register, only `base` counts.
typedef struct X86Place {
    bool is_memory;
    uint8_t base, index; // or X86_NO_REGISTER
    uint8_t scale;       // its logarithm
    Reference displacement;
} X86Place;

// An instruction with real registers. For LABEL, JUMP and BRANCH, immediate.index is the label. For ALIGN,
// which stands before a loop, it is the label after that loop, or INDEX_NONE at the end.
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

static inline bool x86_accesses_memory(const X86Instruction *instruction) {
    return x86_forms[instruction->form].operands <= X86_MODRM && instruction->place.is_memory &&
           instruction->form != X86_LEA_RM;
}

// Whether an address depends on a register other than those of the stack.
static inline bool x86_has_pointer_register(const X86Place *place) {
    return place->index != X86_NO_REGISTER ||
           (place->base != X86_NO_REGISTER && place->base != X86_ESP && place->base != X86_EBP);
}

// Outside the sandbox, ebp may hold any pointer.
static inline bool x86_has_address_prefix(X86Mode mode, const X86Instruction *instruction) {
    return mode.truncates_addresses && x86_accesses_memory(instruction) &&
           (x86_has_pointer_register(&instruction->place) || instruction->place.base == X86_EBP);
}

// The length of an instruction that is no label, branch or padding.
unsigned x86_measure(X86Mode mode, X86Instruction instruction);
// Fills code->text and code->alignment, and adds the fixups. Returns the offset of each label, in `arena`.
const uint32_t *x86_encode(Arena *arena, X86Mode mode, X86InstructionList *instructions, uint32_t label_count,
                           FunctionCode *code);

// print.c: of a general register, for its low 1, 2, 4 or 8 bytes.
const char *x86_register_name(unsigned number, unsigned size);
// print.c: adds the lines of assembly for what x86_encode made.
void x86_print(Arena *arena, X86Mode mode, const X86InstructionList *instructions, const uint32_t *labels,
               FunctionCode *code);

#endif
