// Native Client's rules for ARM. Code comes in bundles of four instructions, and an indirect branch reaches
// only the start of one. Every address is cut down to the lowest gigabyte by a mask in the same bundle as its
// use. Selection has already avoided r9 and addresses made of two registers, and the epilogue loads no pc.
#include "translator/arm32/list.h"

#include <assert.h>
#include <elf.h>

#define DATA_MASK 0xc0000000U
#define CODE_MASK (DATA_MASK | (ARM_BUNDLE_SIZE - 1))

enum { BUNDLE_LENGTH = ARM_BUNDLE_SIZE / ARM_WORD };

// An instruction with its mask, if it needs one. No bundle's edge or label may come between the two.
typedef struct Sequence {
    ArmInstruction items[2];
    unsigned count;
} Sequence;

static ArmInstruction sandbox_mask(const ArmInstruction *guarded, uint8_t number, uint32_t bits) {
    return (ArmInstruction){ARM_BIC, guarded->condition, .registers = {number, number},
                            .immediate.offset = (int32_t)bits};
}

// The stack pointer is always inside, and no offset reaches across the guard pages.
static Sequence sandbox_guard(const ArmInstruction *instruction) {
    assert(!arm_has_address(instruction) || instruction->mode != ARM_REGISTER);
    if (instruction->form == ARM_BX || instruction->form == ARM_BLX)
        return (Sequence){{sandbox_mask(instruction, instruction->registers[0], CODE_MASK), *instruction}, 2};
    if (arm_has_address(instruction) && instruction->registers[1] != ARM_SP)
        return (Sequence){{sandbox_mask(instruction, instruction->registers[1], DATA_MASK), *instruction}, 2};
    if (arm_effects(instruction).writes & REGISTER_BIT(ARM_SP))
        return (Sequence){{*instruction, sandbox_mask(instruction, ARM_SP, DATA_MASK)}, 2};
    return (Sequence){{*instruction}, 1};
}

static void sandbox_pad_to(ArmEmitter *emitter, unsigned slot) {
    while (emitter->instructions.count % BUNDLE_LENGTH != slot)
        arm_append(emitter, ARM_NOP, 0, 0, 0);
}

// A call ends its bundle, so that the masked return address is the right one. Returns where the sequence
// starts.
static uint32_t sandbox_append(ArmEmitter *emitter, const ArmInstruction *instruction) {
    Sequence sequence = sandbox_guard(instruction);
    if (arm_is_call(instruction))
        sandbox_pad_to(emitter, BUNDLE_LENGTH - sequence.count);
    else if (emitter->instructions.count % BUNDLE_LENGTH + sequence.count > BUNDLE_LENGTH)
        sandbox_pad_to(emitter, 0);
    for (unsigned i = 0; i < sequence.count; i++)
        arm_keep(emitter, &sequence.items[i]);
    return (uint32_t)emitter->instructions.count - sequence.count;
}

// The table is in the function's data, where the cases that follow add their addresses.
static void sandbox_jump_through_table(ArmEmitter *emitter, unsigned index) {
    byte_list_align(emitter->function->arena, &emitter->code->data, ARM_WORD);
    arm_emit_constant(emitter, ARM_IP,
                      (Reference){.kind = REFERENCE_DATA, .offset = (int32_t)emitter->code->data.count});
    arm_append_registers(emitter, ARM_ADD, ARM_IP, ARM_IP, index)->amount = (uint8_t)bits_lowest(ARM_WORD);
    sandbox_append(emitter, &(ArmInstruction){ARM_LDR, ARM_ALWAYS, .registers = {ARM_IP, ARM_IP}});
    sandbox_append(emitter, &(ArmInstruction){ARM_BX, ARM_ALWAYS, .registers = {ARM_IP}});
}

static void sandbox_add_case(ArmEmitter *emitter, Reference label) {
    FunctionCode *code = emitter->code;
    VECTOR_PUSH(
        emitter->function->arena, &code->fixups,
        (Fixup){
            .offset = (uint32_t)code->data.count, .is_in_data = true, .target = label, .type = R_ARM_ABS32});
    byte_list_extend(emitter->function->arena, &code->data, ARM_WORD);
}

// By position.
static const bool *sandbox_find_indirect_targets(const ArmEmitter *emitter) {
    const MachineFunction *function = emitter->function;
    bool *is_target = ARENA_ARRAY(function->arena, bool, emitter->instructions.count + 1);
    VECTOR_EACH (instruction, &emitter->instructions)
        if (instruction->form == ARM_CASE)
            is_target[arm_target(emitter, instruction)] = true;
    for (const MachineBlock *block = function->blocks; block < function->blocks + function->block_count;
         block++)
        for (uint32_t i = 0; block->terminator->opcode == IR_INDIRECT_JUMP && i < block->edge_count; i++)
            is_target[emitter->labels
                          .items[layout_edge_label(function, &emitter->layout, block->first_edge + i)]] =
                true;
    return is_target;
}

void arm_confine(ArmEmitter *emitter) {
    const bool *is_target = sandbox_find_indirect_targets(emitter);
    ArmRewrite rewrite = arm_begin_rewrite(emitter);
    for (uint32_t i = 0; i < rewrite.count; i++) {
        const ArmInstruction *instruction = &rewrite.old[i];
        if (is_target[i])
            sandbox_pad_to(emitter, 0);
        arm_land(emitter, &rewrite, i);
        if (instruction->form == ARM_JUMP_TABLE) {
            sandbox_jump_through_table(emitter, instruction->registers[0]);
        } else if (instruction->form == ARM_CASE) {
            sandbox_add_case(emitter, instruction->immediate);
        } else if (instruction->form != ARM_END) {
            // A direct branch may skip the padding.
            uint32_t start = sandbox_append(emitter, instruction);
            rewrite.moved[i] = is_target[i] ? rewrite.moved[i] : start;
        }
    }
    arm_end_rewrite(emitter, &rewrite);
}
