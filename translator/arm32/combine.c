// Two instructions that one can replace, where that shows only once registers are known.
#include "translator/arm32/list.h"

enum { DISTANCE_LIMIT = 10 };

typedef struct Combiner {
    ArmEmitter *emitter;
    ArmInstruction *items;
    const ArmIncoming *incoming;
} Combiner;

// Whether the instruction before `position` always runs just before it, and is near enough to `start`.
static bool combine_may_look_back(const Combiner *combiner, uint32_t position, uint32_t start) {
    if (!position || start - position >= DISTANCE_LIMIT || combiner->incoming[position].count)
        return false;
    return !arm_is_call(&combiner->items[position - 1]) && !arm_ends_run(&combiner->items[position - 1]);
}

// The flags may still hold the result.
static bool combine_repeated_comparison(const Combiner *combiner, uint32_t position) {
    ArmInstruction *compare = &combiner->items[position];
    RegisterSet operands = arm_effects(compare).reads;
    for (uint32_t i = position; combine_may_look_back(combiner, i, position); i--) {
        const ArmInstruction *earlier = &combiner->items[i - 1];
        if (arm_is_same(earlier, compare)) {
            arm_delete(compare);
            return true;
        }
        if (arm_sets_flags(earlier) || (arm_effects(earlier).writes & operands))
            break;
    }
    return false;
}

// As selected, the branch is the only reader of these flags.
static void combine_comparison_with_zero(const Combiner *combiner, uint32_t position) {
    ArmInstruction *compare = &combiner->items[position], *sum = compare - 1, *branch = compare + 1;
    if (combiner->incoming[position].count || compare->form != ARM_CMP || compare->mode != ARM_IMMEDIATE ||
        compare->immediate.offset || !arm_is_branch(branch) ||
        (sum->form != ARM_ADD && sum->form != ARM_SUB) || sum->registers[0] != compare->registers[0] ||
        sum->immediate.kind != REFERENCE_NUMBER || sum->condition != ARM_ALWAYS)
        return;
    if (branch->condition == ARM_LT || branch->condition == ARM_GE)
        branch->condition = branch->condition == ARM_LT ? ARM_MI : ARM_PL;
    else if (branch->condition != ARM_EQ && branch->condition != ARM_NE)
        return;
    sum->form = sum->form == ARM_ADD ? ARM_ADDS : ARM_SUBS;
    arm_delete(compare);
}

// Arithmetic that has nothing to do with the flags.
static bool combine_is_movable(const ArmInstruction *instruction) {
    ArmForm form = instruction->form;
    return form >= ARM_AND && form <= ARM_MVN && !(form >= ARM_ADC && form <= ARM_RSCS) &&
           !arm_sets_flags(instruction) && instruction->immediate.kind == REFERENCE_NUMBER;
}

// The instruction that made a value only for this copy writes the copy's register itself: where it stands, or
// in place of the copy and under its condition.
static void combine_copy(const Combiner *combiner, uint32_t position) {
    ArmInstruction *copy = &combiner->items[position];
    RegisterSet to = REGISTER_BIT(copy->registers[0]), from = REGISTER_BIT(copy->registers[1]), reads = 0,
                writes = 0;
    for (uint32_t i = position; combine_may_look_back(combiner, i, position) && !((reads | writes) & from);
         i--) {
        ArmInstruction *maker = &combiner->items[i - 1];
        ArmEffects effects = arm_effects(maker);
        if (arm_target(combiner->emitter, maker) != INDEX_NONE)
            return;
        if (effects.writes != from || effects.fixed) {
            reads |= effects.reads;
            writes |= effects.writes;
            continue;
        }
        if (copy->condition == ARM_ALWAYS && !((reads | writes) & to)) {
            maker->registers[0] = copy->registers[0];
            arm_delete(copy);
        } else if (combine_is_movable(maker) && !(effects.reads & writes)) {
            maker->registers[0] = copy->registers[0];
            maker->condition = copy->condition;
            *copy = *maker;
            arm_delete(maker);
        }
        return;
    }
}

static bool combine_is_copy(const MachineFunction *function, const ArmInstruction *instruction) {
    RegisterSet both = REGISTER_BIT(instruction->registers[0]) | REGISTER_BIT(instruction->registers[1]);
    return instruction->form == ARM_MOV && instruction->mode == ARM_REGISTER && !instruction->amount &&
           !(both & ~function->allocatable[CLASS_INTEGER]);
}

static bool combine_is_comparison(const ArmInstruction *instruction) {
    return instruction->form >= ARM_TST && instruction->form <= ARM_CMN &&
           instruction->condition == ARM_ALWAYS;
}

// Each step changes nothing after its position, so what is live there stays true.
void arm_combine_neighbors(ArmEmitter *emitter) {
    Combiner combiner = {emitter, emitter->instructions.items, arm_find_incoming(emitter)};
    const RegisterSet *live = arm_find_live(emitter);
    for (uint32_t i = 1; live && i < emitter->instructions.count; i++) {
        const ArmInstruction *instruction = &combiner.items[i];
        if (combine_is_comparison(instruction) && !combine_repeated_comparison(&combiner, i))
            combine_comparison_with_zero(&combiner, i);
        else if (combine_is_copy(emitter->function, instruction) &&
                 !(live[i] & REGISTER_BIT(instruction->registers[1])))
            combine_copy(&combiner, i);
    }
    ArmRewrite rewrite = arm_begin_rewrite(emitter);
    for (uint32_t i = 0; i < rewrite.count; i++) {
        arm_land(emitter, &rewrite, i);
        arm_keep(emitter, &rewrite.old[i]);
    }
    arm_end_rewrite(emitter, &rewrite);
}
