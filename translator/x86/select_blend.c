// Choosing between values in vector registers without a branch.
#include "translator/x86/select.h"

// min gives its first operand if that is less than the second, and max if it is greater. Otherwise, NaNs and
// zeros included, both give the second.
static const struct {
    Type type;
    X86Form minimum, maximum;
} extremes[] = {
    {TYPE_F32, X86_MINSS, X86_MAXSS},     {TYPE_F64, X86_MINSD, X86_MAXSD},
    {TYPE_V4F32, X86_MINPS, X86_MAXPS},   {TYPE_V2F64, X86_MINPD, X86_MAXPD},
    {TYPE_V8I16, X86_PMINSW, X86_PMAXSW}, {TYPE_V16I8, X86_PMINUB, X86_PMAXUB}, // unsigned
};

static bool blend_as_extreme(Selector *selector, const IrInstruction *compare, Value if_true,
                             Value if_false) {
    unsigned outcomes = compare->opcode == IR_FCMP     ? compare->predicate
                        : compare->predicate == IR_SGT ? IR_FLOAT_GREATER
                                                       : 0;
    bool inverts = outcomes & IR_FLOAT_UNORDERED;
    Value first = inverts ? if_false : if_true, second = inverts ? if_true : if_false;
    outcomes ^= inverts ? IR_FLOAT_TRUE : 0;
    bool is_in_order = first == compare->a && second == compare->b;
    if ((outcomes != IR_FLOAT_LESS && outcomes != IR_FLOAT_GREATER) ||
        !(is_in_order || (first == compare->b && second == compare->a)))
        return false;
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        if (extremes[i].type != compare->from)
            continue;
        x86_emit_tm(selector,
                    (outcomes == IR_FLOAT_LESS) == is_in_order ? extremes[i].minimum : extremes[i].maximum,
                    selector->current, first, x86_value(selector, second, type_store_size(compare->from)));
        return true;
    }
    return false;
}

static bool blend_is_zero(const Selector *selector, Value value) {
    return selector_at(selector, value)->opcode == IR_CONSTANT && !selector_at(selector, value)->bits;
}

static void blend_by_mask(Selector *selector, const IrInstruction *select) {
    const IrInstruction *compare = selector_at(selector, select->a);
    Value mask = selector_new_value(selector, select->type);
    x86_compare_to_mask(selector, mask, compare, compare->predicate);
    if (blend_is_zero(selector, select->c)) {
        x86_vector_binary(selector, X86_ANDPS, selector->current, mask, select->b, true);
    } else if (blend_is_zero(selector, select->b)) {
        x86_vector_binary(selector, X86_ANDNPS, selector->current, mask, select->c, false);
    } else {
        Value chosen = selector_new_value(selector, select->type),
              otherwise = selector_new_value(selector, select->type);
        x86_vector_binary(selector, X86_ANDPS, chosen, select->b, mask, true);
        x86_vector_binary(selector, X86_ANDNPS, otherwise, mask, select->c, false);
        x86_vector_binary(selector, X86_ORPS, selector->current, chosen, otherwise, true);
    }
}

// A comparison that has other users sets the flags anyway, and one branch is then shorter than a mask.
bool x86_select_between_floats(Selector *selector, const IrInstruction *select) {
    const IrInstruction *compare = selector_at(selector, select->a);
    if ((select->type != TYPE_F32 && select->type != TYPE_F64) || compare->opcode != IR_FCMP ||
        compare->from != select->type)
        return false;
    if (blend_as_extreme(selector, compare, select->b, select->c))
        return true;
    if (!selector_can_fold(selector, select->a, IR_FCMP))
        return false;
    blend_by_mask(selector, select);
    return true;
}

// The legaliser compares unsigned lanes by flipping their signs. Gives what was flipped, or VALUE_NONE.
static Value blend_unsigned_bytes(const Selector *selector, Value value) {
    const IrInstruction *flip = selector_at(selector, value);
    if (flip->opcode != IR_XOR || flip->type != TYPE_V16I8 ||
        selector_at(selector, flip->b)->opcode != IR_CONSTANT ||
        !type_is_vector(selector_at(selector, flip->b)->type))
        return VALUE_NONE;
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        if (selector_at(selector, flip->b)->bytes[i] != bits_sign(8))
            return VALUE_NONE;
    return flip->a;
}

// The legaliser writes a select of vectors as (a & mask) | (~mask & b).
bool x86_select_packed_extreme(Selector *selector, const IrInstruction *either) {
    const IrInstruction *chosen = selector_at(selector, either->a),
                        *otherwise = selector_at(selector, either->b);
    if (chosen->opcode != IR_AND || otherwise->opcode != IR_AND_NOT || chosen->b != otherwise->a)
        return false;
    IrInstruction compare = *selector_at(selector, chosen->b);
    if (compare.opcode == IR_ICMP && compare.from == TYPE_V16I8) {
        compare.a = blend_unsigned_bytes(selector, compare.a);
        compare.b = blend_unsigned_bytes(selector, compare.b);
    }
    return (compare.opcode == IR_ICMP || compare.opcode == IR_FCMP) &&
           blend_as_extreme(selector, &compare, chosen->a, otherwise->b);
}
