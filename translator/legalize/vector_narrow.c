// C computes with ints, so a vectorised loop widens its lanes, computes, and narrows them again. This does
// such work in the narrowest lanes that give the same bits. What the wide way has built is dropped if nothing
// uses it.
#include "translator/legalize/legalizer.h"

// An operand that is shared is built again for each use, so the uses are counted.
enum { NARROW_OPERATION_LIMIT = 24, NARROW_NEVER = TYPE_WIDTH_LIMIT };

// Only the current block is searched, so that no work moves into a loop.
static const IrInstruction *narrow_definition(const Legalizer *legalizer, Value value) {
    static const IrInstruction unknown = {0};
    const IrBlock *block = &legalizer->source->blocks.items[legalizer->block];
    const IrInstruction *definition = resume_definition_of(legalizer, value);
    return definition && value >= block->first && value < block->end ? definition : &unknown;
}

static bool narrow_is_number(Legalizer *legalizer, Value value, uint64_t *bits) {
    return value_is_constant(value) &&
           vector_uniform_constant(legalizer, lower_value(legalizer, value), bits);
}

// The width of the lanes that the value is an extension of, or NARROW_NEVER.
static unsigned narrow_origin(Legalizer *legalizer, Value value) {
    const IrInstruction *cast = narrow_definition(legalizer, value);
    if (cast->opcode != IR_ZEXT && cast->opcode != IR_SEXT)
        return NARROW_NEVER;
    Type type = lower_value(legalizer, cast->a).type;
    return vector_has_lanes(legalizer, type) ? type_width(type) : NARROW_NEVER;
}

// How wide the lanes must be for the low `wanted` bits to come out right.
static unsigned narrow_needs(Legalizer *legalizer, Value value, unsigned wanted, unsigned *budget) {
    const IrInstruction *operation = narrow_definition(legalizer, value);
    uint64_t bits = 0;
    if (narrow_is_number(legalizer, value, &bits) || narrow_origin(legalizer, value) != NARROW_NEVER)
        return wanted;
    unsigned first;
    if (!*budget)
        return NARROW_NEVER;
    --*budget;
    switch (operation->opcode) {
    case IR_ADD ... IR_MUL:
    case IR_AND ... IR_XOR:
        if ((first = narrow_needs(legalizer, operation->a, wanted, budget)) == NARROW_NEVER)
            return first;
        wanted = narrow_needs(legalizer, operation->b, wanted, budget);
        return MAXIMUM(first, wanted);
    case IR_SHL ... IR_ASHR:
        if (!narrow_is_number(legalizer, operation->b, &bits) || bits >= type_width(operation->type))
            return NARROW_NEVER;
        first = narrow_needs(legalizer, operation->a,
                             wanted + (operation->opcode == IR_SHL ? 0 : (unsigned)bits), budget);
        return MAXIMUM(first, (unsigned)bits + 1);
    default: return NARROW_NEVER;
    }
}

// For a value that narrow_needs has passed.
static Lowered narrow_build(Legalizer *legalizer, Value value, Type type) {
    const IrInstruction *operation = narrow_definition(legalizer, value);
    uint64_t bits = 0;
    if (narrow_is_number(legalizer, value, &bits))
        return lowered_number(legalizer, type, bits);
    if (operation->opcode == IR_ZEXT || operation->opcode == IR_SEXT)
        return vector_resize(legalizer, lower_value(legalizer, operation->a), type_width(type),
                             operation->opcode == IR_SEXT);
    Lowered a = narrow_build(legalizer, operation->a, type);
    return lower_binary(legalizer, operation->opcode, a, narrow_build(legalizer, operation->b, type));
}

// Whether the value is a number or an extension that lanes of `width` hold whole.
static bool narrow_fits(Legalizer *legalizer, Value value, unsigned width, bool is_signed) {
    uint64_t bits = 0;
    if (narrow_is_number(legalizer, value, &bits)) {
        uint64_t mask = bits_mask(type_width(lower_value(legalizer, value).type));
        return ((bits + (is_signed ? bits_sign(width) : 0)) & mask) <= bits_mask(width);
    }
    unsigned origin = narrow_origin(legalizer, value);
    if (narrow_definition(legalizer, value)->opcode == IR_SEXT)
        return is_signed && origin <= width;
    return origin + is_signed <= width;
}

// How to find the upper half of this product in lanes of `half`, or IR_NONE.
static IrOpcode narrow_high_product(Legalizer *legalizer, const IrInstruction *product, Type half) {
    for (int is_signed = 0; product->opcode == IR_MUL && is_signed < 2; is_signed++) {
        IrOpcode opcode = is_signed ? IR_SMUL_HIGH : IR_UMUL_HIGH;
        if (type_width(half) == 16 && vector_target_has(legalizer, opcode, half) &&
            narrow_fits(legalizer, product->a, 16, is_signed) &&
            narrow_fits(legalizer, product->b, 16, is_signed))
            return opcode;
    }
    return IR_NONE;
}

static bool narrow_multiply(Legalizer *legalizer, const IrInstruction *product, Lowered *result) {
    Type half = type_with_element(product->type, TYPE_I16);
    IrOpcode high = type_width(product->type) == 32 ? narrow_high_product(legalizer, product, half) : IR_NONE;
    if (!high)
        return false;
    Lowered a = narrow_build(legalizer, product->a, half), b = narrow_build(legalizer, product->b, half);
    Lowered low = lower_binary(legalizer, IR_MUL, a, b);
    *result = vector_widen(legalizer, low, lower_binary(legalizer, high, a, b));
    return true;
}

// Finds a and b in a sum of them and 1, in any order.
static bool narrow_find_averaged(Legalizer *legalizer, const IrInstruction *sum, unsigned width,
                                 Value pair[2]) {
    for (unsigned i = 0; sum->opcode == IR_ADD && i < 2; i++) {
        const IrInstruction *inner = narrow_definition(legalizer, sum->operands[i]);
        if (inner->opcode != IR_ADD)
            continue;
        const Value terms[] = {inner->a, inner->b, sum->operands[!i]};
        for (unsigned one = 0; one < COUNT_OF(terms); one++) {
            uint64_t bits = 0;
            pair[0] = terms[(one + 1) % COUNT_OF(terms)];
            pair[1] = terms[(one + 2) % COUNT_OF(terms)];
            if (narrow_is_number(legalizer, terms[one], &bits) && bits == 1 &&
                narrow_fits(legalizer, pair[0], width, false) &&
                narrow_fits(legalizer, pair[1], width, false))
                return true;
        }
    }
    return false;
}

// A right shift that gives the upper half of a product, or a rounded average.
static bool narrow_idiom(Legalizer *legalizer, const IrInstruction *shift, Type type, Lowered *result) {
    uint64_t amount = 0;
    if ((shift->opcode != IR_LSHR && shift->opcode != IR_ASHR) ||
        !narrow_is_number(legalizer, shift->b, &amount))
        return false;
    const IrInstruction *shifted = narrow_definition(legalizer, shift->a);
    Value pair[2] = {shifted->a, shifted->b};
    IrOpcode opcode = amount == type_width(type) ? narrow_high_product(legalizer, shifted, type) : IR_NONE;
    if (amount == 1 && vector_target_has(legalizer, IR_AVERAGE, type) &&
        narrow_find_averaged(legalizer, shifted, type_width(type), pair))
        opcode = IR_AVERAGE;
    if (!opcode)
        return false;
    Lowered a = narrow_build(legalizer, pair[0], type);
    *result = lower_binary(legalizer, opcode, a, narrow_build(legalizer, pair[1], type));
    return true;
}

static bool narrow_truncation(Legalizer *legalizer, Value value, Type type, Lowered *result) {
    const IrInstruction *operation = narrow_definition(legalizer, value);
    if (!operation->opcode || !vector_has_lanes(legalizer, operation->type))
        return false;
    if (narrow_idiom(legalizer, operation, type, result))
        return true;
    unsigned width = (unsigned)bits_round_to_power(
        narrow_needs(legalizer, value, type_width(type), &(unsigned){NARROW_OPERATION_LIMIT}));
    if (width >= type_width(operation->type))
        return false;
    Lowered narrower = narrow_build(legalizer, value, type_with_element(type, type_integer(width)));
    *result = vector_resize(legalizer, narrower, type_width(type), false);
    return true;
}

bool vector_narrow_instruction(Legalizer *legalizer, const IrInstruction *instruction, Lowered *result) {
    if (legalizer->constant_depth || !vector_has_lanes(legalizer, instruction->type))
        return false;
    return instruction->opcode == IR_TRUNC
               ? narrow_truncation(legalizer, instruction->a, instruction->type, result)
               : narrow_multiply(legalizer, instruction, result);
}
