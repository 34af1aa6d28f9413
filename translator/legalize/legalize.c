// The walk over a function. Reverse postorder puts each definition before its uses.
#include "translator/ir/flow.h"
#include "translator/legalize/intrinsic.h"

#include <string.h>

static Lowered lower_lanewise(Legalizer *legalizer, const IrInstruction *instruction) {
    Operation operation = {
        .opcode = instruction->opcode, .predicate = instruction->predicate, .type = instruction->type};
    uint32_t count = ir_operand_count(instruction);
    operation.a = lower_value(legalizer, instruction->a);
    if (count > 1)
        operation.b = lower_value(legalizer, instruction->b);
    if (count > 2)
        operation.c = lower_value(legalizer, instruction->c);
    Lowered result;
    if (type_is_vector(operation.type) && (operation.opcode == IR_TRUNC || operation.opcode == IR_MUL) &&
        vector_narrow_instruction(legalizer, instruction, &result))
        return result;
    // A phi's constant is computed before the branch, so its division must not trap if the edge is not taken.
    if (legalizer->constant_depth && operation.opcode >= IR_UDIV && operation.opcode <= IR_SREM)
        operation.b = lower_select(legalizer, lower_compare_immediate(legalizer, IR_EQ, operation.b, 0),
                                   lowered_number(legalizer, operation.type, 1), operation.b);
    return lower_operation(legalizer, &operation);
}

static void lower_effect(Legalizer *legalizer, const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_STORE: {
        Value address = lower_scalar(legalizer, instruction->a);
        lower_flagged_store(legalizer, address, lower_value(legalizer, instruction->b), instruction->flags);
        break;
    }
    case IR_RETURN: lower_return(legalizer, instruction); break;
    case IR_RESUME: lower_resume(legalizer, instruction); break;
    case IR_SWITCH: lower_switch(legalizer, instruction); break;
    default: lower_branch(legalizer, instruction); break;
    }
}

// The registers of a packed vector lie end to end, so each is as aligned as the first.
static Lowered lower_aligned_load(Legalizer *legalizer, const IrInstruction *load) {
    Lowered value = lower_load(legalizer, load->type, lower_scalar(legalizer, load->a), load->flags);
    if (load->access_alignment < IR_VECTOR_BYTES || !vector_is_packed(legalizer, load->type))
        return value;
    for (unsigned i = 0; i < value.count; i++) {
        IrInstruction *part = ir_at(legalizer->builder.function, value.parts[i]);
        if (part->opcode == IR_LOAD)
            part->access_alignment = IR_VECTOR_BYTES;
    }
    return value;
}

Lowered lower_instruction(Legalizer *legalizer, const IrInstruction *instruction) {
    module_verify_instruction(legalizer->module, legalizer->source, legalizer->failure, instruction);
    if ((instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE) &&
        (instruction->flags & IR_ATOMIC))
        return lower_atomic(legalizer, instruction);
    if (instruction->opcode == IR_STORE || ir_has_property(instruction, IR_TERMINATOR)) {
        lower_effect(legalizer, instruction);
        return (Lowered){0};
    }
    switch (instruction->opcode) {
    case IR_LOAD: return lower_aligned_load(legalizer, instruction);
    case IR_ELEMENT_ADDRESS: return lower_element_address(legalizer, instruction);
    case IR_ALLOCA: return lowered_single(legalizer, instruction->type, lower_alloca(legalizer, instruction));
    case IR_CALL: return lower_call(legalizer, instruction);
    case IR_BITCAST:
        return lower_bitcast(legalizer, lower_value(legalizer, instruction->a), instruction->type);
    // Every legal value is already one definite value.
    case IR_FREEZE: return lower_value(legalizer, instruction->a);
    case IR_ATOMIC_UPDATE ... IR_FENCE: return lower_atomic(legalizer, instruction);
    case IR_EXTRACT_VALUE ... IR_SHUFFLE_VECTOR: return lower_element_access(legalizer, instruction);
    case IR_LANDING_PAD: return lower_landing_pad(legalizer, instruction);
    default: return lower_lanewise(legalizer, instruction);
    }
}

static void lower_note_place(Legalizer *legalizer, Value source) {
    IrFunction *function = legalizer->builder.function;
    if (function->start.file)
        ir_extend_places(legalizer->arena, &function->places, function->instructions.count,
                         ir_place_at(&legalizer->source->places, source));
}

static void lower_block(Legalizer *legalizer, uint32_t number) {
    const IrBlock *block = &legalizer->source->blocks.items[number];
    uint32_t *address = &legalizer->builder.function->address_blocks[number];
    *address = *address == INDEX_NONE ? number : *address;
    legalizer->block = number;
    build_start_block(&legalizer->builder, number);
    if (number == 0)
        lower_parameters(legalizer);
    lower_phis(legalizer);
    lower_note_place(legalizer, VALUE_NONE);
    for (Value value = block->first; value < block->end; value++) {
        if (value >= block->first + block->phi_count)
            legalizer->values[value] = lower_instruction(legalizer, ir_at(legalizer->source, value));
        if (legalizer->pins)
            resume_pin(legalizer, value);
        lower_note_place(legalizer, value);
    }
}

// Like module_number, but it also answers llvm.is.constant.
static bool legalize_known_condition(const Module *module, const IrFunction *source, Value condition,
                                     uint64_t *bits) {
    if (value_is_constant(condition))
        return module_number(module, source, condition, bits);
    const IrInstruction *call = ir_at(source, condition);
    uint32_t callee = call->opcode == IR_CALL && call->count == 2 && call->type == TYPE_I1
                          ? module_global_of(module, source, call->list[0])
                          : INDEX_NONE;
    if (callee == INDEX_NONE || !text_starts_with(module->globals.items[callee].name, "llvm.is.constant."))
        return false;
    *bits = module_number(module, source, call->list[1], bits);
    return true;
}

// Unoptimised bitcode branches on constants, and programs count on the dead side not being linked.
static void legalize_fold_branch(const Module *module, IrFunction *source, IrBlock *block) {
    IrInstruction *terminator = ir_at(source, block->end - 1);
    uint64_t chosen, label;
    uint32_t edge = 0;
    if ((terminator->opcode != IR_BRANCH && terminator->opcode != IR_SWITCH) ||
        !legalize_known_condition(module, source, ir_operands(terminator)[0], &chosen))
        return;
    if (terminator->opcode == IR_BRANCH)
        edge = !chosen;
    for (uint32_t i = 1; terminator->opcode == IR_SWITCH && i < terminator->count; i++)
        edge = module_number(module, source, terminator->list[i], &label) && label == chosen ? i : edge;
    *terminator = (IrInstruction){.opcode = IR_JUMP};
    block->first_edge += edge;
    block->edge_count = 1;
}

// A call that is followed by a jump to a bare return gets a return of its own, so that it can be a tail call.
static void legalize_copy_return(Arena *arena, IrFunction *source, IrBlock *block) {
    Value call = block->end - 2;
    IrInstruction *jump = ir_at(source, block->end - 1);
    if (jump->opcode != IR_JUMP || call < block->first || ir_at(source, call)->opcode != IR_CALL ||
        !(source->signatures.items[ir_at(source, call)->index].flags & IR_FUNCTION_TAIL_CALL))
        return;
    const IrEdge *edge = &source->edges.items[block->first_edge];
    const IrBlock *target = &source->blocks.items[edge->to];
    IrInstruction exit = *ir_at(source, target->first + target->phi_count);
    if (exit.opcode != IR_RETURN)
        return;
    if (exit.count) {
        uint32_t phi = exit.list[0] - target->first;
        if (phi >= target->phi_count || edge->arguments[phi] != call)
            return;
        exit.list = ARENA_NEW(arena, Value);
        exit.list[0] = call;
    }
    *jump = exit;
    block->edge_count = 0;
}

// Source blocks keep their numbers; the blocks that legalising adds come after them.
static IrFunction *legalize_new_function(Arena *arena, const IrFunction *source) {
    IrFunction *function = ARENA_NEW(arena, IrFunction);
    size_t count = source->blocks.count;
    function->global = source->global;
    function->start = source->start;
    function->blocks.items = ARENA_ARRAY(arena, IrBlock, count);
    function->blocks.count = function->blocks.capacity = count;
    function->source_block_count = (uint32_t)count;
    function->address_blocks = memset(ARENA_ARRAY(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
    VECTOR_RESERVE(arena, &function->instructions, source->instructions.count * 3);
    VECTOR_RESERVE(arena, &function->edges, source->edges.count + source->edges.count / 2);
    VECTOR_RESERVE(arena, &function->signatures, source->signatures.count);
    VECTOR_RESERVE(arena, &function->order, count + count / 2);
    VECTOR_PUSH(arena, &function->instructions, (IrInstruction){0});
    return function;
}

static IrFunction *legalize_walk(const LegalModule *shared, Arena *arena, Failure *failure,
                                 const IrFunction *source, const bool *pins) {
    Legalizer legalizer = {
        .builder = {.arena = arena, .function = legalize_new_function(arena, source)},
        .arena = arena,
        .failure = failure,
        .shared = shared,
        .module = shared->module,
        .types = &shared->module->types,
        .source = source,
        .word = shared->target->word,
        .word_bits = type_width(shared->target->word),
        .values = ARENA_ARRAY(arena, Lowered, source->instructions.count),
        .pins = pins,
    };
    BlockOrder order = flow_reverse_postorder(arena, source);
    for (uint32_t i = 0; i < order.count; i++)
        lower_block(&legalizer, order.blocks[i]);
    if (legalizer.resuming_blocks.count && !pins)
        return legalize_walk(shared, arena, failure, source, resume_choose_pins(&legalizer));
    return legalizer.builder.function;
}

IrFunction *legalize_function(const LegalModule *shared, Arena *arena, Failure *failure, IrFunction *source) {
    VECTOR_EACH (block, &source->blocks) {
        legalize_fold_branch(shared->module, source, block);
        if (shared->target->makes_tail_calls)
            legalize_copy_return(arena, source, block);
    }
    return legalize_walk(shared, arena, failure, source, NULL);
}

LegalModule legalize_module(Arena *arena, const Module *module, const LegalTarget *target) {
    const Intrinsic **intrinsics = ARENA_ARRAY(arena, const Intrinsic *, module->globals.count);
    for (size_t i = 0; i < module->globals.count; i++)
        intrinsics[i] = intrinsic_find(target, module->globals.items[i].name);
    return (LegalModule){module, target, intrinsics};
}
