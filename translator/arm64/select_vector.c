// Integer arithmetic, logic and comparisons on 128-bit vectors.
#include "translator/arm64/select.h"

static const A64Form lane_forms[IR_OPCODE_COUNT] = {
    [IR_ADD] = A64_ADD_LANES,       [IR_SUB] = A64_SUB_LANES,
    [IR_MUL] = A64_MUL_LANES,       [IR_SHL] = A64_SHL,
    [IR_LSHR] = A64_USHR,           [IR_ASHR] = A64_SSHR,
    [IR_AND] = A64_AND_BYTES,       [IR_OR] = A64_ORR_BYTES,
    [IR_XOR] = A64_EOR_BYTES,       [IR_ICMP] = A64_CMGT,
    [IR_UMUL_HIGH] = A64_UMULL_LOW, [IR_SMUL_HIGH] = A64_SMULL_LOW,
    [IR_UADD_SATURATE] = A64_UQADD, [IR_SADD_SATURATE] = A64_SQADD,
    [IR_USUB_SATURATE] = A64_UQSUB, [IR_SSUB_SATURATE] = A64_SQSUB,
    [IR_AVERAGE] = A64_URHADD,      [IR_SHIFT_LANES] = A64_USHL,
};

bool a64_has_vector_operation(IrOpcode opcode, Type type) {
    if (type_is_float(type))
        return (opcode >= IR_FADD && opcode <= IR_FDIV) || opcode == IR_FSQRT || opcode == IR_FCMP;
    return lane_forms[opcode] &&
           (type_width(type) < 64 || a64_forms[lane_forms[opcode]].sizing != A64_NARROW_LANES);
}

static void vector_compare_floats(Selector *selector, Value result, const IrInstruction *compare,
                                  unsigned predicate) {
    enum { EQUAL = IR_FLOAT_EQUAL, LESS = IR_FLOAT_LESS, GREATER = IR_FLOAT_GREATER };
    if (predicate & IR_FLOAT_UNORDERED) {
        Value opposite = a64_new_vector(selector);
        vector_compare_floats(selector, opposite, compare, predicate ^ IR_FLOAT_TRUE);
        a64_emit(selector, A64_MVN_BYTES, 0, result, opposite, VALUE_NONE);
    } else if ((predicate & LESS) && (predicate & GREATER)) {
        Value less = a64_new_vector(selector), rest = a64_new_vector(selector);
        vector_compare_floats(selector, less, compare, LESS);
        vector_compare_floats(selector, rest, compare, predicate ^ LESS);
        a64_emit(selector, A64_ORR_BYTES, 0, result, less, rest);
    } else {
        A64Form form = predicate == EQUAL ? A64_FCMEQ : predicate & EQUAL ? A64_FCMGE : A64_FCMGT;
        bool swaps = predicate & LESS;
        a64_emit(selector, form, a64_lane_size(compare->from), result, compare->operands[swaps],
                 compare->operands[!swaps]);
    }
}

static void vector_multiply_high(Selector *selector, const IrInstruction *product) {
    unsigned size = a64_lane_size(product->type);
    Value halves[] = {a64_new_vector(selector), a64_new_vector(selector)};
    for (unsigned i = 0; i < COUNT_OF(halves); i++)
        a64_emit(selector, lane_forms[product->opcode] + i, size, halves[i], product->a, product->b);
    a64_emit(selector, A64_UZP2, size, selector->current, halves[0], halves[1]);
}

// The legaliser writes a choice by a mask as (a & mask) | (~mask & b).
static bool vector_choose(Selector *selector, const IrInstruction *either) {
    const IrInstruction *chosen = selector_at(selector, either->a), *other = selector_at(selector, either->b);
    if (either->opcode != IR_OR || !selector_can_fold(selector, either->a, IR_AND) ||
        !selector_can_fold(selector, either->b, IR_AND_NOT) || chosen->b != other->a)
        return false;
    a64_emit_over(selector, A64_BSL, 0, selector->current, other->a, chosen->a, other->b);
    return true;
}

static void vector_shift(Selector *selector, const IrInstruction *shift) {
    int64_t count = 0;
    if (a64_number(selector, shift->b, &count) && count)
        a64_emit(selector, lane_forms[shift->opcode], a64_lane_size(shift->type), selector->current, shift->a,
                 VALUE_NONE)
            ->immediate.offset = (int32_t)count;
    else
        a64_copy(selector, selector->current, shift->a);
}

void a64_select_vector(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current, a = instruction->a, b = instruction->b;
    A64Form form = lane_forms[instruction->opcode];
    unsigned size = a64_lane_size(instruction->type);
    switch (instruction->opcode) {
    case IR_AND ... IR_XOR:
        if (!a64_select_sign(selector, instruction) && !vector_choose(selector, instruction))
            a64_emit(selector, form, 0, result, a, b);
        break;
    case IR_AND_NOT: a64_emit(selector, A64_BIC_BYTES, 0, result, b, a); break;
    case IR_SHL ... IR_ASHR: vector_shift(selector, instruction); break;
    case IR_SHIFT_LANES:
        a64_emit(selector, instruction->predicate ? A64_SSHL : form, size, result, a, b);
        break;
    case IR_ICMP:
        a64_emit(selector, instruction->predicate == IR_EQ ? A64_CMEQ : form, size, result, a, b);
        break;
    case IR_FCMP: vector_compare_floats(selector, result, instruction, instruction->predicate); break;
    case IR_UMUL_HIGH:
    case IR_SMUL_HIGH: vector_multiply_high(selector, instruction); break;
    case IR_TO_VECTOR:
        if (a64_is_integer(selector, a))
            a64_emit(selector, A64_FMOV_FROM_WORD, a64_size(selector, a), result, a, VALUE_NONE);
        else
            a64_copy(selector, result, a);
        break;
    default: a64_emit(selector, form, size, result, a, b); break;
    }
}
