// Runs of code that end alike and go on to the same place, or leave the function alike, share their end.
#include "translator/arm32/list.h"

enum {
    CANDIDATE_LIMIT = 16,
    LEAST_BEFORE_EXIT = 2, // there the jump is new, whereas elsewhere one only gets another target
};

// A run's end is the position of its last instruction, or of the label that it falls into.
typedef struct Match {
    uint32_t end, length;
} Match;

typedef struct Merger {
    ArmEmitter *emitter;
    ArmIncoming *incoming;
    // Lists of the ends that stay, latest first, by target; exits have the list's length for theirs. 0 ends
    // one.
    uint32_t *latest, *earlier;
} Merger;

// Nothing may branch into the run that will go, but to its start.
static void merge_try(const Merger *merger, uint32_t end, uint32_t other, Match *best) {
    const ArmInstruction *items = merger->emitter->instructions.items;
    uint32_t length = 0;
    for (; length < MINIMUM(end, other) && !merger->incoming[end - length].count; length++) {
        const ArmInstruction *instruction = &items[end - length - 1];
        if (!arm_is_same(instruction, &items[other - length - 1]) || instruction->form == ARM_NOTHING ||
            arm_ends_run(instruction) || arm_target(merger->emitter, instruction) != INDEX_NONE)
            break;
    }
    if (length > best->length)
        *best = (Match){other, length};
}

static void merge_replace(Merger *merger, uint32_t end, Match match) {
    ArmEmitter *emitter = merger->emitter;
    ArmInstruction *first = &emitter->instructions.items[end - match.length];
    for (uint32_t i = 0; i <= match.length; i++)
        arm_delete(first + i);
    first->form = ARM_B;
    first->immediate = arm_new_label(emitter, match.end - match.length);
    merger->incoming[match.end - match.length].count++;
}

static void merge_run(Merger *merger, uint32_t end) {
    const ArmEmitter *emitter = merger->emitter;
    const ArmInstruction *items = emitter->instructions.items;
    bool jumps = arm_is_jump(&items[end]);
    uint32_t target = jumps ? arm_target(emitter, &items[end]) : (uint32_t)emitter->instructions.count;
    Match best = {0};
    if (jumps)
        merge_try(merger, end, target, &best);
    for (uint32_t other = merger->latest[target], n = 0; other && n < CANDIDATE_LIMIT;
         other = merger->earlier[other], n++)
        if (jumps || arm_is_same(&items[end], &items[other]))
            merge_try(merger, end, other, &best);
    if (best.length >= (jumps ? 1 : LEAST_BEFORE_EXIT)) {
        merge_replace(merger, end, best);
    } else {
        merger->earlier[end] = merger->latest[target];
        merger->latest[target] = end;
    }
}

void arm_merge_tails(ArmEmitter *emitter) {
    Arena *arena = emitter->function->arena;
    size_t count = emitter->instructions.count;
    Merger merger = {emitter, arm_find_incoming(emitter), ARENA_ARRAY(arena, uint32_t, count + 1),
                     ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t i = 1; i < count; i++)
        if (arm_ends_run(&emitter->instructions.items[i]))
            merge_run(&merger, i);
}
