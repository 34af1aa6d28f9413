// Value numbering. The table forgets an entry on a collision, which costs only a repeated instruction.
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

static Repeat *repeat_entry(const Optimizer *optimizer, const IrInstruction *instruction) {
    const uint64_t spread = 0x9e3779b97f4a7c15;
    uint64_t rest = repeat_has_bytes(instruction)
                        ? bits_load(instruction->bytes, 8) + 3 * bits_load(instruction->bytes + 8, 8)
                        : instruction->bits;
    uint64_t hash = (instruction->a + ((uint64_t)instruction->b << 24) +
                     ((uint64_t)instruction->opcode << 48) + ((uint64_t)instruction->type << 52)) *
                    spread;
    hash = (hash ^ rest ^ rest >> 32) * spread;
    return &optimizer->repeats[hash >> 48 & optimizer->repeat_mask];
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

Value repeat_find(const Optimizer *optimizer, const IrInstruction *instruction, uint32_t scope) {
    const Repeat *entry = repeat_entry(optimizer, instruction);
    return repeat_matches(optimizer, *entry, instruction, scope) ? entry->value : VALUE_NONE;
}

Value repeat_share(Optimizer *optimizer, Value value, uint32_t scope) {
    const IrInstruction *instruction = ir_at(optimizer->function, value);
    Repeat *entry = repeat_entry(optimizer, instruction);
    if (!repeat_matches(optimizer, *entry, instruction, scope))
        *entry = (Repeat){value, scope};
    return entry->value;
}
