// Value numbering. Each hash has a pair of entries. A third pushes out the older, which costs only a repeated
// instruction.
#include "translator/optimize/optimizer.h"

#include <string.h>

// Comparisons are left out, since selection makes them again for each user anyway.
bool repeat_is_possible(const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_ADD ... IR_FDIV:
    case IR_FPTOSI ... IR_FPEXT:
    case IR_SIGN_EXTEND ... IR_AND_NOT:
    case IR_TO_VECTOR ... IR_SHUFFLE: return true;
    default: return false;
    }
}

static bool repeat_has_bytes(const IrInstruction *instruction) {
    return instruction->opcode == IR_SHUFFLE ||
           (instruction->opcode == IR_CONSTANT && ir_is_wide(instruction->type));
}

static Repeat *repeat_pair(const Optimizer *optimizer, const IrInstruction *instruction) {
    const uint64_t spread = 0x9e3779b97f4a7c15;
    uint64_t rest = repeat_has_bytes(instruction)
                        ? bits_load(instruction->bytes, 8) + 3 * bits_load(instruction->bytes + 8, 8)
                        : instruction->bits;
    uint64_t hash = (instruction->a + ((uint64_t)instruction->b << 24) +
                     ((uint64_t)instruction->opcode << 48) + ((uint64_t)instruction->type << 52)) *
                    spread;
    hash = (hash ^ rest ^ rest >> 32) * spread;
    return &optimizer->repeats[hash >> 48 & optimizer->repeat_mask & ~1U];
}

static bool repeat_matches(const Optimizer *optimizer, Repeat entry, const IrInstruction *instruction,
                           uint32_t scope) {
    const IrInstruction *known = ir_at(optimizer->function, entry.value);
    if (entry.scope != scope || known->opcode != instruction->opcode || known->type != instruction->type ||
        known->size != instruction->size || known->a != instruction->a || known->b != instruction->b)
        return false;
    return repeat_has_bytes(known) ? memcmp(known->bytes, instruction->bytes, IR_VECTOR_BYTES) == 0
                                   : known->bits == instruction->bits;
}

static Value repeat_search(const Optimizer *optimizer, const Repeat *pair, const IrInstruction *instruction,
                           uint32_t scope) {
    for (unsigned i = 0; i < 2; i++)
        if (repeat_matches(optimizer, pair[i], instruction, scope))
            return pair[i].value;
    return VALUE_NONE;
}

Value repeat_find(const Optimizer *optimizer, const IrInstruction *instruction, uint32_t scope) {
    return repeat_search(optimizer, repeat_pair(optimizer, instruction), instruction, scope);
}

Value repeat_share(Optimizer *optimizer, Value value, uint32_t scope) {
    const IrInstruction *instruction = ir_at(optimizer->function, value);
    Repeat *pair = repeat_pair(optimizer, instruction);
    Value known = repeat_search(optimizer, pair, instruction, scope);
    if (known)
        return known;
    pair[1] = pair[0];
    pair[0] = (Repeat){value, scope};
    return value;
}
