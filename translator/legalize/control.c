// Phis, edges and branches. Every source edge gets a legal one, so no reachable block becomes unreachable.
#include "translator/legalize/legalizer.h"

// The exception and its selector reach a landing pad as two more phis.
enum { LANDING_PAD_PHIS = 2 };
enum { SPLIT_DEPTH_LIMIT = 6 };

void lower_phis(Legalizer *legalizer) {
    Builder *builder = &legalizer->builder;
    const IrBlock *block = &legalizer->source->blocks.items[legalizer->block];
    for (Value value = block->first; value < block->first + block->phi_count; value++) {
        Lowered phi = legalizer->values[value] =
            lowered_new(legalizer, ir_at(legalizer->source, value)->type);
        const Type *types = lowered_part_types(legalizer, phi.type);
        for (unsigned i = 0; i < phi.count; i++)
            phi.parts[i] = build_phi(builder, lowered_register_type(types[i]), types[i] == TYPE_I1);
    }
    for (unsigned i = 0; i < LANDING_PAD_PHIS && lower_landing_pad_of(legalizer, legalizer->block); i++)
        build_phi(builder, i ? TYPE_I32 : legalizer->module->pointer, false);
}

IrEdge lower_edge(Legalizer *legalizer, uint32_t index, const ValuePair *exception) {
    const IrFunction *source = legalizer->source;
    const IrEdge *edge = &source->edges.items[source->blocks.items[legalizer->block].first_edge + index];
    if (!exception != !lower_landing_pad_of(legalizer, edge->to))
        failure_invalid(legalizer->failure,
                        "a landing pad must be reached by unwinding, and nothing else may be");
    VECTOR(Value) arguments = {0};
    for (uint32_t i = 0; i < source->blocks.items[edge->to].phi_count; i++) {
        Lowered argument = lowered_canonical(legalizer, lower_value(legalizer, edge->arguments[i]));
        for (unsigned part = 0; part < argument.count; part++)
            VECTOR_PUSH(legalizer->arena, &arguments, argument.parts[part]);
    }
    if (exception) {
        VECTOR_PUSH(legalizer->arena, &arguments, exception->low);
        VECTOR_PUSH(legalizer->arena, &arguments, exception->high);
    }
    return (IrEdge){.to = edge->to, .arguments = arguments.items};
}

void lower_leave_if(Legalizer *legalizer, Value condition, IrEdge edge) {
    uint32_t next = build_new_block(&legalizer->builder);
    build_branch(&legalizer->builder, condition, edge, (IrEdge){.to = next});
    build_start_block(&legalizer->builder, next);
}

// No moves can go on the edge of an indirect jump. So a block's address is that of a new block, which has no
// phis and only this jump before it. Any later indirectbr to the same block must compare and branch instead.
static void lower_indirect_jump(Legalizer *legalizer, const IrInstruction *instruction) {
    Builder *builder = &legalizer->builder;
    const IrFunction *source = legalizer->source;
    const IrBlock *block = &source->blocks.items[legalizer->block];
    uint32_t *addresses = builder->function->address_blocks,
             first_new = (uint32_t)builder->function->blocks.count;
    Value address = lower_scalar(legalizer, instruction->a);
    VECTOR(IrEdge) entries = {0};
    VECTOR(uint32_t) claimed = {0};
    for (uint32_t i = 0; i < block->edge_count; i++) {
        uint32_t to = source->edges.items[block->first_edge + i].to;
        if (addresses[to] == INDEX_NONE || addresses[to] == to) {
            addresses[to] = build_new_block(builder);
            VECTOR_PUSH(legalizer->arena, &entries, (IrEdge){.to = addresses[to]});
            VECTOR_PUSH(legalizer->arena, &claimed, i);
        } else if (addresses[to] < first_new) {
            IrEdge edge = lower_edge(legalizer, i, NULL);
            IrInstruction label = {.opcode = IR_BLOCK_ADDRESS,
                                   .type = legalizer->module->pointer,
                                   .count = to,
                                   .index = source->global};
            lower_leave_if(legalizer,
                           build_compare(builder, IR_EQ, address, build_instruction(builder, label)), edge);
        }
    }
    build_terminator(builder, (IrInstruction){.opcode = IR_INDIRECT_JUMP, .a = address}, entries.items,
                     (uint32_t)entries.count);
    for (size_t i = 0; i < entries.count; i++) {
        build_start_block(builder, entries.items[i].to);
        build_jump(builder, lower_edge(legalizer, claimed.items[i], NULL));
    }
}

static bool control_is_compare(const IrInstruction *instruction) {
    return instruction->opcode == IR_ICMP || instruction->opcode == IR_FCMP ||
           instruction->opcode == IR_ICMP_PAIR;
}

// A comparison, or logic on truth values, of the current source block.
static bool control_is_test(const Legalizer *legalizer, Value value) {
    const IrFunction *function = legalizer->builder.function;
    const IrInstruction *test = ir_at(function, value);
    if (value < function->blocks.items[legalizer->block].first)
        return false;
    return control_is_compare(test) ||
           ((test->opcode == IR_AND || test->opcode == IR_OR) &&
            ir_at(function, test->a)->unsigned_bits == 1 && ir_at(function, test->b)->unsigned_bits == 1);
}

// `and` and `or` of comparisons become a branch for each, so that no flags have to be turned into a number.
// Selection folds a comparison only within its block, so each new block gets a copy.
static void control_branch(Legalizer *legalizer, Value condition, IrEdge if_true, IrEdge if_false,
                           unsigned depth) {
    Builder *builder = &legalizer->builder;
    IrInstruction test = *ir_at(builder->function, condition);
    bool is_test = control_is_test(legalizer, condition);
    if (is_test && control_is_compare(&test)) {
        if (condition < builder->function->blocks.items[builder->block].first)
            condition = build_instruction(builder, test);
    } else if (is_test && depth < SPLIT_DEPTH_LIMIT &&
               (control_is_test(legalizer, test.a) || control_is_test(legalizer, test.b))) {
        IrEdge next = {.to = build_new_block(builder)};
        control_branch(legalizer, test.a, test.opcode == IR_AND ? next : if_true,
                       test.opcode == IR_AND ? if_false : next, depth + 1);
        build_start_block(builder, next.to);
        control_branch(legalizer, test.b, if_true, if_false, depth + 1);
        return;
    }
    build_branch(builder, condition, if_true, if_false);
}

static void control_assembly_jump(Legalizer *legalizer) {
    Value chosen = legalizer->chosen_edge;
    if (!chosen)
        failure_invalid(legalizer->failure, "a callbr of something other than inline assembly");
    legalizer->chosen_edge = VALUE_NONE;
    for (uint32_t i = 1; i < legalizer->source->blocks.items[legalizer->block].edge_count; i++) {
        IrEdge edge = lower_edge(legalizer, i, NULL);
        lower_leave_if(legalizer, build_compare_immediate(&legalizer->builder, IR_EQ, chosen, i), edge);
    }
    build_jump(&legalizer->builder, lower_edge(legalizer, 0, NULL));
}

void lower_branch(Legalizer *legalizer, const IrInstruction *instruction) {
    Builder *builder = &legalizer->builder;
    switch (instruction->opcode) {
    // The call of an invoke has already dealt with unwinding.
    case IR_INVOKE:
    case IR_JUMP: build_jump(builder, lower_edge(legalizer, 0, NULL)); break;
    case IR_BRANCH: {
        IrEdge if_true = lower_edge(legalizer, 0, NULL), if_false = lower_edge(legalizer, 1, NULL);
        control_branch(legalizer, lower_scalar(legalizer, instruction->a), if_true, if_false, 0);
        break;
    }
    case IR_ASSEMBLY_JUMP: control_assembly_jump(legalizer); break;
    case IR_INDIRECT_JUMP: lower_indirect_jump(legalizer, instruction); break;
    default: build_terminator(builder, (IrInstruction){.opcode = IR_UNREACHABLE}, NULL, 0); break;
    }
}
