// Operands. A constant is built afresh where it is used.
#include "translator/legalize/legalizer.h"

#include <string.h>

static Lowered lower_constant(Legalizer *legalizer, const Constant *constant);

static Lowered lower_constant_bytes(Legalizer *legalizer, const Constant *constant) {
    Lowered result = lowered_new(legalizer, constant->type);
    unsigned total = type_store_size(constant->type);
    unsigned step = type_is_scalar_integer(constant->type) ? legalizer->word_bits / 8 : IR_VECTOR_BYTES;
    for (unsigned i = 0; i < result.count; i++) {
        uint8_t bytes[IR_VECTOR_BYTES] = {0};
        memcpy(bytes, constant->bytes + (size_t)i * step, MINIMUM(step, total - i * step));
        result.parts[i] = step == IR_VECTOR_BYTES
                              ? build_wide_constant(&legalizer->builder, TYPE_V16I8, bytes)
                              : build_constant(&legalizer->builder, legalizer->word, bits_load(bytes, step));
    }
    return result;
}

static Lowered lower_constant_members(Legalizer *legalizer, const Constant *constant) {
    lowered_new(legalizer, constant->type); // refuses one that is too large
    uint64_t count = type_member_count(legalizer->types, constant->type);
    Lowered *members = ARENA_ARRAY(legalizer->arena, Lowered, count);
    for (uint64_t i = 0; i < count; i++) {
        Constant member =
            module_constant_member(legalizer->module, legalizer->source, legalizer->failure, constant, i);
        members[i] = lower_constant(legalizer, &member);
    }
    return lowered_from_members(legalizer, constant->type, members);
}

static Lowered lower_constant_number(Legalizer *legalizer, const Constant *constant) {
    if (type_is_integer(constant->type))
        return lowered_number(legalizer, constant->type, constant->bits);
    Lowered result = lowered_new(legalizer, constant->type);
    result.parts[0] =
        build_constant(&legalizer->builder, lowered_part_types(legalizer, constant->type)[0], constant->bits);
    return result;
}

static Lowered lower_constant_address(Legalizer *legalizer, const Constant *constant) {
    IrOpcode opcode = constant->kind == CONSTANT_BLOCK_ADDRESS                             ? IR_BLOCK_ADDRESS
                      : legalizer->module->globals.items[constant->global].is_thread_local ? IR_THREAD_ADDRESS
                                                                                           : IR_SYMBOL;
    const char *helper = legalizer->shared->target->thread_helper;
    uint32_t count = constant->block;
    if (opcode == IR_THREAD_ADDRESS && helper &&
        module_thread_model(legalizer->module, constant->global) == THREAD_GENERAL_DYNAMIC) {
        Value symbol = lower_helper(legalizer, helper);
        count = ir_at(legalizer->builder.function, symbol)->index;
    }
    *build_start(&legalizer->builder) = (IrInstruction){
        .opcode = (uint8_t)opcode, .type = constant->type, .count = count, .index = constant->global};
    return lowered_single(legalizer, constant->type, build_finish(&legalizer->builder));
}

static Lowered lower_nested_constant(Legalizer *legalizer, const Constant *constant) {
    if (++legalizer->constant_depth > CONSTANT_DEPTH_LIMIT)
        failure_unsupported(legalizer->failure, "constants nested more than %d deep", CONSTANT_DEPTH_LIMIT);
    Lowered result = constant->kind == CONSTANT_EXPRESSION
                         ? lower_instruction(legalizer, constant->expression)
                         : lower_constant_members(legalizer, constant);
    legalizer->constant_depth--;
    return result;
}

static Lowered lower_constant(Legalizer *legalizer, const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_UNDEFINED:
    case CONSTANT_ZERO: return lowered_zero(legalizer, constant->type);
    case CONSTANT_NUMBER: return lower_constant_number(legalizer, constant);
    case CONSTANT_GLOBAL:
    case CONSTANT_BLOCK_ADDRESS: return lower_constant_address(legalizer, constant);
    case CONSTANT_BYTES:
        if (vector_is_packed(legalizer, constant->type) ||
            !type_member_count(legalizer->types, constant->type))
            return lower_constant_bytes(legalizer, constant);
        return lower_nested_constant(legalizer, constant);
    case CONSTANT_MEMBERS:
    case CONSTANT_SPLAT:
    case CONSTANT_EXPRESSION: return lower_nested_constant(legalizer, constant);
    case CONSTANT_ASSEMBLY: failure_invalid(legalizer->failure, "inline assembly as a value");
    default: failure_unsupported(legalizer->failure, "%s", constant->problem);
    }
}

static Lowered lower_copy_of(Legalizer *legalizer, Value constant, Type type) {
    Builder *builder = &legalizer->builder;
    IrInstruction *copy = build_start(builder);
    *copy = *ir_at(builder->function, constant);
    return lowered_single(legalizer, type, build_finish(builder));
}

// Most expressions are addresses within a global, which fold to constants and are used again and again.
static Lowered lower_whole_expression(Legalizer *legalizer, Value value, const Constant *constant) {
    IrFunction *function = legalizer->builder.function;
    FoldedExpression *folded = &legalizer->folded[value % COUNT_OF(legalizer->folded)];
    if (folded->constant == value)
        return lower_copy_of(legalizer, folded->result, constant->type);
    Value first = (Value)function->instructions.count, next = first;
    Lowered result = lower_constant(legalizer, constant);
    while (next < function->instructions.count && ir_has_property(ir_at(function, next), IR_FLOATING))
        next++;
    if (next != function->instructions.count || constant->type != legalizer->module->pointer ||
        result.type != constant->type || result.parts[0] != next - 1 || next == first)
        return result;
    // Nothing refers to the steps on the way, which would only lengthen every later pass.
    *ir_at(function, first) = *ir_at(function, next - 1);
    function->instructions.count = first + 1;
    *folded = (FoldedExpression){value, first};
    return lowered_single(legalizer, constant->type, first);
}

// Expressions share their operands, so building each one afresh could take exponential time.
static __attribute__((noinline)) Lowered lower_constant_once(Legalizer *legalizer, Value value) {
    const Constant *constant = module_constant(legalizer->module, legalizer->source, value);
    if (!legalizer->constant_depth)
        legalizer->expressions.count = 0;
    if (constant->kind != CONSTANT_EXPRESSION)
        return lower_constant(legalizer, constant);
    if (!legalizer->constant_depth)
        return lower_whole_expression(legalizer, value, constant);
    VECTOR_EACH (known, &legalizer->expressions)
        if (known->constant == value)
            return known->value;
    Lowered result = lower_constant(legalizer, constant);
    VECTOR_PUSH(legalizer->arena, &legalizer->expressions, (SharedExpression){value, result});
    return result;
}

Lowered lower_value(Legalizer *legalizer, Value value) {
    if (value_is_constant(value))
        return lower_constant_once(legalizer, value);
    if (!legalizer->values[value].parts)
        failure_invalid(legalizer->failure, "a value is used before it is defined");
    return legalizer->values[value];
}

Value lower_scalar(Legalizer *legalizer, Value value) {
    return lower_value(legalizer, value).parts[0];
}
