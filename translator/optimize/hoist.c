// The front end hoists a getelementptr only as a whole, and this hoists its parts. Each value that leaves a
// loop needs a register throughout it, so only innermost loops give any up, and none that an addressing mode
// computes for free.
#include "translator/optimize/optimizer.h"

enum { DEPTH_LIMIT = 4 };

static bool hoist_contains(const Loop *loop, uint32_t position) {
    return position >= loop->first && position < loop->end;
}

// Whether every loop is entered at its header alone, which then dominates it.
bool hoist_is_reducible(const IrFunction *function, const Flow *flow) {
    VECTOR_EACH (edge, &function->edges) {
        uint32_t to = flow->order.positions[edge->to], loop = flow->loop_at[to];
        if (loop != INDEX_NONE && flow->loops[loop].first == to)
            loop = flow->loops[loop].parent;
        if (loop != INDEX_NONE && !hoist_contains(&flow->loops[loop], flow->order.positions[edge->from]))
            return false;
    }
    return true;
}

// The position of the only block that enters the loop, if that is an ordinary one of the enclosing loop.
static uint32_t hoist_find_preheader(const Optimizer *optimizer, const Loop *loop) {
    const IrFunction *function = optimizer->function;
    const Flow *flow = optimizer->flow;
    uint32_t header = flow->order.blocks[loop->first], found = INDEX_NONE;
    for (uint32_t i = flow->predecessors.starts[header]; i < flow->predecessors.starts[header + 1]; i++) {
        uint32_t from = function->edges.items[flow->predecessors.edges[i]].from,
                 position = flow->order.positions[from];
        IrOpcode terminator = ir_at(function, function->blocks.items[from].end - 1)->opcode;
        if (hoist_contains(loop, position))
            continue;
        if (found != INDEX_NONE || position > loop->first || flow->loop_at[position] != loop->parent ||
            (terminator != IR_JUMP && terminator != IR_BRANCH))
            return INDEX_NONE;
        found = position;
    }
    return found;
}

void hoist_enter_block(Optimizer *optimizer) {
    const Flow *flow = optimizer->flow;
    uint32_t number = flow->loop_at[optimizer->scope.position];
    if (number == INDEX_NONE || !flow->loops[number].is_innermost || !optimizer->is_reducible) {
        optimizer->preheader.number = 0;
    } else if (optimizer->loop != &flow->loops[number]) {
        optimizer->loop = &flow->loops[number];
        uint32_t position = hoist_find_preheader(optimizer, optimizer->loop);
        optimizer->preheader = (Scope){position, position == INDEX_NONE ? 0 : ++optimizer->scope_count};
    }
}

static bool hoist_is_outside(const Optimizer *optimizer, Value value) {
    return optimizer_is_constant(optimizer, value) ||
           !hoist_contains(optimizer->loop, optimizer_note(optimizer, value)->position);
}

static unsigned hoist_depth(const Optimizer *optimizer, Value value) {
    if (hoist_is_outside(optimizer, value))
        return 0;
    return optimizer_note(optimizer, value)->invariance ? optimizer_note(optimizer, value)->invariance
                                                        : DEPTH_LIMIT;
}

// The original stays for its other users, if it has any.
static Value hoist_copy(Optimizer *optimizer, IrInstruction instruction) {
    for (uint32_t i = 0; i < ir_operand_count(&instruction); i++)
        if (!hoist_is_outside(optimizer, instruction.operands[i]))
            instruction.operands[i] =
                hoist_copy(optimizer, *ir_at(optimizer->function, instruction.operands[i]));
    Value copy = optimizer_new(optimizer, instruction),
          shared = repeat_share(optimizer, copy, optimizer->preheader.number);
    if (shared == copy) {
        simplify_note_low_zeros(optimizer, copy);
        optimizer_append(optimizer, copy, optimizer->preheader.position);
    }
    return shared;
}

static bool hoist_is_worthwhile(const Optimizer *optimizer, const IrInstruction *instruction) {
    uint64_t bits = 0;
    switch (instruction->opcode) {
    case IR_ADD: return !optimizer_is_constant(optimizer, instruction->b);
    case IR_SHL:
        return ir_integer_constant(optimizer->function, instruction->b, &bits) && bits > LARGEST_SCALE;
    default: return instruction->opcode == IR_MUL || instruction->opcode == IR_SIGN_EXTEND;
    }
}

static bool hoist_is_fixed_term(const Optimizer *optimizer, Value value) {
    return hoist_depth(optimizer, value) < DEPTH_LIMIT && !optimizer_is_constant(optimizer, value);
}

typedef struct Terms {
    Value fixed, varying;
} Terms;

// For a sum in this block of a term that the loop changes and one that it does not.
static bool hoist_split_sum(const Optimizer *optimizer, Value value, Terms *terms) {
    const IrInstruction *sum = ir_at(optimizer->function, value);
    if (sum->opcode != IR_ADD || optimizer_note(optimizer, value)->position != optimizer->scope.position ||
        optimizer_note(optimizer, value)->feeds_phi)
        return false;
    for (unsigned i = 0; i < 2; i++) {
        *terms = (Terms){sum->operands[i], sum->operands[1 - i]};
        if (hoist_is_fixed_term(optimizer, terms->fixed) &&
            hoist_depth(optimizer, terms->varying) == DEPTH_LIMIT)
            return true;
    }
    return false;
}

static IrInstruction hoist_describe(const Optimizer *optimizer, IrOpcode opcode, Value a, Value b) {
    return (IrInstruction){
        .opcode = (uint8_t)opcode, .type = ir_at(optimizer->function, a)->type, .a = a, .b = b};
}

// An instruction that stays in the loop, and is not rewritten further.
static Value hoist_remain(Optimizer *optimizer, IrOpcode opcode, Value a, Value b) {
    Value value = optimizer_new(optimizer, hoist_describe(optimizer, opcode, a, b));
    Value shared = repeat_share(optimizer, value, optimizer->scope.number);
    if (shared == value)
        optimizer_append(optimizer, value, optimizer->scope.position);
    return shared;
}

// (fixed + varying) + outer becomes (fixed + outer) + varying.
static Value hoist_regroup(Optimizer *optimizer, Value inner, Value outer) {
    Terms terms;
    if (!hoist_is_fixed_term(optimizer, outer) || !hoist_split_sum(optimizer, inner, &terms))
        return VALUE_NONE;
    Value fixed = hoist_copy(optimizer, hoist_describe(optimizer, IR_ADD, terms.fixed, outer));
    return hoist_remain(optimizer, IR_ADD, fixed, terms.varying);
}

// The address of base[fixed + varying] becomes that of (base + fixed)[varying]. A symbol stays apart, since
// it takes no register, and other arrays can then share the rest.
static Value hoist_index(Optimizer *optimizer, Value scaled, Value base) {
    IrInstruction shift = *ir_at(optimizer->function, scaled);
    Terms terms;
    if (shift.opcode != IR_SHL || !optimizer_is_constant(optimizer, shift.b) ||
        hoist_depth(optimizer, base) == DEPTH_LIMIT ||
        ir_at(optimizer->function, base)->opcode == IR_CONSTANT ||
        !hoist_split_sum(optimizer, shift.a, &terms))
        return VALUE_NONE;
    bool is_symbol = optimizer_is_constant(optimizer, base);
    Value fixed = hoist_copy(optimizer, hoist_describe(optimizer, IR_SHL, terms.fixed, shift.b));
    if (!is_symbol)
        fixed = hoist_copy(optimizer, hoist_describe(optimizer, IR_ADD, base, fixed));
    Value sum =
        hoist_remain(optimizer, IR_ADD, fixed, hoist_remain(optimizer, IR_SHL, terms.varying, shift.b));
    return is_symbol ? hoist_remain(optimizer, IR_ADD, sum, base) : sum;
}

static Value hoist_part_of_sum(Optimizer *optimizer, IrInstruction sum) {
    Value better = VALUE_NONE;
    for (unsigned i = 0; i < 2 && !better; i++)
        better = (ir_at(optimizer->function, sum.operands[i])->opcode == IR_SHL
                      ? hoist_index
                      : hoist_regroup)(optimizer, sum.operands[i], sum.operands[1 - i]);
    return better;
}

// None of these operations can trap, so they may run even if the loop would have passed them by.
Value hoist_integer(Optimizer *optimizer, Value value) {
    IrInstruction instruction = *ir_at(optimizer->function, value);
    IrOpcode opcode = instruction.opcode;
    const float *frequencies = optimizer->flow->frequency_at;
    if (!optimizer->preheader.number ||
        frequencies[optimizer->scope.position] < 2 * frequencies[optimizer->preheader.position] ||
        (opcode != IR_ADD && opcode != IR_MUL && opcode != IR_SHL && opcode != IR_SIGN_EXTEND &&
         opcode != IR_ZERO_EXTEND))
        return VALUE_NONE;
    unsigned depth = 0;
    for (uint32_t i = 0; i < ir_operand_count(&instruction); i++)
        depth = MAXIMUM(depth, hoist_depth(optimizer, instruction.operands[i]));
    if (depth == DEPTH_LIMIT)
        return opcode == IR_ADD ? hoist_part_of_sum(optimizer, instruction) : VALUE_NONE;
    if (hoist_is_worthwhile(optimizer, &instruction))
        return hoist_copy(optimizer, instruction);
    optimizer_note(optimizer, value)->invariance = (uint8_t)(depth + 1);
    return VALUE_NONE;
}
