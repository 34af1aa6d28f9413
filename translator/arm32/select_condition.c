// Comparisons. Flags are never a value: a comparison is made again next to each branch or select that uses
// it. No move that the allocator inserts changes them.
#include "translator/arm32/select.h"

static ArmCondition condition_of(IrPredicate predicate) {
    static const ArmCondition conditions[] = {
        [IR_EQ] = ARM_EQ,  [IR_NE] = ARM_NE,  [IR_UGT] = ARM_HI, [IR_UGE] = ARM_HS, [IR_ULT] = ARM_LO,
        [IR_ULE] = ARM_LS, [IR_SGT] = ARM_GT, [IR_SGE] = ARM_GE, [IR_SLT] = ARM_LT, [IR_SLE] = ARM_LE,
    };
    return conditions[predicate];
}

static ArmCondition condition_is_not_zero(Selector *selector, Value value) {
    const IrInstruction *masking = selector_at(selector, value);
    if (selector_can_fold(selector, value, IR_AND) && arm_takes(ARM_TST, arm_flexible(selector, masking->b)))
        arm_emit_flexible(selector, ARM_TST, VALUE_NONE, masking->a, arm_flexible(selector, masking->b));
    else
        arm_emit_flexible(selector, ARM_CMP, VALUE_NONE, value, (ArmFlexible){0});
    return ARM_NE;
}

static ArmCondition condition_compare_words(Selector *selector, IrPredicate predicate, Value a, Value b) {
    ArmFlexible left = arm_flexible(selector, a), right = arm_flexible(selector, b);
    if (!right.value && !right.number && (predicate == IR_EQ || predicate == IR_NE))
        return condition_is_not_zero(selector, a) ^ (predicate == IR_EQ);
    bool swaps = right.value == b && left.value != a;
    arm_emit_flexible(selector, ARM_CMP, VALUE_NONE, swaps ? b : a, swaps ? left : right);
    return condition_of(swaps ? ir_predicate(predicate)->swapped : predicate);
}

// The flags of the whole subtraction, but for "zero".
static ArmCondition condition_compare_pair(Selector *selector, const IrInstruction *compare) {
    Value unwanted = arm_new_word(selector);
    ArmFlexible low = arm_flexible(selector, compare->a), high = arm_flexible(selector, compare->b);
    if (low.value)
        arm_emit_flexible(selector, ARM_CMP, VALUE_NONE, compare->a, arm_flexible(selector, compare->c));
    else
        arm_emit_flexible(selector, ARM_RSBS, arm_new_word(selector), compare->c, low);
    if (high.value)
        arm_emit_flexible(selector, ARM_SBCS, unwanted, compare->b, arm_flexible(selector, compare->d));
    else
        arm_emit_flexible(selector, ARM_RSCS, unwanted, compare->d, high);
    return condition_of(compare->predicate);
}

static ArmCondition condition_compare_floats(Selector *selector, const IrInstruction *compare) {
    enum { EQUAL = IR_FLOAT_EQUAL, LESS = IR_FLOAT_LESS, GREATER = IR_FLOAT_GREATER };
    static const ArmCondition ordered[] = {
        [EQUAL] = ARM_EQ,
        [GREATER] = ARM_GT,
        [GREATER | EQUAL] = ARM_GE,
        [LESS] = ARM_MI,
        [LESS | EQUAL] = ARM_LS,
        [LESS | GREATER] = ARM_NE,
        [LESS | GREATER | EQUAL] = ARM_VC,
    };
    const IrInstruction *right = selector_at(selector, compare->b);
    bool is_zero = right->opcode == IR_CONSTANT && !right->bits,
         inverts = compare->predicate & IR_FLOAT_UNORDERED;
    unsigned predicate = inverts ? compare->predicate ^ IR_FLOAT_TRUE : compare->predicate;
    arm_emit(selector, (is_zero ? ARM_VCMP_ZERO_F32 : ARM_VCMP_F32) + (compare->from == TYPE_F64), VALUE_NONE,
             compare->a, is_zero ? VALUE_NONE : compare->b);
    arm_begin(selector, ARM_VMRS);
    // No condition means "less or greater". Testing sp against 0 makes an unordered result read as equal.
    if (predicate == (LESS | GREATER))
        arm_begin(selector, ARM_TST)->condition = ARM_VS;
    return ordered[predicate] ^ inverts;
}

static ArmCondition condition_compare(Selector *selector, const IrInstruction *compare) {
    if (compare->opcode == IR_FCMP)
        return condition_compare_floats(selector, compare);
    if (compare->opcode == IR_ICMP_PAIR)
        return condition_compare_pair(selector, compare);
    return condition_compare_words(selector, compare->predicate, compare->a, compare->b);
}

ArmCondition arm_test(Selector *selector, Value condition) {
    return selector_can_repeat_compare(selector, condition)
               ? condition_compare(selector, selector_at(selector, condition))
               : condition_is_not_zero(selector, condition);
}

void arm_select_compare(Selector *selector) {
    ArmCondition condition = condition_compare(selector, selector_at(selector, selector->current));
    arm_move_if(selector, condition, selector->current, selector_new_number(selector, 0),
                (ArmFlexible){.number = 1});
}

// NEON has no conditional instructions, so a vector moves as two doubles.
static void condition_move_floats(Selector *selector, ArmCondition condition, Type type, Value otherwise,
                                  Value chosen) {
    for (unsigned word = type_is_vector(type) ? 4 : 2; word;) {
        word -= 2;
        Value result = word ? selector_new_value(selector, type) : selector->current;
        arm_begin(selector, ARM_VMOV_F64)->condition = (uint8_t)condition;
        arm_overwrite(selector, result, otherwise, word);
        arm_use_words(selector, (ArmWords){chosen, word});
        otherwise = result;
    }
}

// How much it saves to have the value as the operand that is overwritten.
static int condition_overwriting_score(Selector *selector, Value value) {
    ArmFlexible operand =
        arm_is_core(selector, value) ? arm_flexible(selector, value) : (ArmFlexible){.value = value};
    if (operand.value != value)
        return arm_takes(ARM_MOV, operand) ? 0 : 2;
    return machine_is_constant(selector->machine, value) || !selector->is_needed[value] ? 2 : 1;
}

void arm_select_select(Selector *selector, const IrInstruction *select) {
    bool swaps =
        condition_overwriting_score(selector, select->b) > condition_overwriting_score(selector, select->c);
    ArmCondition condition = arm_test(selector, select->a) ^ swaps;
    Value chosen = swaps ? select->c : select->b, otherwise = swaps ? select->b : select->c;
    if (arm_is_core(selector, chosen))
        arm_move_if(selector, condition, selector->current, otherwise, arm_flexible(selector, chosen));
    else
        condition_move_floats(selector, condition, select->type, otherwise, chosen);
}
