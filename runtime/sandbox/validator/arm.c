// The sandbox is the lowest GiB, so clearing an address's top two bits confines it, and the guards absorb any
// immediate offset. Between sequences sp needs no mask: write-back moves it at most a page past a place that
// was accessible.
#include "runtime/sandbox/validator/arm.h"

#include "runtime/sandbox/abi.h"
#include "runtime/sandbox/validator/arm_decode.h"

#include <inttypes.h>
#include <string.h>

#define ARM_DATA_MASK (~(uint32_t)(SANDBOX_SMALL_BYTES - 1))
#define ARM_BRANCH_MASK (ARM_DATA_MASK | (ARM_BUNDLE_BYTES - 1))
// A breakpoint, so that the rest of its bundle never runs.
#define ARM_LITERALS_MARK 0xe125be70

enum { ARM_WORD_BYTES = 4 };

// Whether `mask` clears `bits` in `target` whenever `guarded` runs.
static bool arm_masks(const ArmDecoded *mask, const ArmDecoded *guarded, unsigned target, uint32_t bits) {
    return mask->operation == ARM_CLEAR_BITS && mask->written == 1U << target &&
           (mask->immediate & bits) == bits &&
           (mask->condition == ARM_UNCONDITIONAL ||
            (mask->condition == guarded->condition && !guarded->result_sets_flags));
}

static bool arm_check_memory(Code *code, uint32_t offset, const ArmDecoded *previous,
                             const ArmDecoded *access) {
    if (access->adds_register)
        return code_refuse(code, RULE_MEMORY, offset, "an address may not add two registers");
    if (access->base == ARM_COUNTER && access->operation == ARM_STORE)
        return code_refuse(code, RULE_MEMORY, offset, "a store may not be based on pc");
    if (access->base == ARM_STACK || access->base == ARM_COUNTER)
        return true;
    code_forbid_target(code, offset);
    return arm_masks(previous, access, access->base, ARM_DATA_MASK) ||
           code_refuse(
               code, RULE_MEMORY, offset,
               "'bic #0xc0000000' on the base must come just before, in its bundle and under its condition");
}

static bool arm_check_control(Code *code, uint32_t offset, const ArmDecoded *previous,
                              const ArmDecoded *branch) {
    ArmOperation operation = branch->operation;
    if (operation == ARM_DIRECT_JUMP || operation == ARM_DIRECT_CALL) {
        code_note_branch(code, offset, (int64_t)offset + (int32_t)branch->immediate);
    } else if (arm_masks(previous, branch, branch->base, ARM_BRANCH_MASK)) {
        code_forbid_target(code, offset);
    } else {
        return code_refuse(code, RULE_INDIRECT_BRANCH, offset,
                           "'bic #0xc000000f' must come just before, in its bundle and under its condition");
    }
    bool is_call = operation == ARM_DIRECT_CALL || operation == ARM_INDIRECT_CALL;
    return !is_call || (offset + ARM_WORD_BYTES) % ARM_BUNDLE_BYTES == 0 ||
           code_refuse(code, RULE_CALL_POSITION, offset, "a call must end its bundle");
}

static bool arm_check_instruction(Code *code, uint32_t offset, const ArmDecoded *previous,
                                  const ArmDecoded *instruction) {
    if (instruction->named & 1 << ARM_R9)
        return code_refuse(code, RULE_RESERVED_REGISTER, offset, "r9 may not be used");
    if (instruction->written & 1 << ARM_COUNTER)
        return code_refuse(code, RULE_INDIRECT_BRANCH, offset, "only b, bl, bx and blx may write pc");
    switch (instruction->operation) {
    case ARM_OTHER:
    case ARM_CLEAR_BITS: return true;
    case ARM_LOAD:
    case ARM_STORE: return arm_check_memory(code, offset, previous, instruction);
    default: return arm_check_control(code, offset, previous, instruction);
    }
}

static bool arm_frees_stack(const ArmDecoded *instruction) {
    return instruction->written & 1 << ARM_STACK &&
           !arm_masks(instruction, instruction, ARM_STACK, ARM_DATA_MASK);
}

static bool arm_refuse_stack(Code *code, uint32_t offset) {
    return code_refuse(
        code, RULE_STACK, offset,
        "after a write to sp, the next instruction of the bundle must be 'bic sp, sp, #0xc0000000'");
}

static bool arm_check_bundle(Code *code, const ArmDecoder *decoder, uint32_t start) {
    uint32_t end = MINIMUM(start + ARM_BUNDLE_BYTES, code->size), word;
    ArmDecoded previous = {0}, instruction;
    for (uint32_t offset = start; offset < end; offset += ARM_WORD_BYTES, previous = instruction) {
        memcpy(&word, code->bytes + offset, sizeof word);
        if (offset == start && word == ARM_LITERALS_MARK)
            return true;
        if (!arm_decode(decoder, word, &instruction))
            return refusal_set(code->refusal, RULE_INSTRUCTION, SANDBOX_TEXT + offset,
                               "the instruction %08" PRIx32 " is not on the allow-list", word);
        if (!arm_frees_stack(&previous))
            code_allow_target(code, offset);
        else if (!arm_masks(&instruction, &previous, ARM_STACK, ARM_DATA_MASK))
            return arm_refuse_stack(code, offset - ARM_WORD_BYTES);
        if (!arm_check_instruction(code, offset, &previous, &instruction))
            return false;
    }
    return !arm_frees_stack(&previous) || arm_refuse_stack(code, end - ARM_WORD_BYTES);
}

bool arm_check(Code *code) {
    // Even after literals: the halts that follow the code are halts only when they are aligned.
    if (code->size % ARM_WORD_BYTES)
        return code_refuse(code, RULE_BUNDLE, code->size & -ARM_WORD_BYTES, "the code ends inside a word");
    const ArmDecoder *decoder = arm_decoder_new(code->arena);
    for (uint32_t start = 0; start < code->size; start += ARM_BUNDLE_BYTES)
        if (!arm_check_bundle(code, decoder, start))
            return false;
    return true;
}
