// Integer rewrites that need to see phis, or that expose a repeat. Most bring a constant offset to the
// outside of a sum, where an addressing mode takes it.
#include "translator/optimize/optimizer.h"

enum { DIVISION_LOOKAHEAD = 4 };

static unsigned simplify_low_zeros(const Optimizer *optimizer, Value value) {
    return optimizer_note(optimizer, optimizer_note(optimizer, value)->replacement)->low_zeros;
}

void simplify_note_low_zeros(Optimizer *optimizer, Value value) {
    const IrInstruction *instruction = ir_at(optimizer->function, value);
    unsigned zeros = 0, a = 0, b = 0;
    uint64_t bits = 0;
    if (!type_is_scalar_integer(instruction->type))
        return;
    if (instruction->opcode >= IR_ADD && instruction->opcode <= IR_XOR) {
        a = simplify_low_zeros(optimizer, instruction->a);
        b = simplify_low_zeros(optimizer, instruction->b);
    }
    switch (instruction->opcode) {
    case IR_CONSTANT: zeros = instruction->bits ? bits_lowest(instruction->bits) : 64; break;
    case IR_ADD:
    case IR_SUB:
    case IR_OR: zeros = MINIMUM(a, b); break;
    case IR_AND: zeros = MAXIMUM(a, b); break;
    case IR_MUL: zeros = a + b; break;
    case IR_SHL:
        zeros = a + (ir_integer_constant(optimizer->function, instruction->b, &bits) ? bits & 63 : 0);
        break;
    case IR_ZERO_EXTEND:
    case IR_LOW_HALF: zeros = simplify_low_zeros(optimizer, instruction->a); break;
    default: break;
    }
    optimizer_note(optimizer, value)->low_zeros = (uint8_t)MINIMUM(zeros, type_width(instruction->type) - 1);
}

// A phi has what all its inputs have. An input that only steps the phi keeps the zeros of the step.
void simplify_phi(Optimizer *optimizer, uint32_t block, Value phi) {
    const IrFunction *function = optimizer->function;
    const Predecessors *predecessors = &optimizer->flow->predecessors;
    IrInstruction *result = ir_at(function, phi);
    if (!type_is_scalar_integer(result->type))
        return;
    unsigned zeros = type_width(result->type) - 1, unsigned_bits = 1, signed_bits = 1;
    for (uint32_t i = predecessors->starts[block]; i < predecessors->starts[block + 1]; i++) {
        Value value = function->edges.items[predecessors->edges[i]]
                          .arguments[phi - function->blocks.items[block].first];
        const IrInstruction *input = ir_at(function, value);
        bool is_step = input->opcode == IR_ADD && input->a == phi;
        zeros = MINIMUM(zeros, simplify_low_zeros(optimizer, is_step ? input->b : value));
        unsigned_bits = MAXIMUM(unsigned_bits, input->unsigned_bits);
        signed_bits = MAXIMUM(signed_bits, input->signed_bits);
    }
    optimizer_note(optimizer, phi)->low_zeros = (uint8_t)zeros;
    result->unsigned_bits = (uint8_t)MINIMUM(result->unsigned_bits, unsigned_bits);
    result->signed_bits = (uint8_t)MINIMUM(result->signed_bits, signed_bits);
}

typedef struct Offset {
    Value base;
    uint64_t bits;
} Offset;

// Looking through the next round of a loop variable would keep the last one alive beside it.
static bool simplify_split_offset(const Optimizer *optimizer, Value value, Offset *offset) {
    const IrInstruction *sum = ir_at(optimizer->function, value);
    offset->base = sum->a;
    return sum->opcode == IR_ADD && ir_integer_constant(optimizer->function, sum->b, &offset->bits) &&
           !optimizer_note(optimizer, value)->feeds_phi &&
           optimizer_note(optimizer, value)->position == optimizer->scope.position;
}

static Value simplify_add_offset(Optimizer *optimizer, Value base, uint64_t bits) {
    Type type = ir_at(optimizer->function, base)->type;
    bits &= bits_mask(type_width(type));
    return bits ? optimizer_binary(optimizer, IR_ADD, base, optimizer_number(optimizer, type, bits)) : base;
}

// Offsets that the source wrote stay where they are: their sums may have other users.
static Value simplify_add(Optimizer *optimizer, IrInstruction sum) {
    Offset offset;
    uint64_t bits = 0;
    if (ir_integer_constant(optimizer->function, sum.b, &bits))
        return simplify_split_offset(optimizer, sum.a, &offset)
                   ? simplify_add_offset(optimizer, offset.base, offset.bits + bits)
                   : VALUE_NONE;
    for (unsigned i = 0; i < 2; i++) {
        if (sum.operands[i] < optimizer->first_added ||
            !simplify_split_offset(optimizer, sum.operands[i], &offset))
            continue;
        sum.operands[i] = offset.base;
        return simplify_add_offset(optimizer, optimizer_binary(optimizer, IR_ADD, sum.a, sum.b), offset.bits);
    }
    return VALUE_NONE;
}

// (i + 1) * size shares its product with i * size. A small shift is left for an addressing mode.
static Value simplify_scale(Optimizer *optimizer, IrInstruction product) {
    Offset offset;
    uint64_t bits = 0;
    if (!ir_integer_constant(optimizer->function, product.b, &bits) ||
        (product.opcode == IR_SHL && bits <= LARGEST_SCALE) ||
        !simplify_split_offset(optimizer, product.a, &offset))
        return VALUE_NONE;
    uint64_t scaled = product.opcode == IR_SHL ? offset.bits << (bits & 63) : offset.bits * bits;
    if (bits_mask(type_width(product.type)) & (scaled + IR_OFFSET_LIMIT) & -(2 * (uint64_t)IR_OFFSET_LIMIT))
        return VALUE_NONE;
    return simplify_add_offset(optimizer, optimizer_binary(optimizer, product.opcode, offset.base, product.b),
                               scaled);
}

// The indices 1 - i, 2 - i and so on share one negation, and leave the rest to an addressing mode.
static Value simplify_backward_index(Optimizer *optimizer, IrInstruction shift) {
    IrInstruction index = *ir_at(optimizer->function, shift.a);
    uint64_t bits = 0;
    if (optimizer_note(optimizer, shift.a)->position != optimizer->scope.position ||
        !optimizer_is_constant(optimizer, shift.b) ||
        !ir_integer_constant(optimizer->function, index.a, &bits) || !bits || bits >= IR_OFFSET_LIMIT)
        return VALUE_NONE;
    Value negated = optimizer_binary(optimizer, IR_SUB, optimizer_number(optimizer, index.type, 0), index.b);
    return optimizer_binary(optimizer, IR_SHL, simplify_add_offset(optimizer, negated, bits), shift.b);
}

// A remainder beside its quotient needs no second division.
static Value simplify_remainder(Optimizer *optimizer, Value value) {
    const IrFunction *function = optimizer->function;
    IrInstruction division = *ir_at(function, value);
    division.opcode = division.opcode == IR_UREM ? IR_UDIV : IR_SDIV;
    division.unsigned_bits = division.signed_bits = 0;
    bool is_divided = repeat_find(optimizer, &division, optimizer->scope.number);
    Value end = function->blocks.items[optimizer->flow->order.blocks[optimizer->scope.position]].end;
    for (Value later = value; later < MINIMUM(end, value + DIVISION_LOOKAHEAD); later++)
        is_divided |= ir_at(function, later)->opcode == division.opcode &&
                      ir_at(function, later)->a == division.a && ir_at(function, later)->b == division.b;
    if (!is_divided)
        return VALUE_NONE;
    Value quotient = optimizer_settle(optimizer, optimizer_new(optimizer, division));
    return optimizer_binary(optimizer, IR_SUB, division.a,
                            optimizer_binary(optimizer, IR_MUL, quotient, division.b));
}

// Front ends write a sum as `or` where it cannot carry.
static bool simplify_cannot_carry(const Optimizer *optimizer, Value high, Value low) {
    return ir_at(optimizer->function, low)->unsigned_bits <= simplify_low_zeros(optimizer, high);
}

Value simplify_integer(Optimizer *optimizer, Value value) {
    IrInstruction *instruction = ir_at(optimizer->function, value);
    const IrInstruction *a = ir_at(optimizer->function, instruction->a);
    uint64_t bits = 0;
    if (instruction->opcode == IR_OR && (simplify_cannot_carry(optimizer, instruction->a, instruction->b) ||
                                         simplify_cannot_carry(optimizer, instruction->b, instruction->a)))
        instruction->opcode = IR_ADD;
    switch (instruction->opcode) {
    case IR_ADD: return simplify_add(optimizer, *instruction);
    case IR_MUL: return simplify_scale(optimizer, *instruction);
    case IR_SHL:
        return (a->opcode == IR_SUB ? simplify_backward_index : simplify_scale)(optimizer, *instruction);
    case IR_UREM:
    case IR_SREM: return simplify_remainder(optimizer, value);
    case IR_AND:
        return ir_integer_constant(optimizer->function, instruction->b, &bits) &&
                       !(bits_mask(a->unsigned_bits) & ~bits)
                   ? instruction->a
                   : VALUE_NONE;
    case IR_SIGN_EXTEND:
        return a->type == instruction->type && a->signed_bits <= instruction->size * 8 ? instruction->a
                                                                                       : VALUE_NONE;
    default: return VALUE_NONE;
    }
}

bool simplify_shuffle(Optimizer *optimizer, Value value) {
    IrInstruction *shuffle = ir_at(optimizer->function, value);
    if (shuffle->opcode != IR_SHUFFLE || shuffle->a != shuffle->b)
        return false;
    uint8_t *indices = arena_copy(optimizer->builder.arena, shuffle->bytes, IR_VECTOR_BYTES);
    bool is_in_place = true;
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++) {
        if (indices[i] == IR_ANY_BYTE)
            continue;
        indices[i] %= IR_VECTOR_BYTES;
        is_in_place &= indices[i] == i;
    }
    shuffle->bytes = indices;
    return is_in_place;
}
