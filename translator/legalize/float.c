// Scalar floating point. As in llc, libgcc computes with fp128, and a half is computed as a float.
#include "translator/legalize/legalizer.h"

static Lowered float_promote(Legalizer *legalizer, Lowered value) {
    return value.type == TYPE_F16 ? lower_conversion(legalizer, IR_FPEXT, value, TYPE_F32) : value;
}

static Lowered float_demote(Legalizer *legalizer, Lowered value, Type type) {
    return lower_cast(legalizer, IR_FPTRUNC, value, type);
}

Lowered lower_math_call(Legalizer *legalizer, const char *name, Type result, const Lowered *arguments,
                        uint32_t count) {
    Lowered *promoted = ARENA_ARRAY(legalizer->arena, Lowered, count);
    for (uint32_t i = 0; i < count; i++)
        promoted[i] = float_promote(legalizer, arguments[i]);
    Type type = promoted[0].type;
    const char *suffix = type == TYPE_F32                                                     ? "f"
                         : ir_is_wide(type) && type == legalizer->shared->target->long_double ? "l"
                         : type == TYPE_F128                                                  ? "f128"
                                                                                              : "";
    Lowered value = lower_helper_call(legalizer, text_format(legalizer->arena, "%s%s", name, suffix), 0,
                                      result == TYPE_F16 ? TYPE_F32 : result, promoted, count);
    return float_demote(legalizer, value, result);
}

// `type` is that of a part, and `width` that of the floats in it.
static Value float_sign_constant(Legalizer *legalizer, Type type, unsigned width, bool with_sign) {
    uint64_t bits = with_sign ? bits_sign(width) : ~bits_sign(width);
    if (type_is_vector(type))
        return build_splat_constant(&legalizer->builder, type, bits);
    if (!ir_is_wide(type))
        return build_constant(&legalizer->builder, type, bits);
    uint8_t bytes[IR_VECTOR_BYTES] = {0};
    for (unsigned i = 0; i < width / 8; i++)
        bytes[i] = (with_sign ? 0 : 0xff) ^ (i == width / 8 - 1 ? 0x80 : 0);
    return build_wide_constant(&legalizer->builder, type, bytes);
}

Lowered lower_float_sign_logic(Legalizer *legalizer, IrOpcode opcode, Lowered value, bool with_sign) {
    Lowered result = lowered_new(legalizer, value.type);
    const Type *types = lowered_part_types(legalizer, value.type);
    for (unsigned i = 0; i < result.count; i++)
        result.parts[i] =
            build_operation(&legalizer->builder, opcode, types[i], value.parts[i],
                            float_sign_constant(legalizer, types[i], type_width(value.type), with_sign));
    return result;
}

static Lowered float_compare_by_call(Legalizer *legalizer, const char *name, IrPredicate test,
                                     const Operation *operation) {
    Lowered order =
        lower_helper_call(legalizer, name, 0, TYPE_I32, (Lowered[]){operation->a, operation->b}, 2);
    return lower_compare_immediate(legalizer, test, order, 0);
}

// Each helper returns a number that compares with 0 as its operands do, and fails its own test for a NaN.
static Lowered float_compare_quad(Legalizer *legalizer, unsigned predicate, const Operation *operation) {
    enum { EQUAL = IR_FLOAT_EQUAL, GREATER = IR_FLOAT_GREATER, LESS = IR_FLOAT_LESS };
    static const struct {
        const char *name;
        IrPredicate test;
    } ordered[] = {
        [EQUAL] = {"__eqtf2", IR_EQ},
        [GREATER] = {"__gttf2", IR_SGT},
        [GREATER | EQUAL] = {"__getf2", IR_SGE},
        [LESS] = {"__lttf2", IR_SLT},
        [LESS | EQUAL] = {"__letf2", IR_SLE},
        [LESS | GREATER | EQUAL] = {"__unordtf2", IR_EQ},
    };
    if (predicate & IR_FLOAT_UNORDERED)
        return lower_not(legalizer, float_compare_quad(legalizer, predicate ^ IR_FLOAT_TRUE, operation));
    if (predicate != (LESS | GREATER))
        return float_compare_by_call(legalizer, ordered[predicate].name, ordered[predicate].test, operation);
    Lowered is_ordered = float_compare_quad(legalizer, LESS | GREATER | EQUAL, operation);
    return lower_binary(legalizer, IR_AND, is_ordered,
                        lower_not(legalizer, float_compare_quad(legalizer, EQUAL, operation)));
}

static Value float_compare(Legalizer *legalizer, const Operation *operation) {
    if (operation->predicate == IR_FLOAT_FALSE || operation->predicate == IR_FLOAT_TRUE)
        return build_constant(&legalizer->builder, TYPE_I32, operation->predicate == IR_FLOAT_TRUE);
    if (operation->a.type == TYPE_F128)
        return float_compare_quad(legalizer, operation->predicate, operation).parts[0];
    IrInstruction compare = {.opcode = IR_FCMP,
                             .predicate = (uint8_t)operation->predicate,
                             .unsigned_bits = 1,
                             .type = TYPE_I32,
                             .a = operation->a.parts[0],
                             .b = operation->b.parts[0],
                             .from = operation->a.type};
    return build_instruction(&legalizer->builder, compare);
}

static Lowered float_arithmetic(Legalizer *legalizer, const Operation *operation) {
    static const char *const quad_helpers[] = {
        [IR_FADD] = "__addtf3", [IR_FSUB] = "__subtf3", [IR_FMUL] = "__multf3", [IR_FDIV] = "__divtf3"};
    const Lowered operands[] = {operation->a, operation->b};
    Type type = operation->a.type;
    if (operation->opcode == IR_FCMP)
        return lowered_single(legalizer, TYPE_I1, float_compare(legalizer, operation));
    if (operation->opcode == IR_FREM)
        return lower_math_call(legalizer, "fmod", type, operands, 2);
    if (type == TYPE_F128)
        return operation->opcode == IR_FSQRT
                   ? lower_math_call(legalizer, "sqrt", type, operands, 1)
                   : lower_helper_call(legalizer, quad_helpers[operation->opcode], 0, type, operands, 2);
    return lowered_single(legalizer, type,
                          build_operation(&legalizer->builder, operation->opcode, type, operands[0].parts[0],
                                          operands[1].parts ? operands[1].parts[0] : VALUE_NONE));
}

Lowered lower_float_operation(Legalizer *legalizer, const Operation *operation) {
    switch (operation->opcode) {
    case IR_FNEG: return lower_float_sign_logic(legalizer, IR_XOR, operation->a, true);
    case IR_FPTOSI ... IR_FPEXT:
    case IR_FPTOUI:
    case IR_UITOFP: return lower_conversion(legalizer, operation->opcode, operation->a, operation->type);
    default: break;
    }
    Operation promoted = *operation;
    promoted.a = float_promote(legalizer, operation->a);
    promoted.b = float_promote(legalizer, operation->b);
    return float_demote(legalizer, float_arithmetic(legalizer, &promoted), operation->type);
}
