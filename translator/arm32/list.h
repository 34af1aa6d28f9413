// What the passes over the emitter's list of instructions share: what an instruction does to registers and to
// control, and a way to write the list anew.
#ifndef TRANSLATOR_ARM32_LIST_H
#define TRANSLATOR_ARM32_LIST_H

#include "translator/arm32/emitter.h"

// On core registers.
typedef struct ArmEffects {
    RegisterSet reads, writes;
    RegisterSet fixed;      // those of `reads` that no other register could stand in for
    uint8_t read_positions; // in ArmInstruction.registers, as a set
} ArmEffects;

ArmEffects arm_effects(const ArmInstruction *instruction);
bool arm_is_same(const ArmInstruction *a, const ArmInstruction *b);
bool arm_sets_flags(const ArmInstruction *instruction);
bool arm_returns(const ArmInstruction *instruction);
// Whether control never passes to the next instruction.
bool arm_ends_run(const ArmInstruction *instruction);
// The position that it may branch or unwind to, or INDEX_NONE.
uint32_t arm_target(const ArmEmitter *emitter, const ArmInstruction *instruction);

// Inline assembly may do all that a call does.
static inline bool arm_is_call(const ArmInstruction *instruction) {
    return instruction->form == ARM_BL || instruction->form == ARM_BLX || instruction->form == ARM_STATEMENT;
}

// Within the function, with or without a condition.
static inline bool arm_is_branch(const ArmInstruction *instruction) {
    return instruction->form == ARM_B && instruction->immediate.kind == REFERENCE_LABEL;
}

static inline bool arm_is_jump(const ArmInstruction *instruction) {
    return arm_is_branch(instruction) && instruction->condition == ARM_ALWAYS;
}

// A load or a store, whose base register is then at position 1.
static inline bool arm_has_address(const ArmInstruction *instruction) {
    ArmOperandKind kind = arm_forms[instruction->form].operands[1];
    return kind >= ARM_ADDRESS && kind <= ARM_BARE_ADDRESS;
}

static inline void arm_delete(ArmInstruction *instruction) {
    *instruction = (ArmInstruction){.form = ARM_NOTHING, .condition = ARM_ALWAYS};
}

// The instructions that have one position as their target: how many, the first and the last.
typedef struct ArmIncoming {
    uint32_t count, first, last;
} ArmIncoming;

// By position, with one for the end. The function's arena owns them, like the next.
ArmIncoming *arm_find_incoming(const ArmEmitter *emitter);
// The core registers that are live after each instruction; NULL if the branches are too tangled to tell soon.
RegisterSet *arm_find_live(const ArmEmitter *emitter);

// A pass goes through `old` and appends to the emitter's list, which starts empty. Labels keep their old
// positions until the end.
typedef struct ArmRewrite {
    ArmInstruction *old;
    uint32_t count;
    uint32_t *moved; // the new position for each old one
} ArmRewrite;

ArmRewrite arm_begin_rewrite(ArmEmitter *emitter);
void arm_end_rewrite(ArmEmitter *emitter, ArmRewrite *rewrite);

// Branches to this old position will go to the next instruction that is appended.
static inline void arm_land(const ArmEmitter *emitter, ArmRewrite *rewrite, uint32_t position) {
    rewrite->moved[position] = (uint32_t)emitter->instructions.count;
}

// Drops an instruction that was deleted.
static inline void arm_keep(ArmEmitter *emitter, const ArmInstruction *instruction) {
    if (instruction->form != ARM_NOTHING)
        VECTOR_PUSH(emitter->function->arena, &emitter->instructions, *instruction);
}

// The passes, in their order. All but the last are for O2, and take no function that has an indirect jump.
// These come before the frame is laid out, while constants and the epilogue are still single instructions.
void arm_combine_neighbors(ArmEmitter *emitter); // combine.c
void arm_merge_tails(ArmEmitter *emitter);       // merge.c
void arm_share_constants(ArmEmitter *emitter);   // constants.c
// These come after.
void arm_simplify_branches(ArmEmitter *emitter); // branch.c
void arm_confine(ArmEmitter *emitter);           // sandbox.c

#endif
