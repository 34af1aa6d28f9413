// Appends legal IR to a function. It folds constants and identities and tracks known bits as it goes, so
// that callers can write the general case and get good code for the special ones.
#ifndef TRANSLATOR_IR_BUILDER_H
#define TRANSLATOR_IR_BUILDER_H

#include "translator/ir/function.h"

typedef struct Builder {
    Arena *arena; // owns the function
    IrFunction *function;
    uint32_t block;
} Builder;

uint32_t build_new_block(Builder *builder);
// Blocks must be started dominators first.
void build_start_block(Builder *builder, uint32_t block);
Value build_phi(Builder *builder, Type type, bool is_truth_value);
// Ends the block. Each edge needs its `to` and `arguments`.
void build_terminator(Builder *builder, IrInstruction terminator, const IrEdge *edges, uint32_t count);
void build_jump(Builder *builder, IrEdge edge);
void build_branch(Builder *builder, Value condition, IrEdge if_true, IrEdge if_false);

// Appends the instruction as it is. Known bits left at 0 mean that nothing is known.
Value build_instruction(Builder *builder, IrInstruction instruction);

// The same in two steps, for what is made often. Filling in an instruction where it stays is much faster than
// copying one whose fields have only just been written.
static inline IrInstruction *build_start(Builder *builder) {
    IrFunction *function = builder->function;
    VECTOR_RESERVE(builder->arena, &function->instructions, function->instructions.count + 1);
    return &function->instructions.items[function->instructions.count++];
}

static inline Value build_finish(Builder *builder) {
    Value value = (Value)builder->function->instructions.count - 1;
    IrInstruction *instruction = ir_at(builder->function, value);
    if (type_is_scalar_integer(instruction->type)) {
        // A count of 0 wraps round to the largest.
        unsigned width = type_width(instruction->type);
        unsigned unsigned_bits = MINIMUM(instruction->unsigned_bits - 1U, width - 1) + 1;
        unsigned signed_bits = MINIMUM(instruction->signed_bits - 1U, width - 1) + 1;
        instruction->unsigned_bits = (uint8_t)unsigned_bits;
        instruction->signed_bits = (uint8_t)MINIMUM(signed_bits, unsigned_bits + 1);
    }
    return value;
}

// Must directly follow `producer` or its earlier results.
Value build_result(Builder *builder, Value producer, Type type);

Value build_constant(Builder *builder, Type type, uint64_t bits);
Value build_wide_constant(Builder *builder, Type type, const uint8_t bytes[IR_VECTOR_BYTES]);
// Every lane holds `bits`.
Value build_splat_constant(Builder *builder, Type type, uint64_t bits);
Value build_zero(Builder *builder, Type type);

static inline Type build_type_of(const Builder *builder, Value value) {
    return ir_at(builder->function, value)->type;
}

static inline bool build_is_constant(const Builder *builder, Value value, uint64_t bits) {
    uint64_t actual = 0;
    return ir_integer_constant(builder->function, value, &actual) && actual == bits;
}

// Scalar integers. The result has the type of `a`. A shift by the width or more gives some value.
Value build_binary(Builder *builder, IrOpcode opcode, Value a, Value b);
Value build_immediate(Builder *builder, IrOpcode opcode, Value a, uint64_t bits);
Value build_compare(Builder *builder, IrPredicate predicate, Value a, Value b);
Value build_compare_immediate(Builder *builder, IrPredicate predicate, Value a, uint64_t bits);
// Replaces the bits above `width`.
Value build_extend(Builder *builder, Value value, unsigned width, bool is_signed);
// Between i32 and i64.
Value build_resize(Builder *builder, Value value, Type type, bool is_signed);
Value build_funnel(Builder *builder, IrOpcode opcode, Value high, Value low, Value amount);
ValuePair build_pair(Builder *builder, IrOpcode opcode, ValuePair a, ValuePair b);
ValuePair build_multiply_wide(Builder *builder, bool is_signed, Value a, Value b);

// Any type. `condition` is 0 or 1.
Value build_select(Builder *builder, Value condition, Value if_true, Value if_false);
// No folding. `b` may be VALUE_NONE.
Value build_operation(Builder *builder, IrOpcode opcode, Type type, Value a, Value b);
Value build_conversion(Builder *builder, IrOpcode opcode, Type to, Type from, Value value);

Value build_load(Builder *builder, Type type, Value address, unsigned size, uint32_t flags);
void build_store(Builder *builder, Value address, Value value, unsigned size);

// A vector register has no lane type of its own: each operation says how it reads its operands.
Value build_to_vector(Builder *builder, Value scalar);
Value build_from_vector(Builder *builder, Type type, Value vector);
Value build_shuffle(Builder *builder, Value a, Value b, const uint8_t indices[IR_VECTOR_BYTES]);

#endif
