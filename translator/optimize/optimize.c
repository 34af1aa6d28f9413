#include "translator/optimize/optimizer.h"

enum { REPEAT_LIMIT = 4096, CONSTANT_SCOPE = 1 };

static Value optimizer_add_note(Optimizer *optimizer, Value value) {
    VECTOR_PUSH(optimizer->scratch, &optimizer->notes, (ValueNote){.replacement = value});
    return value;
}

Value optimizer_new(Optimizer *optimizer, IrInstruction instruction) {
    return optimizer_add_note(optimizer, build_instruction(&optimizer->builder, instruction));
}

static void optimizer_link(Optimizer *optimizer, ValueChain *chain, Value value) {
    *(chain->last ? &optimizer_note(optimizer, chain->last)->next : &chain->first) = value;
    chain->last = value;
}

void optimizer_append(Optimizer *optimizer, Value value, uint32_t position) {
    optimizer_note(optimizer, value)->position = position;
    optimizer_link(optimizer, &optimizer->chains[position], value);
}

static Value optimizer_settle_constant(Optimizer *optimizer, Value value) {
    Value shared = repeat_share(optimizer, value, CONSTANT_SCOPE);
    if (shared == value) {
        simplify_note_low_zeros(optimizer, value);
        optimizer_link(optimizer, &optimizer->constants, value);
    }
    return shared;
}

Value optimizer_number(Optimizer *optimizer, Type type, uint64_t bits) {
    return optimizer_settle_constant(
        optimizer, optimizer_add_note(optimizer, build_constant(&optimizer->builder, type, bits)));
}

Value optimizer_settle(Optimizer *optimizer, Value value) {
    if (type_is_scalar_integer(ir_at(optimizer->function, value)->type)) {
        Value better = simplify_integer(optimizer, value);
        if (better)
            return better;
        simplify_note_low_zeros(optimizer, value);
        if ((better = hoist_integer(optimizer, value)))
            return better;
    } else if (simplify_shuffle(optimizer, value)) {
        return ir_at(optimizer->function, value)->a;
    }
    Value shared = repeat_share(optimizer, value, optimizer->scope.number);
    if (shared == value)
        optimizer_append(optimizer, value, optimizer->scope.position);
    return shared;
}

Value optimizer_binary(Optimizer *optimizer, IrOpcode opcode, Value a, Value b) {
    IrInstruction instruction = {
        .opcode = (uint8_t)opcode, .type = ir_at(optimizer->function, a)->type, .a = a, .b = b};
    return optimizer_settle(optimizer, optimizer_new(optimizer, instruction));
}

// Replacing twice is harmless, so a list may be shared.
static void optimizer_replace_operands(const Optimizer *optimizer, IrInstruction *instruction) {
    Value *operands = ir_operands(instruction);
    for (uint32_t i = ir_operand_count(instruction); i--;)
        operands[i] = optimizer_note(optimizer, operands[i])->replacement;
}

static void optimizer_walk_block(Optimizer *optimizer, uint32_t position) {
    uint32_t number = optimizer->flow->order.blocks[position];
    const IrBlock *block = &optimizer->function->blocks.items[number];
    optimizer->scope = (Scope){position, ++optimizer->scope_count};
    hoist_enter_block(optimizer);
    for (Value value = block->first; value < block->end; value++) {
        IrInstruction *instruction = ir_at(optimizer->function, value);
        if (ir_has_property(instruction, IR_FLOATING))
            continue;
        optimizer_replace_operands(optimizer, instruction);
        if (repeat_is_possible(instruction)) {
            Value settled = optimizer_settle(optimizer, value);
            optimizer_note(optimizer, value)->replacement = settled;
            optimizer_note(optimizer, settled)->feeds_phi |= optimizer_note(optimizer, value)->feeds_phi;
            continue;
        }
        if (instruction->opcode == IR_PHI)
            simplify_phi(optimizer, number, value);
        else if (instruction->opcode == IR_CALL || instruction->opcode == IR_NATIVE_EFFECT)
            optimizer->scope.number = ++optimizer->scope_count;
        if (value + 1 < block->end)
            optimizer_append(optimizer, value, position);
    }
}

// The function's instructions in their last order.
typedef struct Final {
    IrInstruction *instructions;
    Value count;
    IrPlaceList places;
} Final;

static void optimizer_add_final(const Optimizer *optimizer, Final *final, Value value) {
    const IrFunction *function = optimizer->function;
    final->instructions[final->count++] = *ir_at(function, value);
    if (function->places.count)
        ir_extend_places(optimizer->builder.arena, &final->places, final->count,
                         ir_place_at(&function->places, value));
}

// Gives the values of a chain their final numbers, which overwrite their positions.
static void optimizer_number_chain(const Optimizer *optimizer, ValueChain chain, Final *final) {
    for (Value value = chain.first; value; value = optimizer_note(optimizer, value)->next) {
        optimizer_note(optimizer, value)->position = final->count;
        optimizer_add_final(optimizer, final, value);
    }
}

static Value *optimizer_renumber(const Optimizer *optimizer, Value *to, const Value *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        to[i] = optimizer_note(optimizer, optimizer_note(optimizer, from[i])->replacement)->position;
    return to;
}

// Lists may be shared, so each user gets its own.
static Value *optimizer_renumbered_list(const Optimizer *optimizer, const Value *list, uint32_t count) {
    Value *copy = arena_allocate_uninitialized(optimizer->builder.arena, count * sizeof(Value));
    return optimizer_renumber(optimizer, copy, list, count);
}

static void optimizer_lay_out(const Optimizer *optimizer) {
    IrFunction *function = optimizer->function;
    size_t capacity = function->instructions.count;
    Final final = {.instructions = arena_allocate_uninitialized(optimizer->builder.arena,
                                                                capacity * sizeof(IrInstruction))};
    optimizer_add_final(optimizer, &final, VALUE_NONE);
    optimizer_number_chain(optimizer, optimizer->constants, &final);
    Value first = final.count;
    for (uint32_t position = 0; position < optimizer->flow->order.count; position++) {
        IrBlock *block = &function->blocks.items[optimizer->flow->order.blocks[position]];
        block->first = final.count;
        optimizer_number_chain(optimizer, optimizer->chains[position], &final);
        optimizer_add_final(optimizer, &final, block->end - 1);
        block->end = final.count;
    }
    for (IrInstruction *instruction = final.instructions + first;
         instruction < final.instructions + final.count; instruction++) {
        uint32_t count = ir_opcodes[instruction->opcode].operand_count;
        if (count == IR_OPERAND_LIST)
            instruction->list = optimizer_renumbered_list(optimizer, instruction->list, instruction->count);
        else
            optimizer_renumber(optimizer, instruction->operands, instruction->operands, count);
    }
    VECTOR_EACH (edge, &function->edges)
        if (function->blocks.items[edge->to].phi_count)
            edge->arguments = optimizer_renumbered_list(optimizer, edge->arguments,
                                                        function->blocks.items[edge->to].phi_count);
    function->places = final.places;
    function->instructions.items = final.instructions;
    function->instructions.count = final.count;
    function->instructions.capacity = capacity;
}

static void optimizer_begin(Optimizer *optimizer) {
    const IrFunction *function = optimizer->function;
    Value count = optimizer->first_added;
    VECTOR_RESERVE(optimizer->scratch, &optimizer->notes, count + count / 8);
    optimizer->notes.count = count;
    for (Value value = 0; value < count; value++) {
        *optimizer_note(optimizer, value) = (ValueNote){.replacement = value};
        if (optimizer_is_constant(optimizer, value))
            optimizer_note(optimizer, value)->replacement = optimizer_settle_constant(optimizer, value);
    }
    VECTOR_EACH (edge, &function->edges)
        for (uint32_t i = 0; i < function->blocks.items[edge->to].phi_count; i++)
            optimizer_note(optimizer, edge->arguments[i])->feeds_phi = true;
}

void optimize_function(Arena *arena, Arena *scratch, IrFunction *function, const Flow *flow) {
    uint32_t repeats = (uint32_t)MINIMUM(bits_round_to_power(2 * function->instructions.count), REPEAT_LIMIT);
    Optimizer optimizer = {.builder = {.arena = arena, .function = function},
                           .scratch = scratch,
                           .function = function,
                           .flow = flow,
                           .first_added = (Value)function->instructions.count,
                           .chains = ARENA_ARRAY(scratch, ValueChain, flow->order.count),
                           .repeats = ARENA_ARRAY(scratch, Repeat, repeats),
                           .repeat_mask = repeats - 1,
                           .scope_count = CONSTANT_SCOPE,
                           .is_reducible = hoist_is_reducible(function, flow)};
    optimizer_begin(&optimizer);
    for (uint32_t position = 0; position < flow->order.count; position++)
        optimizer_walk_block(&optimizer, position);
    optimizer_lay_out(&optimizer);
}
