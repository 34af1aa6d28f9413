// Sends each operation to the code for its type, going lane by lane where a vector has no better way.
#include "translator/legalize/legalizer.h"

static Lowered lower_whole_select(Legalizer *legalizer, const Operation *operation) {
    Lowered result = lowered_new(legalizer, operation->type);
    Lowered if_true = lowered_canonical(legalizer, operation->b),
            if_false = lowered_canonical(legalizer, operation->c);
    for (unsigned i = 0; i < result.count; i++)
        result.parts[i] =
            build_select(&legalizer->builder, operation->a.parts[0], if_true.parts[i], if_false.parts[i]);
    return result;
}

static Lowered lower_scalar_operation(Legalizer *legalizer, const Operation *operation) {
    switch (operation->opcode) {
    case IR_ADD ... IR_XOR:
        return lower_integer_binary(legalizer, operation->opcode, operation->a, operation->b);
    case IR_ICMP:
        return lowered_single(
            legalizer, TYPE_I1,
            lower_integer_compare(legalizer, operation->predicate, operation->a, operation->b));
    case IR_SELECT: return lower_whole_select(legalizer, operation);
    case IR_TRUNC ... IR_RESIZE:
        return lower_integer_resize(legalizer, operation->a, operation->type, operation->opcode == IR_SEXT);
    default: return lower_float_operation(legalizer, operation);
    }
}

static Lowered lower_each_lane(Legalizer *legalizer, const Operation *operation) {
    Lowered *lanes = ARENA_ARRAY(legalizer->arena, Lowered, type_lanes(operation->type));
    Operation scalar = {.opcode = operation->opcode,
                        .predicate = operation->predicate,
                        .type = type_element(operation->type)};
    for (unsigned i = 0; i < type_lanes(operation->type); i++) {
        scalar.a = lowered_member(legalizer, operation->a, i);
        if (operation->b.parts)
            scalar.b = lowered_member(legalizer, operation->b, i);
        if (operation->c.parts)
            scalar.c = lowered_member(legalizer, operation->c, i);
        lanes[i] = lower_scalar_operation(legalizer, &scalar);
    }
    return lowered_from_members(legalizer, operation->type, lanes);
}

Lowered lower_operation(Legalizer *legalizer, const Operation *operation) {
    if (!type_is_vector(operation->a.type))
        return lower_scalar_operation(legalizer, operation);
    Lowered result;
    return vector_operation(legalizer, operation, &result) ? result : lower_each_lane(legalizer, operation);
}

Lowered lower_binary(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b) {
    return lower_operation(legalizer, &(Operation){.opcode = opcode, .type = a.type, .a = a, .b = b});
}

Lowered lower_immediate(Legalizer *legalizer, IrOpcode opcode, Lowered a, uint64_t bits) {
    return lower_binary(legalizer, opcode, a, lowered_number(legalizer, a.type, bits));
}

Lowered lower_not(Legalizer *legalizer, Lowered value) {
    return lower_binary(legalizer, IR_XOR, value,
                        lowered_bit_range(legalizer, value.type, 0, type_width(value.type)));
}

Lowered lower_compare(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b) {
    IrOpcode opcode = type_is_float(a.type) ? IR_FCMP : IR_ICMP;
    return lower_operation(legalizer,
                           &(Operation){opcode, predicate, type_with_element(a.type, TYPE_I1), a, b, {0}});
}

Lowered lower_compare_immediate(Legalizer *legalizer, IrPredicate predicate, Lowered a, uint64_t bits) {
    return lower_compare(legalizer, predicate, a, lowered_number(legalizer, a.type, bits));
}

Lowered lower_select(Legalizer *legalizer, Lowered condition, Lowered if_true, Lowered if_false) {
    return lower_operation(
        legalizer,
        &(Operation){.opcode = IR_SELECT, .type = if_true.type, .a = condition, .b = if_true, .c = if_false});
}

Lowered lower_cast(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type type) {
    return value.type == type
               ? value
               : lower_operation(legalizer, &(Operation){.opcode = opcode, .type = type, .a = value});
}
