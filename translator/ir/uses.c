// Use counts that leave out dead code, including phis that only feed each other.
#include "translator/ir/flow.h"

typedef struct UseCounter {
    const IrFunction *function;
    uint32_t *counts;
    Value *pending;
    uint32_t pending_count;
} UseCounter;

// An instruction with an effect is pending from the start, so it is never added again.
static void uses_add(UseCounter *counter, Value value) {
    if (counter->counts[value]++ == 0 && !ir_has_effect(ir_at(counter->function, value)))
        counter->pending[counter->pending_count++] = value;
}

uint32_t *flow_count_uses(Arena *arena, const IrFunction *function, const Predecessors *predecessors,
                          const BlockOrder *order) {
    size_t total = function->instructions.count;
    UseCounter counter = {function, ARENA_ARRAY(arena, uint32_t, total),
                          arena_allocate_uninitialized(arena, total * sizeof(Value)), 0};
    uint32_t *phi_blocks = arena_allocate_uninitialized(arena, total * sizeof(uint32_t));
    for (uint32_t position = 0; position < order->count; position++) {
        const IrBlock *block = &function->blocks.items[order->blocks[position]];
        for (Value value = block->first; value < block->end; value++) {
            phi_blocks[value] = order->blocks[position];
            if (ir_has_effect(ir_at(function, value)))
                counter.pending[counter.pending_count++] = value;
        }
    }
    while (counter.pending_count) {
        Value value = counter.pending[--counter.pending_count];
        IrInstruction *instruction = ir_at(function, value);
        const Value *operands = ir_operands(instruction);
        for (uint32_t i = ir_operand_count(instruction); i--;)
            uses_add(&counter, operands[i]);
        if (instruction->opcode != IR_PHI)
            continue;
        uint32_t block = phi_blocks[value], index = value - function->blocks.items[block].first;
        for (uint32_t i = predecessors->starts[block]; i < predecessors->starts[block + 1]; i++)
            uses_add(&counter, function->edges.items[predecessors->edges[i]].arguments[index]);
    }
    return counter.counts;
}
