// Use counts that leave out dead code, including phis that only feed each other.
#include "translator/ir/flow.h"

typedef struct UseCounter {
    const IrFunction *function;
    const Predecessors *predecessors;
    uint32_t *counts;
    bool *was_skipped;
    uint32_t *phi_blocks; // only for phis
    Arena *arena;
    VECTOR(Value) pending;
} UseCounter;

static inline void uses_add(UseCounter *counter, Value value) {
    counter->counts[value]++;
    if (counter->was_skipped[value]) {
        counter->was_skipped[value] = false;
        VECTOR_PUSH(counter->arena, &counter->pending, value);
    }
}

static inline void uses_add_operands(UseCounter *counter, Value value) {
    const IrFunction *function = counter->function;
    IrInstruction *instruction = ir_at(function, value);
    const Value *operands = ir_operands(instruction);
    for (uint32_t i = ir_operand_count(instruction); i--;)
        uses_add(counter, operands[i]);
    if (instruction->opcode != IR_PHI)
        return;
    const Predecessors *predecessors = counter->predecessors;
    uint32_t block = counter->phi_blocks[value], index = value - function->blocks.items[block].first;
    for (uint32_t i = predecessors->starts[block]; i < predecessors->starts[block + 1]; i++)
        uses_add(counter, function->edges.items[predecessors->edges[i]].arguments[index]);
}

// Going backwards meets the users of a value first, unless they are phis that a loop leads back to.
uint32_t *flow_count_uses(Arena *arena, const IrFunction *function, const Predecessors *predecessors,
                          const BlockOrder *order) {
    size_t total = function->instructions.count;
    UseCounter counter = {.function = function,
                          .predecessors = predecessors,
                          .counts = ARENA_ARRAY(arena, uint32_t, total),
                          .was_skipped = ARENA_ARRAY(arena, bool, total),
                          .phi_blocks = arena_allocate_uninitialized(arena, total * sizeof(uint32_t)),
                          .arena = arena};
    for (uint32_t position = order->count; position--;) {
        const IrBlock *block = &function->blocks.items[order->blocks[position]];
        for (uint32_t i = 0; i < block->phi_count; i++)
            counter.phi_blocks[block->first + i] = order->blocks[position];
        for (Value value = block->end; value-- > block->first;) {
            if (counter.counts[value] || ir_has_effect(ir_at(function, value)))
                uses_add_operands(&counter, value);
            else
                counter.was_skipped[value] = true;
        }
    }
    while (counter.pending.count)
        uses_add_operands(&counter, counter.pending.items[--counter.pending.count]);
    return counter.counts;
}
