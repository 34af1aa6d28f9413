// Blocks, constants, memory and vectors. Integer arithmetic is in builder_integer.c.
#include "translator/ir/builder.h"

uint32_t build_new_block(Builder *builder) {
    VECTOR_PUSH(builder->arena, &builder->function->blocks, (IrBlock){0});
    return (uint32_t)builder->function->blocks.count - 1;
}

void build_start_block(Builder *builder, uint32_t block) {
    builder->block = block;
    builder->function->blocks.items[block].first = (uint32_t)builder->function->instructions.count;
    VECTOR_PUSH(builder->arena, &builder->function->order, block);
}

Value build_instruction(Builder *builder, IrInstruction instruction) {
    *build_start(builder) = instruction;
    return build_finish(builder);
}

Value build_phi(Builder *builder, Type type, bool is_truth_value) {
    builder->function->blocks.items[builder->block].phi_count++;
    *build_start(builder) = (IrInstruction){.opcode = IR_PHI, .unsigned_bits = is_truth_value, .type = type};
    return build_finish(builder);
}

Value build_result(Builder *builder, Value producer, Type type) {
    *build_start(builder) = (IrInstruction){.opcode = IR_RESULT, .type = type, .a = producer};
    return build_finish(builder);
}

// The latest instruction is the terminator.
static void build_end_block(Builder *builder, const IrEdge *edges, uint32_t count) {
    IrFunction *function = builder->function;
    IrBlock *block = &function->blocks.items[builder->block];
    block->end = (uint32_t)function->instructions.count;
    block->first_edge = (uint32_t)function->edges.count;
    block->edge_count = count;
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(builder->arena, &function->edges,
                    (IrEdge){builder->block, edges[i].to, edges[i].arguments});
}

void build_terminator(Builder *builder, IrInstruction terminator, const IrEdge *edges, uint32_t count) {
    build_instruction(builder, terminator);
    build_end_block(builder, edges, count);
}

void build_jump(Builder *builder, IrEdge edge) {
    build_operation(builder, IR_JUMP, TYPE_VOID, VALUE_NONE, VALUE_NONE);
    build_end_block(builder, &edge, 1);
}

void build_branch(Builder *builder, Value condition, IrEdge if_true, IrEdge if_false) {
    const IrEdge edges[] = {if_true, if_false};
    build_operation(builder, IR_BRANCH, TYPE_VOID, condition, VALUE_NONE);
    build_end_block(builder, edges, 2);
}

Value build_constant(Builder *builder, Type type, uint64_t bits) {
    bits &= bits_mask(type_width(type));
    int64_t number = bits_sign_extend(bits, type_width(type));
    IrInstruction *constant = build_start(builder);
    *constant = (IrInstruction){.opcode = IR_CONSTANT, .type = type, .bits = bits};
    constant->unsigned_bits = (uint8_t)bits_length(bits | 1);
    constant->signed_bits = (uint8_t)bits_length((uint64_t)(number < 0 ? ~number : number) << 1 | 1);
    return build_finish(builder);
}

Value build_wide_constant(Builder *builder, Type type, const uint8_t bytes[IR_VECTOR_BYTES]) {
    const uint8_t *copy = arena_copy(builder->arena, bytes, IR_VECTOR_BYTES);
    *build_start(builder) = (IrInstruction){.opcode = IR_CONSTANT, .type = type, .bytes = copy};
    return build_finish(builder);
}

Value build_splat_constant(Builder *builder, Type type, uint64_t bits) {
    uint8_t bytes[IR_VECTOR_BYTES];
    unsigned size = type_width(type) / 8;
    for (unsigned offset = 0; offset < IR_VECTOR_BYTES; offset += size)
        bits_store(bytes + offset, bits, size);
    return build_wide_constant(builder, type, bytes);
}

Value build_zero(Builder *builder, Type type) {
    static const uint8_t zeros[IR_VECTOR_BYTES];
    return ir_is_wide(type) ? build_wide_constant(builder, type, zeros) : build_constant(builder, type, 0);
}

Value build_select(Builder *builder, Value condition, Value if_true, Value if_false) {
    uint64_t known;
    if (ir_integer_constant(builder->function, condition, &known))
        return known ? if_true : if_false;
    const IrInstruction *b = ir_at(builder->function, if_true), *c = ir_at(builder->function, if_false);
    if (if_true == if_false || (ir_integer_constant(builder->function, if_true, &known) &&
                                build_is_constant(builder, if_false, known)))
        return if_true;
    // Between truth values, a constant choice makes it plain logic.
    if (b->unsigned_bits == 1 && c->unsigned_bits == 1 && b->type == TYPE_I32) {
        if (build_is_constant(builder, if_false, 0))
            return build_binary(builder, IR_AND, condition, if_true);
        if (build_is_constant(builder, if_true, 1))
            return build_binary(builder, IR_OR, condition, if_false);
    }
    IrInstruction select = {
        .opcode = IR_SELECT, .type = b->type, .a = condition, .b = if_true, .c = if_false};
    select.unsigned_bits = MAXIMUM(b->unsigned_bits, c->unsigned_bits);
    select.signed_bits = MAXIMUM(b->signed_bits, c->signed_bits);
    return build_instruction(builder, select);
}

Value build_operation(Builder *builder, IrOpcode opcode, Type type, Value a, Value b) {
    *build_start(builder) = (IrInstruction){.opcode = (uint8_t)opcode, .type = type, .a = a, .b = b};
    return build_finish(builder);
}

Value build_conversion(Builder *builder, IrOpcode opcode, Type to, Type from, Value value) {
    *build_start(builder) = (IrInstruction){.opcode = (uint8_t)opcode, .type = to, .a = value, .from = from};
    return build_finish(builder);
}

Value build_load(Builder *builder, Type type, Value address, unsigned size, uint32_t flags) {
    *build_start(builder) = (IrInstruction){.opcode = IR_LOAD,
                                            .size = (uint8_t)size,
                                            .unsigned_bits = (uint8_t)(size * 8),
                                            .type = type,
                                            .a = address,
                                            .flags = flags};
    return build_finish(builder);
}

void build_store(Builder *builder, Value address, Value value, unsigned size) {
    *build_start(builder) =
        (IrInstruction){.opcode = IR_STORE, .size = (uint8_t)size, .a = address, .b = value};
    build_finish(builder);
}

Value build_to_vector(Builder *builder, Value scalar) {
    const IrInstruction *source = ir_at(builder->function, scalar);
    if (source->opcode == IR_FROM_VECTOR)
        return source->a;
    if (source->opcode != IR_CONSTANT)
        return build_operation(builder, IR_TO_VECTOR, TYPE_V4I32, scalar, VALUE_NONE);
    uint8_t bytes[IR_VECTOR_BYTES] = {0};
    bits_store(bytes, source->bits, sizeof source->bits);
    return build_wide_constant(builder, TYPE_V4I32, bytes);
}

Value build_from_vector(Builder *builder, Type type, Value vector) {
    const IrInstruction *source = ir_at(builder->function, vector);
    if (source->opcode == IR_CONSTANT)
        return build_constant(builder, type, bits_load(source->bytes, type_store_size(type)));
    if (source->opcode == IR_TO_VECTOR && build_type_of(builder, source->a) == type)
        return source->a;
    return build_operation(builder, IR_FROM_VECTOR, type, vector, VALUE_NONE);
}

static Value build_constant_shuffle(Builder *builder, const uint8_t *a, const uint8_t *b,
                                    const uint8_t *indices) {
    uint8_t bytes[IR_VECTOR_BYTES] = {0};
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        if (indices[i] != IR_ANY_BYTE)
            bytes[i] = (indices[i] < IR_VECTOR_BYTES ? a : b)[indices[i] % IR_VECTOR_BYTES];
    return build_wide_constant(builder, TYPE_V16I8, bytes);
}

// A shuffle of one vector always has it as both operands, and indexes only the first.
Value build_shuffle(Builder *builder, Value a, Value b, const uint8_t indices[IR_VECTOR_BYTES]) {
    bool uses[2] = {false, false}, in_place = true;
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++) {
        if (indices[i] == IR_ANY_BYTE)
            continue;
        uses[indices[i] >= IR_VECTOR_BYTES] = true;
        in_place &= indices[i] % IR_VECTOR_BYTES == i;
    }
    a = uses[0] ? a : b;
    b = uses[1] ? b : a;
    if (a == b && in_place)
        return a;
    const IrInstruction *first = ir_at(builder->function, a), *second = ir_at(builder->function, b);
    if (first->opcode == IR_CONSTANT && second->opcode == IR_CONSTANT)
        return build_constant_shuffle(builder, first->bytes, second->bytes, indices);
    uint8_t *copy = arena_copy(builder->arena, indices, IR_VECTOR_BYTES);
    for (unsigned i = 0; a == b && i < IR_VECTOR_BYTES; i++)
        copy[i] = copy[i] == IR_ANY_BYTE ? IR_ANY_BYTE : copy[i] % IR_VECTOR_BYTES;
    IrInstruction shuffle = {.opcode = IR_SHUFFLE, .type = TYPE_V16I8, .a = a, .b = b};
    shuffle.bytes = copy;
    return build_instruction(builder, shuffle);
}
