// Comparisons. Flags are never a value: a comparison is made again next to each branch or select that uses
// it.
#include "translator/x86/select.h"

// A comparison that is made more than once must leave its loads where they are.
static X86Operand condition_operand(Selector *selector, Value value, unsigned size, bool is_only_use) {
    return is_only_use ? x86_source(selector, value, size) : x86_value(selector, value, size);
}

static X86Condition condition_of(IrPredicate predicate) {
    static const X86Condition conditions[] = {
        [IR_EQ] = X86_EQUAL,    [IR_NE] = X86_NOT_EQUAL,
        [IR_UGT] = X86_ABOVE,   [IR_UGE] = X86_ABOVE_OR_EQUAL,
        [IR_ULT] = X86_BELOW,   [IR_ULE] = X86_BELOW_OR_EQUAL,
        [IR_SGT] = X86_GREATER, [IR_SGE] = X86_GREATER_OR_EQUAL,
        [IR_SLT] = X86_LESS,    [IR_SLE] = X86_LESS_OR_EQUAL,
    };
    return conditions[predicate];
}

// The size of the load that `value` is, if the comparison can do that load; else its own.
static unsigned condition_load_size(const Selector *selector, Value value, bool is_only_use) {
    return is_only_use && selector_can_fold_load(selector, value) ? selector_at(selector, value)->size
                                                                  : x86_size(selector, value);
}

static void condition_with_immediate(Selector *selector, X86Form form, X86Operand operand,
                                     Reference immediate, unsigned size) {
    MachineInstruction *instruction = x86_emit_m(selector, form, operand);
    instruction->size = (uint8_t)size;
    instruction->immediate = immediate;
}

static void condition_test_bits(Selector *selector, const IrInstruction *masking, bool is_only_use) {
    unsigned whole = x86_size(selector, masking->a);
    int32_t number;
    if (!x86_number(selector, masking->b, &number)) {
        x86_emit_rm(selector, X86_TEST_MR, masking->b,
                    condition_operand(selector, masking->a, whole, is_only_use), whole);
        return;
    }
    bool is_in_memory = is_only_use && selector_can_fold_load(selector, masking->a);
    unsigned size = is_in_memory && (uint32_t)number <= UINT8_MAX ? 1 : whole;
    condition_with_immediate(selector, X86_TEST_MI,
                             condition_operand(selector, masking->a, size, is_only_use),
                             x86_number_reference(number), size);
}

static X86Condition condition_compare_words(Selector *selector, IrPredicate predicate, Value a, Value b,
                                            bool is_only_use) {
    unsigned whole = x86_size(selector, a);
    Reference immediate;
    if (!x86_immediate(selector, b, &immediate)) {
        bool folds_left = is_only_use && selector_can_fold_load(selector, a);
        if (folds_left || selector_value(selector, a)->kind == VALUE_INCOMING)
            x86_emit_rm(selector, X86_CMP_MR, b, condition_operand(selector, a, whole, is_only_use), whole);
        else
            x86_emit_rm(selector, X86_CMP_RM, a, condition_operand(selector, b, whole, is_only_use), whole);
        return condition_of(predicate);
    }
    bool is_number = immediate.kind == REFERENCE_NUMBER;
    if (is_number && immediate.offset == 0 && (predicate == IR_EQ || predicate == IR_NE) &&
        selector_can_fold(selector, a, IR_AND)) {
        condition_test_bits(selector, selector_at(selector, a), is_only_use);
        return condition_of(predicate);
    }
    // A narrow load is zero-extended, so if the number is as narrow, neither is negative.
    unsigned size = condition_load_size(selector, a, is_only_use);
    if (size < whole && is_number && immediate.offset >= 0 &&
        (uint32_t)immediate.offset <= bits_mask(size * 8)) {
        predicate = ir_predicate(predicate)->unsigned_form;
        immediate.offset = (int32_t)bits_sign_extend((uint64_t)immediate.offset, size * 8);
    } else {
        size = whole;
    }
    condition_with_immediate(selector, X86_CMP_MI, condition_operand(selector, a, size, is_only_use),
                             immediate, size);
    return condition_of(predicate);
}

static X86Condition condition_compare_pair(Selector *selector, const IrInstruction *compare) {
    Reference immediate;
    Value difference = selector_new_value(selector, ir_at(selector->ir, compare->b)->type);
    condition_compare_words(selector, IR_ULT, compare->a, compare->c, false);
    if (x86_immediate(selector, compare->d, &immediate))
        x86_emit_t(selector, X86_SBB_MI, difference, compare->b)->immediate = immediate;
    else
        x86_emit_tm(selector, X86_SBB_RM, difference, compare->b,
                    x86_value(selector, compare->d, x86_size(selector, difference)));
    return condition_of(compare->predicate);
}

// An unordered result sets the carry, zero and parity flags, and so reads as both "below" and "equal".
static X86Condition condition_compare_floats(Selector *selector, const IrInstruction *compare,
                                             bool is_only_use) {
    static const struct {
        X86Condition condition;
        bool swaps;
    } ordered[] = {
        [IR_FLOAT_EQUAL] = {X86_FLOAT_EQUAL, false},
        [IR_FLOAT_GREATER] = {X86_ABOVE, false},
        [IR_FLOAT_GREATER | IR_FLOAT_EQUAL] = {X86_ABOVE_OR_EQUAL, false},
        [IR_FLOAT_LESS] = {X86_ABOVE, true},
        [IR_FLOAT_LESS | IR_FLOAT_EQUAL] = {X86_ABOVE_OR_EQUAL, true},
        [IR_FLOAT_LESS | IR_FLOAT_GREATER] = {X86_NOT_EQUAL, false},
        [IR_FLOAT_LESS | IR_FLOAT_GREATER | IR_FLOAT_EQUAL] = {X86_NO_PARITY, false},
    };
    bool inverts = compare->predicate & IR_FLOAT_UNORDERED;
    unsigned predicate = inverts ? compare->predicate ^ IR_FLOAT_TRUE : compare->predicate;
    Value a = ordered[predicate].swaps ? compare->b : compare->a,
          b = ordered[predicate].swaps ? compare->a : compare->b;
    if (compare->from == TYPE_F80) {
        x86_push_x87(selector, b, TYPE_F80);
        x86_push_x87(selector, a, TYPE_F80);
        selector_emit(selector, X86_FUCOMIP);
        selector_emit(selector, X86_FPOP);
    } else {
        x86_emit_rm(selector, compare->from == TYPE_F32 ? X86_UCOMISS : X86_UCOMISD, a,
                    condition_operand(selector, b, type_store_size(compare->from), is_only_use), 0);
    }
    return ordered[predicate].condition ^ inverts;
}

static X86Condition condition_compare(Selector *selector, const IrInstruction *compare, bool is_only_use) {
    if (compare->opcode == IR_FCMP)
        return condition_compare_floats(selector, compare, is_only_use);
    if (compare->opcode == IR_ICMP_PAIR)
        return condition_compare_pair(selector, compare);
    return condition_compare_words(selector, compare->predicate, compare->a, compare->b, is_only_use);
}

X86Condition x86_test(Selector *selector, Value condition) {
    if (selector_can_repeat_compare(selector, condition))
        return condition_compare(selector, selector_at(selector, condition),
                                 selector->use_counts[condition] == 1);
    return condition_compare_words(selector, IR_NE, condition, selector_new_number(selector, 0), true);
}

static Value condition_set_byte(Selector *selector, X86Condition condition) {
    Value byte = selector_new_value(selector, TYPE_I32);
    selector_emit(selector, X86_SET_M)->condition = (uint8_t)condition;
    selector_add_operand(selector, byte, ROLE_DEFINE, x86_registers(selector->machine)->bytes, X86_FIELD_RM);
    return byte;
}

void x86_select_compare(Selector *selector) {
    X86Condition condition = condition_compare(selector, selector_at(selector, selector->current), true);
    bool is_equal = condition == X86_FLOAT_EQUAL;
    Value byte = condition_set_byte(selector, condition < X86_FLOAT_EQUAL ? condition
                                              : is_equal                  ? X86_EQUAL
                                                                          : X86_NOT_EQUAL);
    if (condition >= X86_FLOAT_EQUAL) {
        Value parity = condition_set_byte(selector, is_equal ? X86_NO_PARITY : X86_PARITY),
              both = selector_new_value(selector, TYPE_I32);
        x86_arithmetic(selector, is_equal ? X86_AND_RM : X86_OR_RM, both, byte, parity);
        byte = both;
    }
    x86_load(selector, selector->current, x86_value(selector, byte, 1), 1);
}

static void condition_move(Selector *selector, X86Condition condition, Value result, Value otherwise,
                           Value chosen) {
    if (selector_value(selector, result)->register_class == CLASS_VECTOR)
        x86_emit_tm(selector, X86_MOVE_IF, result, otherwise, x86_in_register(chosen))->condition =
            (uint8_t)condition;
    else
        x86_emit_tm(selector, X86_CMOV_RM, result, otherwise,
                    x86_value(selector, chosen, x86_size(selector, result)))
            ->condition = (uint8_t)condition;
}

void x86_select_select(Selector *selector, const IrInstruction *select) {
    if (x86_select_between_floats(selector, select))
        return;
    X86Condition condition = x86_test(selector, select->a);
    Value chosen = select->b, otherwise = select->c;
    // The overwritten operand should be a constant, or a value that ends here.
    bool prefers_other = machine_is_constant(selector->machine, chosen) ||
                         (selector->is_needed[otherwise] && !selector->is_needed[chosen]);
    if (condition == X86_FLOAT_EQUAL || (condition != X86_FLOAT_NOT_EQUAL && prefers_other)) {
        condition ^= 1;
        chosen = select->c;
        otherwise = select->b;
    }
    if (condition == X86_FLOAT_NOT_EQUAL) {
        Value partial = selector_new_value(selector, select->type);
        condition_move(selector, X86_PARITY, partial, otherwise, chosen);
        otherwise = partial;
        condition = X86_NOT_EQUAL;
    }
    condition_move(selector, condition, selector->current, otherwise, chosen);
}
