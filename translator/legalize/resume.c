// Functions with a call that returns twice, such as setjmp.
//
// The second return finds every value as its latest definition left it. Later passes would gladly make
// `p + 1` again from `p`, but by then a loop may have gone on to another `p`. So a value that might be needed
// after such a call is pinned: it goes through volatile memory, which no pass looks through.
#include "translator/ir/flow.h"
#include "translator/legalize/legalizer.h"

// The blocks from which control can come to such a call.
static const bool *resume_find_earlier_blocks(const Legalizer *legalizer) {
    const IrFunction *source = legalizer->source;
    Predecessors predecessors = flow_predecessors(legalizer->arena, source);
    bool *is_earlier = ARENA_ARRAY(legalizer->arena, bool, source->blocks.count);
    VECTOR(uint32_t) pending = {0};
    VECTOR_EACH (block, &legalizer->resuming_blocks)
        VECTOR_PUSH(legalizer->arena, &pending, *block);
    while (pending.count) {
        uint32_t block = pending.items[--pending.count];
        if (is_earlier[block])
            continue;
        is_earlier[block] = true;
        for (uint32_t i = predecessors.starts[block]; i < predecessors.starts[block + 1]; i++)
            VECTOR_PUSH(legalizer->arena, &pending, source->edges.items[predecessors.edges[i]].from);
    }
    return is_earlier;
}

static void resume_mark_foreign(bool *marks, const IrBlock *block, const Value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!value_is_constant(values[i]) && (values[i] < block->first || values[i] >= block->end))
            marks[values[i]] = true;
}

static void resume_mark_foreign_uses(const IrFunction *source, const IrBlock *block, bool *marks) {
    for (Value value = block->first + block->phi_count; value < block->end; value++)
        resume_mark_foreign(marks, block, ir_operands(ir_at(source, value)),
                            ir_operand_count(ir_at(source, value)));
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const IrEdge *edge = &source->edges.items[block->first_edge + i];
        resume_mark_foreign(marks, block, edge->arguments, source->blocks.items[edge->to].phi_count);
    }
}

const bool *resume_choose_pins(const Legalizer *legalizer) {
    const IrFunction *source = legalizer->source;
    const bool *is_earlier = resume_find_earlier_blocks(legalizer);
    bool *pins = ARENA_ARRAY(legalizer->arena, bool, source->instructions.count);
    VECTOR_EACH (block, &source->blocks)
        resume_mark_foreign_uses(source, block, pins);
    bool *resumes = ARENA_ARRAY(legalizer->arena, bool, source->blocks.count);
    VECTOR_EACH (block, &legalizer->resuming_blocks)
        resumes[*block] = true;
    for (uint32_t number = 0; number < source->blocks.count; number++) {
        const IrBlock *block = &source->blocks.items[number];
        for (Value value = block->first; value < block->end; value++)
            pins[value] = (pins[value] || resumes[number]) && is_earlier[number] &&
                          ir_at(source, value)->opcode != IR_ALLOCA;
    }
    return pins;
}

void resume_pin(Legalizer *legalizer, Value number) {
    Lowered *value = &legalizer->values[number];
    if (!legalizer->pins[number] || !value->count)
        return;
    uint64_t size = type_size(legalizer->types, legalizer->failure, value->type);
    if (size > legalizer->pin_place_size || !legalizer->pin_place) {
        legalizer->pin_place_size = MAXIMUM(2 * size, IR_VECTOR_BYTES);
        legalizer->pin_place =
            lower_new_local(legalizer, legalizer->pin_place_size, legalizer->shared->target->stack_alignment);
    }
    lower_flagged_store(legalizer, legalizer->pin_place, *value, IR_VOLATILE);
    *value = lower_load(legalizer, value->type, legalizer->pin_place, IR_VOLATILE);
}

const IrInstruction *resume_definition_of(const Legalizer *legalizer, Value value) {
    if (value_is_constant(value) || (legalizer->pins && legalizer->pins[value]))
        return NULL;
    return ir_at(legalizer->source, value);
}
