// Fewer branches: those that lead to a jump or a return take its place, and short runs that a branch skips or
// selects become conditional instructions.
#include "translator/arm32/list.h"

enum {
    HOP_LIMIT = 4,
    SKIPPED_LIMIT = 4,
    FETCHED_LIMIT = 3, // a run that was out of line costs time on the usual path
    ROUNDS = 2,        // the second takes the other side of an if and else
};

typedef struct Simplifier {
    ArmEmitter *emitter;
    ArmRewrite rewrite;
    const ArmIncoming *incoming;
} Simplifier;

// A masked return is longer than a branch.
static void branch_shorten(ArmEmitter *emitter, ArmInstruction *branch) {
    const ArmInstruction *next = &emitter->instructions.items[arm_target(emitter, branch)];
    for (unsigned hop = 0; hop < HOP_LIMIT && arm_is_jump(next); hop++) {
        branch->immediate = next->immediate;
        next = &emitter->instructions.items[arm_target(emitter, branch)];
    }
    if (branch->form == ARM_B && arm_returns(next) && arm_ends_run(next) &&
        !emitter->function->module->options.is_sandboxed) {
        uint8_t condition = branch->condition;
        *branch = *next;
        branch->condition = condition;
    }
}

static bool branch_takes_condition(const ArmInstruction *instruction) {
    return instruction->form > ARM_LAST_PSEUDO && !(arm_forms[instruction->form].bits >> 28) &&
           !arm_is_call(instruction);
}

// Whether the run does nothing when the condition fails, and as before when it holds, once every instruction
// has it. After the flags change, that is so only for those that had it already.
static bool branch_can_guard(const Simplifier *simplifier, uint32_t first, uint32_t end, unsigned condition) {
    bool has_set_flags = false;
    for (uint32_t i = first; i < end; i++) {
        const ArmInstruction *instruction = &simplifier->rewrite.old[i];
        if (!branch_takes_condition(instruction) || (i > first && simplifier->incoming[i].count) ||
            (instruction->condition != condition && (instruction->condition != ARM_ALWAYS || has_set_flags)))
            return false;
        has_set_flags |= arm_sets_flags(instruction);
    }
    return true;
}

// Moves the run to the end of the new list.
static void branch_guard(Simplifier *simplifier, uint32_t first, uint32_t end, unsigned condition) {
    for (ArmInstruction *instruction = simplifier->rewrite.old + first;
         instruction < simplifier->rewrite.old + end; instruction++) {
        instruction->condition = (uint8_t)condition;
        arm_keep(simplifier->emitter, instruction);
        arm_delete(instruction);
    }
}

// The skipped run ends at the target, or at another branch there on the same condition.
static bool branch_absorb_skipped(Simplifier *simplifier, uint32_t position, uint32_t target) {
    const ArmInstruction *old = simplifier->rewrite.old;
    unsigned condition = old[position].condition;
    uint32_t first = position + 1, limit = MINIMUM(first + SKIPPED_LIMIT, simplifier->rewrite.count - 1);
    for (uint32_t end = first; end <= limit; end++) {
        if (end != target && simplifier->incoming[end].count)
            return false;
        if (end != target && !(arm_is_branch(&old[end]) && old[end].condition == condition &&
                               arm_target(simplifier->emitter, &old[end]) == target))
            continue;
        if (!branch_can_guard(simplifier, first, end, condition ^ 1))
            return false;
        branch_guard(simplifier, first, end, condition ^ 1);
        return true;
    }
    return false;
}

// A later run that only this branch reaches, and that ends in a jump or a return.
static bool branch_absorb_target(Simplifier *simplifier, uint32_t position, uint32_t target) {
    const ArmInstruction *old = simplifier->rewrite.old;
    if (target <= position || simplifier->incoming[target].count > 1 || !arm_ends_run(&old[target - 1]))
        return false;
    uint32_t end = target + 1;
    while (!arm_ends_run(&old[end - 1]) && end < MINIMUM(target + FETCHED_LIMIT, simplifier->rewrite.count))
        end++;
    if (!arm_ends_run(&old[end - 1]) || !branch_can_guard(simplifier, target, end, old[position].condition))
        return false;
    branch_guard(simplifier, target, end, old[position].condition);
    return true;
}

// True if the branch is no longer needed.
static bool branch_absorb(Simplifier *simplifier, uint32_t position) {
    const ArmInstruction *branch = &simplifier->rewrite.old[position];
    uint32_t target = arm_target(simplifier->emitter, branch);
    if (branch->condition == ARM_ALWAYS)
        return target == position + 1;
    return branch_absorb_skipped(simplifier, position, target) ||
           branch_absorb_target(simplifier, position, target);
}

static void branch_run_round(ArmEmitter *emitter) {
    VECTOR_EACH (instruction, &emitter->instructions)
        if (instruction->immediate.kind == REFERENCE_LABEL)
            branch_shorten(emitter, instruction);
    Simplifier simplifier = {emitter, .incoming = arm_find_incoming(emitter)};
    simplifier.rewrite = arm_begin_rewrite(emitter);
    bool is_reached = true;
    for (uint32_t i = 0; i < simplifier.rewrite.count; i++) {
        const ArmInstruction *instruction = &simplifier.rewrite.old[i];
        arm_land(emitter, &simplifier.rewrite, i);
        is_reached |= simplifier.incoming[i].count && instruction->form != ARM_NOTHING;
        if (!is_reached || (arm_is_branch(instruction) && branch_absorb(&simplifier, i)))
            continue;
        arm_keep(emitter, instruction);
        is_reached = !arm_ends_run(instruction);
    }
    arm_end_rewrite(emitter, &simplifier.rewrite);
}

void arm_simplify_branches(ArmEmitter *emitter) {
    for (unsigned round = 0; round < ROUNDS && emitter->function->block_count > 1; round++)
        branch_run_round(emitter);
}
