// Arithmetic on words.
#include "translator/arm32/select.h"

#include <assert.h>

// Whether the value saves an instruction by being the second operand.
static bool integer_folds(Selector *selector, ArmForm form, Value value) {
    ArmFlexible operand = arm_flexible(selector, value);
    return operand.value != value && arm_takes(form, operand);
}

// `reversed` does the same with the operands exchanged.
static void integer_binary(Selector *selector, ArmForm form, ArmForm reversed, Value result, Value a,
                           Value b) {
    if (!integer_folds(selector, form, b) && integer_folds(selector, reversed, a))
        arm_emit_flexible(selector, reversed, result, b, arm_flexible(selector, a));
    else
        arm_emit_flexible(selector, form, result, a, arm_flexible(selector, b));
}

// A product with one more or less than a power of two is a single addition.
static bool integer_multiply_by_shift(Selector *selector, const IrInstruction *product, ArmForm *form,
                                      ArmFlexible *shifted) {
    uint32_t number;
    if (!arm_number(selector, product->b, &number) ||
        !(bits_is_single(number - 1) || bits_is_single(number + 1)))
        return false;
    *form = bits_is_single(number - 1) ? ARM_ADD : ARM_RSB;
    *shifted =
        (ArmFlexible){product->a, .amount = (uint8_t)bits_lowest(*form == ARM_ADD ? number - 1 : number + 1)};
    return true;
}

static void integer_multiply(Selector *selector, const IrInstruction *product) {
    ArmForm form;
    ArmFlexible shifted;
    if (integer_multiply_by_shift(selector, product, &form, &shifted))
        arm_emit_flexible(selector, form, selector->current, product->a, shifted);
    else
        arm_emit(selector, ARM_MUL, selector->current, product->a, product->b);
}

static bool integer_accumulate(Selector *selector, ArmForm form, Value total, Value value) {
    const IrInstruction *product = selector_at(selector, value);
    ArmForm cheaper;
    ArmFlexible shifted;
    if (!selector_can_fold(selector, value, IR_MUL) ||
        integer_multiply_by_shift(selector, product, &cheaper, &shifted))
        return false;
    arm_emit(selector, form, selector->current, product->a, product->b);
    arm_use(selector, total);
    return true;
}

static bool integer_is_inverted(Selector *selector, const IrInstruction *instruction) {
    uint32_t number;
    return instruction->opcode == IR_XOR && arm_number(selector, instruction->b, &number) &&
           number == UINT32_MAX;
}

static bool integer_clear_bits(Selector *selector, Value value, Value mask) {
    const IrInstruction *inverse = selector_at(selector, mask);
    if (!selector_can_fold(selector, mask, IR_XOR) || !integer_is_inverted(selector, inverse))
        return false;
    arm_emit_flexible(selector, ARM_BIC, selector->current, value, arm_flexible(selector, inverse->a));
    return true;
}

static void integer_extract(Selector *selector, ArmForm form, Value value, unsigned first, unsigned width) {
    MachineInstruction *instruction = arm_emit(selector, form, selector->current, value, VALUE_NONE);
    instruction->scale = (uint8_t)first;
    instruction->immediate.offset = (int32_t)width;
}

// The low `width` bits of a value, which may itself be shifted down.
static void integer_extract_low(Selector *selector, ArmForm form, Value value, unsigned width) {
    ArmFlexible source = arm_flexible(selector, value);
    if (source.value && !source.count && source.shift != ARM_LSL && source.amount + width <= 32)
        integer_extract(selector, form, source.value, source.amount, width);
    else if (form == ARM_SBFX)
        arm_emit(selector, width == 8 ? ARM_SXTB : ARM_SXTH, selector->current, value, VALUE_NONE);
    else if (width <= 8)
        arm_emit_flexible(selector, ARM_AND, selector->current, value,
                          (ArmFlexible){.number = (uint32_t)bits_mask(width)});
    else
        integer_extract(selector, form, value, 0, width);
}

static void integer_and(Selector *selector, Value a, Value b) {
    uint32_t mask;
    if (arm_number(selector, b, &mask) && mask && bits_is_single(mask + 1))
        integer_extract_low(selector, ARM_UBFX, a, bits_length(mask));
    else if (!integer_clear_bits(selector, a, b) && !integer_clear_bits(selector, b, a))
        integer_binary(selector, ARM_AND, ARM_AND, selector->current, a, b);
}

static void integer_sign_extend(Selector *selector, const IrInstruction *extension) {
    const IrInstruction *load = selector_at(selector, extension->a);
    ArmForm form = extension->size == 1 ? ARM_LDRSB : ARM_LDRSH;
    if (selector_can_fold_load(selector, extension->a) && load->size == extension->size &&
        !(load->flags & IR_ATOMIC))
        arm_load(selector, form, selector->current, arm_address(selector, form, load->a, 0));
    else
        integer_extract_low(selector, ARM_SBFX, extension->a, extension->size * 8U);
}

// A shift to the left and then further to the right extracts a field.
static void integer_shift(Selector *selector, const IrInstruction *instruction, ArmShift shift) {
    ArmFlexible outer = arm_shifted(selector, instruction->a, shift, instruction->b),
                inner = arm_flexible(selector, instruction->a);
    if (outer.shift != ARM_LSL && inner.shift == ARM_LSL && inner.amount && inner.amount <= outer.amount)
        integer_extract(selector, shift == ARM_ASR ? ARM_SBFX : ARM_UBFX, inner.value,
                        outer.amount - inner.amount, 32U - outer.amount);
    else
        arm_emit_flexible(selector, ARM_MOV, selector->current, VALUE_NONE, outer);
}

static Value integer_rest_of_word(Selector *selector, Value count) {
    uint32_t number;
    if (arm_number(selector, count, &number))
        return selector_new_number(selector, (int32_t)(32 - number));
    Value rest = arm_new_word(selector);
    arm_emit_flexible(selector, ARM_RSB, rest, count, (ArmFlexible){.number = 32});
    return rest;
}

// A constant count is not 0. A shift by a register that holds 32 gives 0, as the other half then must.
static void integer_funnel(Selector *selector, const IrInstruction *funnel) {
    bool is_left = funnel->opcode == IR_FUNNEL_LEFT, rotates = funnel->a == funnel->b;
    Value rest = is_left || !rotates ? integer_rest_of_word(selector, funnel->c) : VALUE_NONE;
    Value up = is_left ? funnel->c : rest, down = is_left ? rest : funnel->c;
    if (rotates) {
        arm_emit_flexible(selector, ARM_MOV, selector->current, VALUE_NONE,
                          arm_shifted(selector, funnel->a, ARM_ROR, down));
        return;
    }
    Value high = arm_new_word(selector);
    arm_emit_flexible(selector, ARM_MOV, high, VALUE_NONE, arm_shifted(selector, funnel->a, ARM_LSL, up));
    arm_emit_flexible(selector, ARM_ORR, selector->current, high,
                      arm_shifted(selector, funnel->b, ARM_LSR, down));
}

static void integer_divide(Selector *selector, const IrInstruction *division) {
    bool is_signed = division->opcode == IR_SDIV || division->opcode == IR_SREM;
    Value quotient = division->opcode <= IR_SDIV ? selector->current : arm_new_word(selector);
    arm_emit(selector, is_signed ? ARM_SDIV : ARM_UDIV, quotient, division->a, division->b);
    if (quotient == selector->current)
        return;
    arm_emit(selector, ARM_MLS, selector->current, quotient, division->b);
    arm_use(selector, division->a);
}

static void integer_with_two_results(Selector *selector, const IrInstruction *instruction) {
    Value low = selector->current, high = low + 1;
    if (instruction->opcode == IR_ADD_PAIR) {
        integer_binary(selector, ARM_ADDS, ARM_ADDS, low, instruction->a, instruction->c);
        integer_binary(selector, ARM_ADC, ARM_ADC, high, instruction->b, instruction->d);
    } else if (instruction->opcode == IR_SUB_PAIR) {
        integer_binary(selector, ARM_SUBS, ARM_RSBS, low, instruction->a, instruction->c);
        integer_binary(selector, ARM_SBC, ARM_RSC, high, instruction->b, instruction->d);
    } else {
        arm_begin(selector, instruction->opcode == IR_SMUL_WIDE ? ARM_SMULL : ARM_UMULL);
        arm_define(selector, low);
        arm_define(selector, high);
        arm_use(selector, instruction->a);
        arm_use(selector, instruction->b);
    }
}

static void integer_count_trailing_zeros(Selector *selector, Value value) {
    Value reversed = arm_new_word(selector);
    arm_emit(selector, ARM_RBIT, reversed, value, VALUE_NONE);
    arm_emit(selector, ARM_CLZ, selector->current, reversed, VALUE_NONE);
}

void arm_select_integer(Selector *selector, const IrInstruction *instruction) {
    Value result = selector->current, a = instruction->a, b = instruction->b;
    switch (instruction->opcode) {
    case IR_ADD:
        if (!integer_accumulate(selector, ARM_MLA, a, b) && !integer_accumulate(selector, ARM_MLA, b, a))
            integer_binary(selector, ARM_ADD, ARM_ADD, result, a, b);
        break;
    case IR_SUB:
        if (!integer_accumulate(selector, ARM_MLS, a, b))
            integer_binary(selector, ARM_SUB, ARM_RSB, result, a, b);
        break;
    case IR_MUL: integer_multiply(selector, instruction); break;
    case IR_UDIV ... IR_SREM: integer_divide(selector, instruction); break;
    case IR_SHL: integer_shift(selector, instruction, ARM_LSL); break;
    case IR_LSHR: integer_shift(selector, instruction, ARM_LSR); break;
    case IR_ASHR: integer_shift(selector, instruction, ARM_ASR); break;
    case IR_AND: integer_and(selector, a, b); break;
    case IR_OR: integer_binary(selector, ARM_ORR, ARM_ORR, result, a, b); break;
    case IR_XOR:
        if (integer_is_inverted(selector, instruction))
            arm_emit_flexible(selector, ARM_MVN, result, VALUE_NONE, arm_flexible(selector, a));
        else
            integer_binary(selector, ARM_EOR, ARM_EOR, result, a, b);
        break;
    case IR_SIGN_EXTEND: integer_sign_extend(selector, instruction); break;
    case IR_FUNNEL_LEFT:
    case IR_FUNNEL_RIGHT: integer_funnel(selector, instruction); break;
    case IR_LEADING_ZEROS: arm_emit(selector, ARM_CLZ, result, a, VALUE_NONE); break;
    case IR_TRAILING_ZEROS: integer_count_trailing_zeros(selector, a); break;
    case IR_BYTE_SWAP: arm_emit(selector, ARM_REV, result, a, VALUE_NONE); break;
    case IR_ADD_PAIR:
    case IR_SUB_PAIR:
    case IR_UMUL_WIDE:
    case IR_SMUL_WIDE: integer_with_two_results(selector, instruction); break;
    default: assert(!"an integer operation that ARM does not select");
    }
}
