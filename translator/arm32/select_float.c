// VFP arithmetic, on scalars and on the lanes of vectors, and moves between the banks of registers.
#include "translator/arm32/select.h"

// For single precision.
static const ArmForm float_forms[] = {
    [IR_FADD] = ARM_VADD_F32,       [IR_FSUB] = ARM_VSUB_F32,       [IR_FMUL] = ARM_VMUL_F32,
    [IR_FDIV] = ARM_VDIV_F32,       [IR_FSQRT] = ARM_VSQRT_F32,     [IR_FPTOSI] = ARM_VCVT_S32_F32,
    [IR_FPTOUI] = ARM_VCVT_U32_F32, [IR_SITOFP] = ARM_VCVT_F32_S32, [IR_UITOFP] = ARM_VCVT_F32_U32,
};

void arm_move_words(Selector *selector, ArmWords to, Value old, ArmWords from, unsigned count) {
    arm_begin(selector, arm_is_core(selector, to.value)     ? ARM_VMOV_FROM_WORD
                        : arm_is_core(selector, from.value) ? ARM_VMOV_TO_WORD
                        : count == 1                        ? ARM_VMOV_F32
                                                            : ARM_VMOV_F64);
    arm_overwrite(selector, to.value, old, to.first);
    arm_use_words(selector, from);
}

void arm_split(Selector *selector, const Value *words, Value value, unsigned count) {
    if (count == 1)
        arm_move_words(selector, (ArmWords){words[0], 0}, VALUE_NONE, (ArmWords){value, 0}, 1);
    for (unsigned i = 0; i + 1 < count; i += 2) {
        arm_begin(selector, ARM_VMOV_FROM_PAIR);
        arm_define(selector, words[i]);
        arm_define(selector, words[i + 1]);
        arm_use_words(selector, (ArmWords){value, i});
    }
}

void arm_join(Selector *selector, Value result, const Value *words, unsigned count) {
    if (count == 1)
        arm_move_words(selector, (ArmWords){result, 0}, VALUE_NONE, (ArmWords){words[0], 0}, 1);
    Value old = VALUE_NONE;
    for (unsigned i = 0; i + 1 < count; i += 2) {
        Value next = i + 2 < count ? selector_new_value(selector, TYPE_V4I32) : result;
        arm_begin(selector, ARM_VMOV_TO_PAIR);
        arm_overwrite(selector, next, old, i);
        arm_use(selector, words[i]);
        arm_use(selector, words[i + 1]);
        old = next;
    }
}

static void float_to_words(Selector *selector, Value *words, Value value, unsigned count) {
    const IrInstruction *source = selector_at(selector, value);
    for (unsigned i = 0; i < count; i++)
        words[i] = source->opcode == IR_CONSTANT
                       ? selector_new_number(selector, (int32_t)(source->bits >> 32 * i))
                       : arm_new_word(selector);
    if (source->opcode != IR_CONSTANT)
        arm_split(selector, words, value, count);
}

static bool float_is_negation(Selector *selector, const IrInstruction *logic) {
    if (logic->opcode != IR_XOR)
        return false;
    const IrInstruction *mask = selector_at(selector, logic->b);
    return mask->opcode == IR_CONSTANT && mask->bits == bits_sign(type_width(logic->type));
}

// VFP can only flip or clear the sign. Anything else is done in core registers.
static void float_logic(Selector *selector, const IrInstruction *logic) {
    static const ArmForm forms[] = {[IR_AND] = ARM_AND, [IR_OR] = ARM_ORR, [IR_XOR] = ARM_EOR};
    const IrInstruction *mask = selector_at(selector, logic->b);
    unsigned width = type_width(logic->type), count = logic->type == TYPE_F64 ? 2 : 1;
    bool flips = float_is_negation(selector, logic),
         clears = logic->opcode == IR_AND && mask->bits == bits_mask(width - 1);
    if (mask->opcode == IR_CONSTANT && (flips || clears)) {
        arm_emit(selector, (flips ? ARM_VNEG_F32 : ARM_VABS_F32) + count - 1, selector->current, logic->a,
                 VALUE_NONE);
        return;
    }
    Value left[2], right[2], combined[2];
    float_to_words(selector, left, logic->a, count);
    float_to_words(selector, right, logic->b, count);
    for (unsigned i = 0; i < count; i++) {
        combined[i] = arm_new_word(selector);
        arm_emit_flexible(selector, forms[logic->opcode], combined[i], left[i],
                          arm_flexible(selector, right[i]));
    }
    arm_join(selector, selector->current, combined, count);
}

static ArmForm float_form(const IrInstruction *instruction, Type from) {
    if (instruction->opcode == IR_FPEXT || instruction->opcode == IR_FPTRUNC)
        return instruction->opcode == IR_FPEXT ? ARM_VCVT_F64_F32 : ARM_VCVT_F32_F64;
    return float_forms[instruction->opcode] + (type_width(from) == 64 || type_width(instruction->type) == 64);
}

// One instruction for each lane; a scalar has one.
static void float_each_lane(Selector *selector, const IrInstruction *instruction, Value result, Value a) {
    bool converts = ir_operand_count(instruction) == 1 && instruction->opcode != IR_FSQRT;
    Type type = instruction->type, from = converts ? instruction->from : type;
    unsigned to_words = type_width(type) / 32, from_words = type_width(from) / 32;
    unsigned lanes = type_is_vector(type) ? MINIMUM(type_lanes(type), type_lanes(from)) : 1;
    Value old = VALUE_NONE;
    for (unsigned lane = 0; lane < lanes; lane++) {
        Value next = lane + 1 < lanes ? selector_new_value(selector, type) : result;
        arm_begin(selector, float_form(instruction, from));
        arm_overwrite(selector, next, old, lane * to_words);
        arm_use_words(selector, (ArmWords){a, lane * from_words});
        if (ir_operand_count(instruction) > 1)
            arm_use_words(selector, (ArmWords){instruction->b, lane * from_words});
        old = next;
    }
}

// VFP converts integers that are in its own registers.
static void float_arithmetic(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current, input = instruction->a;
    if (arm_is_core(selector, input)) {
        input = selector_new_value(selector, TYPE_F32);
        arm_join(selector, input, &instruction->a, 1);
    }
    if (arm_is_core(selector, result))
        result = selector_new_value(selector, TYPE_F32);
    float_each_lane(selector, instruction, result, input);
    if (result != selector->current)
        arm_split(selector, &selector->current, result, 1);
}

static bool float_accumulate(Selector *selector, bool subtracts, Value total, Value value) {
    const IrInstruction *product = selector_at(selector, value);
    if (type_is_vector(product->type) || !selector_can_fold(selector, value, IR_FMUL))
        return false;
    Value factors[] = {product->a, product->b};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        const IrInstruction *factor = selector_at(selector, factors[i]);
        if (selector_is_local(selector, factors[i]) && float_is_negation(selector, factor)) {
            factors[i] = factor->a;
            subtracts = !subtracts;
        }
    }
    arm_begin(selector, (subtracts ? ARM_VMLS_F32 : ARM_VMLA_F32) + (product->type == TYPE_F64));
    arm_overwrite(selector, selector->current, total, 0);
    arm_use(selector, factors[0]);
    arm_use(selector, factors[1]);
    return true;
}

void arm_select_float(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current;
    switch (instruction->opcode) {
    case IR_AND ... IR_XOR: float_logic(selector, instruction); break;
    case IR_FADD:
        if (!float_accumulate(selector, false, instruction->a, instruction->b) &&
            !float_accumulate(selector, false, instruction->b, instruction->a))
            float_arithmetic(selector, instruction);
        break;
    case IR_FSUB:
        if (!float_accumulate(selector, true, instruction->a, instruction->b))
            float_arithmetic(selector, instruction);
        break;
    case IR_FLOAT_TO_WORDS:
        arm_split(selector, (Value[]){result, result + 1}, instruction->a,
                  selector_at(selector, instruction->a)->type == TYPE_F64 ? 2 : 1);
        break;
    case IR_FLOAT_FROM_WORDS:
        arm_join(selector, result, instruction->operands, type_width(instruction->type) / 32);
        break;
    default: float_arithmetic(selector, instruction); break;
    }
}
