// One A64 instruction with real registers, as a word and as text.
#ifndef TRANSLATOR_ARM64_ENCODE_H
#define TRANSLATOR_ARM64_ENCODE_H

#include "translator/arm64/forms.h"
#include "translator/emit/code.h"

enum { A64_INSTRUCTION_SIZE = 4, A64_TWELVE_BIT_LIMIT = 1 << 12 };

// The sizes of instructions.
enum { A64_SIZE_8, A64_SIZE_16, A64_SIZE_32, A64_SIZE_64, A64_SIZE_128 };

// Register 31 is the stack pointer or zero, as the form says. Vector registers follow it, and an instruction
// takes their numbers modulo 32.
enum { A64_IP0 = 16, A64_IP1, A64_FP = 29, A64_LR, A64_SP, A64_ZR = A64_SP, A64_V0 };

typedef enum A64Field { A64_D, A64_N, A64_M, A64_A, A64_FIELD_COUNT } A64Field;

// Flipping the lowest bit negates one.
typedef enum A64Condition {
    A64_EQ,
    A64_NE,
    A64_HS,
    A64_LO,
    A64_MI,
    A64_PL,
    A64_VS,
    A64_VC,
    A64_HI,
    A64_LS,
    A64_GE,
    A64_LT,
    A64_GT,
    A64_LE,
} A64Condition;

typedef enum A64Shift { A64_SHIFT_LEFT, A64_SHIFT_RIGHT, A64_SHIFT_SIGNED } A64Shift;
// An address takes only those of 32 and 64 bits, and has no index with A64_UXTB.
typedef enum A64Extension {
    A64_UXTB,
    A64_UXTH,
    A64_UXTW,
    A64_UXTX,
    A64_SXTB,
    A64_SXTH,
    A64_SXTW
} A64Extension;
typedef enum A64Indexing { A64_POST_INDEX = 1, A64_OFFSET, A64_PRE_INDEX } A64Indexing;

typedef struct A64Instruction {
    uint16_t form;
    uint8_t size, modifier, amount;
    uint8_t registers[A64_FIELD_COUNT]; // 0 where the form has none
    bool is_far;                        // of a conditional branch that must go by way of a jump
    Reference immediate;
} A64Instruction;

// The code for a logical instruction of this size, if the bits are a repeated and rotated run of ones.
bool a64_mask_code(uint64_t bits, unsigned size, int32_t *code);
// Whether an access of this size can have the offset.
bool a64_reaches(unsigned size, int64_t offset);
// Whether a branch can go that many bytes.
bool a64_branch_reaches(A64Form form, int64_t distance);

// The field of a symbol is left zero.
uint32_t a64_encode(const A64Instruction *instruction);
// For GNU as, with the marks of CodeLine for a symbol and a label.
const char *a64_print(Arena *arena, const A64Instruction *instruction);

// relocation.c: for an instruction whose immediate is no number.
RelocationType a64_relocation(const A64Instruction *instruction);
// What comes before the symbol in assembly.
const char *a64_relocation_prefix(RelocationType type);
extern const char *const a64_relocation_names[];

#endif
