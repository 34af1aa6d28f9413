// Arithmetic on 128-bit vectors, with NEON. Like llc, it takes NEON's arithmetic on floats, which flushes
// subnormal numbers to zero.
#include "translator/arm32/select.h"

// The first of each family, and the widest lane that it has.
static const struct {
    ArmForm form;
    unsigned width;
} lane_forms[] = {
    [IR_ADD] = {ARM_VADD_8, 64},  [IR_SUB] = {ARM_VSUB_8, 64},    [IR_MUL] = {ARM_VMUL_8, 32},
    [IR_SHL] = {ARM_VSHL_8, 64},  [IR_LSHR] = {ARM_VSHR_U_8, 64}, [IR_ASHR] = {ARM_VSHR_S_8, 64},
    [IR_ICMP] = {ARM_VCGT_8, 32},
};

// These do not depend on the lanes, or take four floats.
static const ArmForm whole_forms[] = {
    [IR_AND] = ARM_VAND,
    [IR_OR] = ARM_VORR,
    [IR_XOR] = ARM_VEOR,
    [IR_FADD] = ARM_VADD_FLOATS,
    [IR_FSUB] = ARM_VSUB_FLOATS,
    [IR_FMUL] = ARM_VMUL_FLOATS,
    [IR_SITOFP] = ARM_VCVT_TO_FLOATS,
    [IR_FPTOSI] = ARM_VCVT_FROM_FLOATS,
};

bool arm_has_vector_operation(IrOpcode opcode, Type type) {
    if (type_is_float(type))
        return (opcode >= IR_FADD && opcode <= IR_FDIV) || opcode == IR_FSQRT ||
               (opcode == IR_FCMP && type == TYPE_V4F32);
    return opcode < COUNT_OF(lane_forms) && type_width(type) <= lane_forms[opcode].width;
}

static void vector_compare_floats(Selector *selector, Value result, Value a, Value b, unsigned predicate) {
    enum { EQUAL = IR_FLOAT_EQUAL, LESS = IR_FLOAT_LESS, GREATER = IR_FLOAT_GREATER };
    if (predicate & IR_FLOAT_UNORDERED) {
        Value opposite = selector_new_value(selector, TYPE_V4I32);
        vector_compare_floats(selector, opposite, a, b, predicate ^ IR_FLOAT_TRUE);
        arm_emit(selector, ARM_VMVN, result, opposite, VALUE_NONE);
    } else if ((predicate & LESS) && (predicate & GREATER)) {
        Value less = selector_new_value(selector, TYPE_V4I32),
              rest = selector_new_value(selector, TYPE_V4I32);
        vector_compare_floats(selector, less, a, b, LESS);
        vector_compare_floats(selector, rest, a, b, predicate ^ LESS);
        arm_emit(selector, ARM_VORR, result, less, rest);
    } else {
        ArmForm form = predicate == EQUAL  ? ARM_VCEQ_FLOATS
                       : predicate & EQUAL ? ARM_VCGE_FLOATS
                                           : ARM_VCGT_FLOATS;
        arm_emit(selector, form, result, predicate & LESS ? b : a, predicate & LESS ? a : b);
    }
}

static void vector_on_lanes(Selector *selector, const IrInstruction *instruction) {
    IrOpcode opcode = instruction->opcode;
    ArmForm first =
                opcode == IR_ICMP && instruction->predicate == IR_EQ ? ARM_VCEQ_8 : lane_forms[opcode].form,
            form = first + bits_lowest(type_width(instruction->type) / 8);
    uint32_t count;
    if (!arm_number(selector, instruction->b, &count))
        arm_emit(selector, form, selector->current, instruction->a, instruction->b);
    else if (count)
        arm_emit(selector, form, selector->current, instruction->a, VALUE_NONE)->immediate.offset =
            (int32_t)count;
    else
        arm_copy(selector, selector->current, instruction->a);
}

// A float is in the low end of its register already.
static void vector_transfer(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current;
    unsigned count = instruction->type == TYPE_F64 ? 2 : 1;
    ArmWords source = instruction->opcode == IR_FROM_VECTOR ? arm_find_words(selector, instruction->a, count)
                                                            : (ArmWords){instruction->a, 0};
    if (source.first || arm_is_core(selector, result) || arm_is_core(selector, source.value))
        arm_move_words(selector, (ArmWords){result, 0}, VALUE_NONE, source, count);
    else
        arm_copy(selector, result, source.value);
}

static void vector_on_floats(Selector *selector, const IrInstruction *instruction) {
    bool converts = ir_operand_count(instruction) == 1;
    if (type_width(instruction->type) == 64 || (converts && instruction->from == TYPE_V2F64))
        arm_select_float(selector, instruction);
    else
        arm_emit(selector, whole_forms[instruction->opcode], selector->current, instruction->a,
                 converts ? VALUE_NONE : instruction->b);
}

void arm_select_vector(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current, a = instruction->a, b = instruction->b;
    switch (instruction->opcode) {
    case IR_AND ... IR_XOR: arm_emit(selector, whole_forms[instruction->opcode], result, a, b); break;
    case IR_AND_NOT: arm_emit(selector, ARM_VBIC, result, b, a); break;
    case IR_FADD ... IR_FMUL:
    case IR_FPTOSI:
    case IR_SITOFP: vector_on_floats(selector, instruction); break;
    case IR_FDIV:
    case IR_FSQRT:
    case IR_FPEXT:
    case IR_FPTRUNC: arm_select_float(selector, instruction); break;
    case IR_FCMP: vector_compare_floats(selector, result, a, b, instruction->predicate); break;
    case IR_TO_VECTOR:
    case IR_FROM_VECTOR: vector_transfer(selector, instruction); break;
    case IR_SHUFFLE: arm_select_shuffle(selector, instruction); break;
    default: vector_on_lanes(selector, instruction); break;
    }
}
