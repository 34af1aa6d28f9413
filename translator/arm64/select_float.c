// Arithmetic on floats and on vectors of them, and conversions.
#include "translator/arm64/select.h"

// Whether the value is a constant with these bits in each lane of the type.
static bool float_has_bits(const Selector *selector, Value value, Type type, uint64_t bits) {
    const IrInstruction *constant = selector_at(selector, value);
    if (constant->opcode != IR_CONSTANT || !ir_is_wide(constant->type))
        return constant->opcode == IR_CONSTANT && constant->bits == bits;
    for (unsigned offset = 0, size = type_width(type) / 8; offset < IR_VECTOR_BYTES; offset += size)
        if (bits_load(constant->bytes + offset, size) != bits)
            return false;
    return true;
}

static bool float_is_ordinary(Type type) {
    return type_element(type) == TYPE_F32 || type_element(type) == TYPE_F64;
}

static bool float_is_negation(const Selector *selector, const IrInstruction *logic) {
    return logic->opcode == IR_XOR && float_is_ordinary(logic->type) &&
           float_has_bits(selector, logic->b, logic->type, bits_sign(type_width(logic->type)));
}

// Takes the form for scalars.
static void float_emit(Selector *selector, A64Form form, Type type, Value a, Value b) {
    a64_emit(selector, form + type_is_vector(type), a64_lane_size(type), selector->current, a, b);
}

bool a64_select_sign(Selector *selector, const IrInstruction *logic) {
    bool clears = logic->opcode == IR_AND && float_is_ordinary(logic->type) &&
                  float_has_bits(selector, logic->b, logic->type, bits_mask(type_width(logic->type) - 1));
    if (!clears && !float_is_negation(selector, logic))
        return false;
    float_emit(selector, clears ? A64_FABS : A64_FNEG, logic->type, logic->a, VALUE_NONE);
    return true;
}

static bool float_drop_negation(const Selector *selector, Value *value, Type type) {
    const IrInstruction *logic = selector_at(selector, *value);
    if (!selector_is_local(selector, *value) || logic->type != type || !float_is_negation(selector, logic))
        return false;
    *value = logic->a;
    return true;
}

static void float_multiply_add(Selector *selector, const IrInstruction *sum) {
    Value a = sum->a, b = sum->b, c = sum->c;
    unsigned size = a64_lane_size(sum->type);
    bool subtracts =
        float_drop_negation(selector, &a, sum->type) != float_drop_negation(selector, &b, sum->type);
    if (type_is_vector(sum->type)) {
        a64_emit_over(selector, subtracts ? A64_FMLS : A64_FMLA, size, selector->current, c, a, b);
        return;
    }
    bool negates_addend = float_drop_negation(selector, &c, sum->type);
    a64_emit(selector, A64_FMADD + subtracts + 2 * negates_addend, size, selector->current, a, b);
    a64_use(selector, c, A64_A);
}

// The integers have 32 bits, so doubles go by way of wider ones.
static void float_convert_lanes(Selector *selector, const IrInstruction *cast) {
    Value result = selector->current, a = cast->a;
    if (cast->opcode == IR_FPEXT || cast->opcode == IR_FPTRUNC) {
        a64_emit(selector, cast->opcode == IR_FPEXT ? A64_FCVTL : A64_FCVTN, 0, result, a, VALUE_NONE);
    } else if (type_width(cast->type) == type_width(cast->from)) {
        a64_emit(selector, cast->opcode == IR_SITOFP ? A64_SCVTF_LANES : A64_FCVTZS_LANES, A64_SIZE_32,
                 result, a, VALUE_NONE);
    } else {
        Value wide = a64_new_vector(selector);
        a64_emit(selector, cast->opcode == IR_SITOFP ? A64_SXTL : A64_FCVTZS_LANES, A64_SIZE_64, wide, a,
                 VALUE_NONE);
        a64_emit(selector, cast->opcode == IR_SITOFP ? A64_SCVTF_LANES : A64_SQXTN, A64_SIZE_64, result, wide,
                 VALUE_NONE);
    }
}

static void float_convert(Selector *selector, const IrInstruction *cast) {
    static const A64Form forms[] = {
        [IR_SITOFP] = A64_SCVTF_W,  [IR_UITOFP] = A64_UCVTF_W, [IR_FPTOSI] = A64_FCVTZS_W,
        [IR_FPTOUI] = A64_FCVTZU_W, [IR_FPEXT] = A64_FCVT_D_S, [IR_FPTRUNC] = A64_FCVT_S_D,
        [IR_TO_HALF] = A64_FCVT_H};
    A64Form form = cast->from == TYPE_F16
                       ? A64_FCVT_S_H
                       : forms[cast->opcode] + (cast->from == TYPE_I64 || cast->type == TYPE_I64);
    a64_emit(selector, form, a64_lane_size(type_is_float(cast->from) ? cast->from : cast->type),
             selector->current, cast->a, VALUE_NONE);
}

void a64_select_float(Selector *selector, const IrInstruction *instruction) {
    static const A64Form arithmetic[] = {
        [IR_FADD] = A64_FADD, [IR_FSUB] = A64_FSUB, [IR_FMUL] = A64_FMUL, [IR_FDIV] = A64_FDIV};
    static const A64Form roundings[] = {
        [IR_ROUND_TO_EVEN] = A64_FRINTN, [IR_ROUND_DOWN] = A64_FRINTM,   [IR_ROUND_UP] = A64_FRINTP,
        [IR_ROUND_TO_ZERO] = A64_FRINTZ, [IR_ROUND_AS_SET] = A64_FRINTX, [IR_ROUND_QUIETLY] = A64_FRINTI};
    Type type = instruction->type;
    switch (instruction->opcode) {
    case IR_FADD ... IR_FDIV:
        float_emit(selector, arithmetic[instruction->opcode], type, instruction->a, instruction->b);
        break;
    case IR_FSQRT: float_emit(selector, A64_FSQRT, type, instruction->a, VALUE_NONE); break;
    case IR_FROUND:
        float_emit(selector, roundings[instruction->predicate], type, instruction->a, VALUE_NONE);
        break;
    case IR_MULTIPLY_ADD: float_multiply_add(selector, instruction); break;
    default: (type_is_vector(type) ? float_convert_lanes : float_convert)(selector, instruction); break;
    }
}
