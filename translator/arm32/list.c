#include "translator/arm32/list.h"

#include <string.h>

// Each round carries liveness over one more backward branch.
enum { LIVE_ROUND_LIMIT = 24 };

// The results are the first operands.
static unsigned list_result_count(ArmForm form) {
    switch (form) {
    case ARM_TST ... ARM_CMN:
    case ARM_STR:
    case ARM_STRB:
    case ARM_STRH:
    case ARM_BX:
    case ARM_BLX:
    case ARM_JUMP_TABLE:
    case ARM_TAIL_CALL: return 0;
    case ARM_UMULL:
    case ARM_SMULL:
    case ARM_VMOV_FROM_PAIR: return 2;
    default: return 1;
    }
}

// How many core registers an operand takes.
static unsigned list_register_count(const ArmInstruction *instruction, ArmOperandKind kind) {
    if (kind == ARM_FLEXIBLE)
        return instruction->mode == ARM_REGISTER_SHIFT ? 2 : instruction->mode == ARM_REGISTER;
    if (kind == ARM_ADDRESS || kind == ARM_HALF_ADDRESS)
        return instruction->mode == ARM_REGISTER ? 2 : 1;
    return arm_operand_kinds[kind].bank == ARM_BANK_CORE;
}

ArmEffects arm_effects(const ArmInstruction *instruction) {
    const uint8_t *kinds = arm_forms[instruction->form].operands;
    unsigned results = list_result_count(instruction->form);
    ArmEffects effects = {.writes = instruction->clobbers, .fixed = instruction->arguments};
    for (unsigned i = 0; i < ARM_OPERAND_LIMIT && kinds[i]; i++) {
        for (unsigned n = i; n < i + list_register_count(instruction, kinds[i]); n++) {
            *(n < results ? &effects.writes : &effects.reads) |= REGISTER_BIT(instruction->registers[n]);
            effects.read_positions |= (uint8_t)((n >= results) << n);
        }
    }
    if (instruction->mode == ARM_POST_INDEX) {
        effects.writes |= REGISTER_BIT(instruction->registers[1]);
        effects.fixed |= REGISTER_BIT(instruction->registers[1]);
    }
    if (instruction->condition != ARM_ALWAYS || instruction->form == ARM_MOVT)
        effects.fixed |= effects.writes;
    effects.reads |= effects.fixed;
    return effects;
}

bool arm_is_same(const ArmInstruction *a, const ArmInstruction *b) {
    return a->form == b->form && a->condition == b->condition && a->mode == b->mode && a->shift == b->shift &&
           a->amount == b->amount && memcmp(a->registers, b->registers, sizeof a->registers) == 0 &&
           memcmp(&a->immediate, &b->immediate, sizeof a->immediate) == 0 && a->arguments == b->arguments &&
           a->clobbers == b->clobbers && a->handler == b->handler;
}

bool arm_sets_flags(const ArmInstruction *instruction) {
    enum { BIT_SETS_FLAGS = 1 << 20 };
    if (instruction->form >= ARM_AND && instruction->form <= ARM_MVN)
        return arm_forms[instruction->form].bits & BIT_SETS_FLAGS;
    return instruction->form == ARM_VMRS || arm_is_call(instruction);
}

bool arm_returns(const ArmInstruction *instruction) {
    return instruction->form == ARM_LEAVE ||
           (instruction->form == ARM_BX && instruction->registers[0] == ARM_LR) ||
           (instruction->form == ARM_POP && ((uint32_t)instruction->immediate.offset & REGISTER_BIT(ARM_PC)));
}

bool arm_ends_run(const ArmInstruction *instruction) {
    ArmForm form = instruction->form;
    return instruction->condition == ARM_ALWAYS && (form == ARM_B || form == ARM_BX || form == ARM_END ||
                                                    form == ARM_TAIL_CALL || arm_returns(instruction));
}

uint32_t arm_target(const ArmEmitter *emitter, const ArmInstruction *instruction) {
    const MachineFunction *function = emitter->function;
    if (instruction->immediate.kind == REFERENCE_LABEL)
        return emitter->labels.items[instruction->immediate.index];
    if (!instruction->handler)
        return INDEX_NONE;
    uint32_t block = function->ir->exceptions.handlers.items[instruction->handler - 1].block;
    return emitter->labels.items[function->flow.order.positions[block]];
}

ArmIncoming *arm_find_incoming(const ArmEmitter *emitter) {
    ArmIncoming *incoming =
        ARENA_ARRAY(emitter->function->arena, ArmIncoming, emitter->instructions.count + 1);
    for (uint32_t i = 0; i < emitter->instructions.count; i++) {
        uint32_t target = arm_target(emitter, &emitter->instructions.items[i]);
        if (target == INDEX_NONE)
            continue;
        if (!incoming[target].count++)
            incoming[target].first = i;
        incoming[target].last = i;
    }
    return incoming;
}

RegisterSet *arm_find_live(const ArmEmitter *emitter) {
    Arena *arena = emitter->function->arena;
    const ArmInstruction *items = emitter->instructions.items;
    uint32_t count = (uint32_t)emitter->instructions.count;
    RegisterSet *before = ARENA_ARRAY(arena, RegisterSet, count + 1),
                *after = ARENA_ARRAY(arena, RegisterSet, count),
                *writes = ARENA_ARRAY(arena, RegisterSet, count);
    for (uint32_t i = 0; i < count; i++) {
        ArmEffects effects = arm_effects(&items[i]);
        before[i] = effects.reads;
        writes[i] = effects.writes;
    }
    for (unsigned round = 0; round < LIVE_ROUND_LIMIT; round++) {
        bool has_changed = false;
        for (uint32_t i = count; i--;) {
            uint32_t target = arm_target(emitter, &items[i]);
            RegisterSet live =
                (arm_ends_run(&items[i]) ? 0 : before[i + 1]) | (target == INDEX_NONE ? 0 : before[target]);
            has_changed |= live != after[i];
            after[i] = live;
            before[i] |= live & ~writes[i];
        }
        if (!has_changed)
            return after;
    }
    return NULL;
}

// The two lists take turns.
ArmRewrite arm_begin_rewrite(ArmEmitter *emitter) {
    Arena *arena = emitter->function->arena;
    ArmList old = emitter->instructions;
    emitter->instructions = emitter->spare;
    emitter->instructions.count = 0;
    emitter->spare = old;
    VECTOR_RESERVE(arena, &emitter->instructions, old.count + old.count / 2);
    return (ArmRewrite){old.items, (uint32_t)old.count,
                        arena_allocate_uninitialized(arena, (old.count + 1) * sizeof(uint32_t))};
}

void arm_end_rewrite(ArmEmitter *emitter, ArmRewrite *rewrite) {
    arm_land(emitter, rewrite, rewrite->count);
    VECTOR_EACH (position, &emitter->labels)
        *position = rewrite->moved[*position];
}
