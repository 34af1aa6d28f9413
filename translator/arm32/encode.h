// One A32 instruction with real registers, as a word and as text.
#ifndef TRANSLATOR_ARM32_ENCODE_H
#define TRANSLATOR_ARM32_ENCODE_H

#include "translator/arm32/forms.h"
#include "translator/emit/code.h"

enum {
    ARM_WORD = 4,
    ARM_PC_AHEAD = 8, // pc reads as the instruction's address plus this
    ARM_BUNDLE_SIZE = 16,
};

enum { ARM_SANDBOX_RESERVED = 9, ARM_FP = 11, ARM_IP, ARM_SP, ARM_LR, ARM_PC };

// Flipping the lowest bit negates one.
typedef enum ArmCondition {
    ARM_EQ,
    ARM_NE,
    ARM_HS,
    ARM_LO,
    ARM_MI,
    ARM_PL,
    ARM_VS,
    ARM_VC,
    ARM_HI,
    ARM_LS,
    ARM_GE,
    ARM_LT,
    ARM_GT,
    ARM_LE,
    ARM_ALWAYS,
} ArmCondition;

typedef enum ArmShift { ARM_LSL, ARM_LSR, ARM_ASR, ARM_ROR } ArmShift;

// What the last operand is made of.
typedef enum ArmMode {
    ARM_IMMEDIATE,
    ARM_REGISTER,       // shifted by `amount`, which is 0 only with ARM_LSL
    ARM_REGISTER_SHIFT, // shifted by another register
    ARM_POST_INDEX,     // an address, which then grows by the immediate
    ARM_RELATIVE,       // half of a symbol's distance from pc, as it reads `amount` instructions later
} ArmMode;

// A floating-point register is given by the number of its first word: d1 is 2, and q1 is 4.
typedef struct ArmInstruction {
    uint16_t form;
    uint8_t condition, mode, shift, amount;
    uint8_t registers[ARM_OPERAND_LIMIT];
    Reference immediate; // for a branch within the function, the distance from the instruction
    // Of a call or a return: the core registers that it reads and destroys, and its IrSignature's handler.
    uint16_t arguments, clobbers;
    uint32_t handler;
} ArmInstruction;

// Whether the number is 8 bits rotated by an even amount.
bool arm_is_flexible(uint32_t number);
// The bits that the magnitude of this form's offset may have.
uint32_t arm_reach(ArmForm form);

// The field of a symbol is left zero.
uint32_t arm_encode(const ArmInstruction *instruction);
// For ObjectTarget.
bool arm_store_addend(RelocationType type, uint8_t *place, int32_t addend);

// For GNU as, with the marks of CodeLine for a symbol and a label.
const char *arm_print(Arena *arena, const ArmInstruction *instruction);

static inline uint32_t arm_magnitude(int32_t number) {
    return number < 0 ? -(uint32_t)number : (uint32_t)number;
}

static inline bool arm_reaches(ArmForm form, int32_t offset) {
    return !(arm_magnitude(offset) & ~arm_reach(form));
}

#endif
