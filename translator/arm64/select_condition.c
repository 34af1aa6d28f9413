// Comparisons. Flags are never a value: a comparison is made again next to each branch or select that uses
// it. No move that the allocator inserts changes them.
#include "translator/arm64/select.h"

static A64Condition condition_of(IrPredicate predicate) {
    static const A64Condition conditions[] = {
        [IR_EQ] = A64_EQ,  [IR_NE] = A64_NE,  [IR_UGT] = A64_HI, [IR_UGE] = A64_HS, [IR_ULT] = A64_LO,
        [IR_ULE] = A64_LS, [IR_SGT] = A64_GT, [IR_SGE] = A64_GE, [IR_SLT] = A64_LT, [IR_SLE] = A64_LE,
    };
    return conditions[predicate];
}

static A64Condition condition_is_not_zero(Selector *selector, Value value) {
    const IrInstruction *masking = selector_at(selector, value);
    if (selector_can_fold(selector, value, IR_AND))
        a64_emit_logic(selector, A64_ANDS, A64_REGISTER_31, masking->a, masking->b);
    else
        a64_emit(selector, A64_SUBS_NUMBER, a64_size(selector, value), A64_REGISTER_31, value, VALUE_NONE);
    return A64_NE;
}

static bool condition_tests_zero(const Selector *selector, const IrInstruction *compare) {
    return compare->opcode == IR_ICMP && (compare->predicate == IR_EQ || compare->predicate == IR_NE) &&
           a64_or_zero(selector, compare->b) == A64_REGISTER_31;
}

static A64Condition condition_compare_floats(Selector *selector, const IrInstruction *compare) {
    enum { EQUAL = IR_FLOAT_EQUAL, LESS = IR_FLOAT_LESS, GREATER = IR_FLOAT_GREATER };
    static const A64Condition ordered[] = {
        [EQUAL] = A64_EQ,
        [GREATER] = A64_GT,
        [GREATER | EQUAL] = A64_GE,
        [LESS] = A64_MI,
        [LESS | EQUAL] = A64_LS,
        [LESS | GREATER] = A64_VC,
        [LESS | GREATER | EQUAL] = A64_VC,
    };
    const IrInstruction *right = selector_at(selector, compare->b);
    bool is_zero = right->opcode == IR_CONSTANT && !right->bits,
         inverts = compare->predicate & IR_FLOAT_UNORDERED;
    unsigned predicate = inverts ? compare->predicate ^ IR_FLOAT_TRUE : compare->predicate,
             size = a64_lane_size(compare->from);
    a64_emit(selector, is_zero ? A64_FCMP_ZERO : A64_FCMP, size, VALUE_NONE, compare->a,
             is_zero ? VALUE_NONE : compare->b);
    // No condition means "less or greater".
    if (predicate == (LESS | GREATER))
        a64_emit(selector, A64_FCCMP, size, VALUE_NONE, compare->a, compare->b);
    return ordered[predicate] ^ inverts;
}

static A64Condition condition_compare(Selector *selector, const IrInstruction *compare) {
    if (compare->opcode == IR_FCMP)
        return condition_compare_floats(selector, compare);
    if (condition_tests_zero(selector, compare))
        return condition_is_not_zero(selector, compare->a) ^ (compare->predicate == IR_EQ);
    bool is_pair = compare->opcode == IR_ICMP_PAIR;
    a64_emit_sum(selector, A64_SUBS, A64_REGISTER_31, compare->a, is_pair ? compare->c : compare->b);
    // The flags of the whole subtraction, but for "zero".
    if (is_pair)
        a64_emit(selector, A64_SBCS, A64_SIZE_64, A64_REGISTER_31, a64_or_zero(selector, compare->b),
                 a64_or_zero(selector, compare->d));
    return condition_of(compare->predicate);
}

// Sets the flags, and returns the condition under which the value is true.
static A64Condition condition_test(Selector *selector, Value condition) {
    return selector_can_repeat_compare(selector, condition)
               ? condition_compare(selector, selector_at(selector, condition))
               : condition_is_not_zero(selector, condition);
}

static void condition_branch_on_bit(Selector *selector, Value value, unsigned bit, bool if_set) {
    a64_emit(selector, if_set ? A64_TBNZ : A64_TBZ, bit < 32 ? A64_SIZE_32 : A64_SIZE_64, VALUE_NONE,
             VALUE_NONE, VALUE_NONE)
        ->scale = (uint8_t)bit;
    a64_use(selector, value, A64_D);
}

static void condition_branch_on_zero(Selector *selector, Value value, bool unless_zero) {
    const IrInstruction *masking = selector_at(selector, value), *mask;
    if (selector_can_fold(selector, value, IR_AND) &&
        (mask = selector_at(selector, masking->b))->opcode == IR_CONSTANT && bits_is_single(mask->bits)) {
        condition_branch_on_bit(selector, masking->a, bits_lowest(mask->bits), unless_zero);
        return;
    }
    a64_emit(selector, unless_zero ? A64_CBNZ : A64_CBZ, a64_size(selector, value), VALUE_NONE, VALUE_NONE,
             VALUE_NONE);
    a64_use(selector, value, A64_D);
}

void a64_select_branch(Selector *selector, Value condition) {
    const IrInstruction *compare = selector_at(selector, condition);
    int64_t number = 0;
    if (!selector_can_repeat_compare(selector, condition)) {
        condition_branch_on_zero(selector, condition, true);
    } else if (condition_tests_zero(selector, compare)) {
        condition_branch_on_zero(selector, compare->a, compare->predicate == IR_NE);
    } else if (compare->opcode == IR_ICMP && a64_number(selector, compare->b, &number) &&
               ((compare->predicate == IR_SLT && !number) ||
                (compare->predicate == IR_SGT && number == -1))) {
        condition_branch_on_bit(selector, compare->a, type_width(compare->from) - 1, !number);
    } else {
        A64Condition holds = condition_compare(selector, compare);
        selector_emit(selector, A64_B_IF)->condition = (uint8_t)holds;
    }
}

void a64_select_compare(Selector *selector) {
    A64Condition condition = condition_compare(selector, selector_at(selector, selector->current));
    a64_emit(selector, A64_CSINC, A64_SIZE_32, selector->current, A64_REGISTER_31, A64_REGISTER_31)
        ->condition = (uint8_t)(condition ^ 1);
}

// The second choice may also be 1 or -1 without a register.
static A64Form condition_choice_form(const Selector *selector, Value value) {
    int64_t number = 0;
    return !a64_number(selector, value, &number) ? A64_CSEL
           : number == 1                         ? A64_CSINC
           : number == -1                        ? A64_CSINV
                                                 : A64_CSEL;
}

static void condition_choose_integer(Selector *selector, A64Condition condition, Value if_true,
                                     Value if_false) {
    A64Form form = condition_choice_form(selector, if_false);
    if (form == A64_CSEL && condition_choice_form(selector, if_true) != A64_CSEL)
        condition_choose_integer(selector, condition ^ 1, if_false, if_true);
    else
        a64_emit(selector, form, a64_size(selector, selector->current), selector->current,
                 a64_or_zero(selector, if_true),
                 form == A64_CSEL ? a64_or_zero(selector, if_false) : A64_REGISTER_31)
            ->condition = (uint8_t)condition;
}

static void condition_choose_vector(Selector *selector, A64Condition condition, Value if_true,
                                    Value if_false) {
    Value word = a64_new_word(selector), mask = a64_new_vector(selector);
    a64_emit(selector, A64_CSINV, A64_SIZE_32, word, A64_REGISTER_31, A64_REGISTER_31)->condition =
        (uint8_t)(condition ^ 1);
    a64_emit(selector, A64_DUP_WORD, 0, mask, word, VALUE_NONE);
    a64_emit_over(selector, A64_BSL, 0, selector->current, mask, if_true, if_false);
}

void a64_select_select(Selector *selector, const IrInstruction *select) {
    A64Condition condition = condition_test(selector, select->a);
    if (type_is_scalar_integer(select->type))
        condition_choose_integer(selector, condition, select->b, select->c);
    else if (ir_is_wide(select->type))
        condition_choose_vector(selector, condition, select->b, select->c);
    else
        a64_emit(selector, A64_FCSEL, a64_lane_size(select->type), selector->current, select->b, select->c)
            ->condition = (uint8_t)condition;
}
