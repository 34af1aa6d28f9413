// Floating-point intrinsics. Most are the C library's function of the same name.
#include "translator/legalize/intrinsic.h"

#include <string.h>

static Lowered float_library(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_math_call(legalizer, call->intrinsic->name, call->type, call->arguments,
                           (uint32_t)strlen(call->intrinsic->shape) - 1);
}

static Lowered float_integer_power(Legalizer *legalizer, const IntrinsicCall *call) {
    const char *name = call->type == TYPE_F32   ? "__powisf2"
                       : call->type == TYPE_F64 ? "__powidf2"
                                                : "__powixf2";
    const Lowered arguments[] = {call->arguments[0],
                                 lower_integer_resize(legalizer, call->arguments[1], TYPE_I32, true)};
    return lower_helper_call(legalizer, name, 0, call->type, arguments, 2);
}

static Lowered float_square_root(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_operation(legalizer,
                           &(Operation){.opcode = IR_FSQRT, .type = call->type, .a = call->arguments[0]});
}

static Lowered float_absolute(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_float_sign_logic(legalizer, IR_AND, call->arguments[0], false);
}

static Lowered float_copy_sign(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered result = float_absolute(legalizer, call),
            sign = lower_float_sign_logic(legalizer, IR_AND, call->arguments[1], true);
    for (unsigned i = 0; i < result.count; i++)
        result.parts[i] =
            build_operation(&legalizer->builder, IR_OR, build_type_of(&legalizer->builder, sign.parts[i]),
                            result.parts[i], sign.parts[i]);
    return result;
}

// Fusing is allowed but not required, and llc does not fuse without FMA instructions either.
static Lowered float_multiply_add(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_binary(legalizer, IR_FADD,
                        lower_binary(legalizer, IR_FMUL, call->arguments[0], call->arguments[1]),
                        call->arguments[2]);
}

// A NaN loses against any number.
static Lowered float_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0], b = call->arguments[1];
    Lowered winner = lower_select(legalizer, lower_compare(legalizer, call->intrinsic->detail, b, a), b, a);
    return lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_UNORDERED, a, a), b, winner);
}

static Lowered float_reduce_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    return intrinsic_reduce(legalizer, call, float_extreme);
}

// In order, which is right with or without permission to reassociate.
static Lowered float_reduce_in_order(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered total = call->arguments[0];
    for (unsigned i = 0; i < type_lanes(call->arguments[1].type); i++)
        total = lower_binary(legalizer, call->intrinsic->detail, total,
                             lowered_member(legalizer, call->arguments[1], i));
    return total;
}

const Intrinsic float_intrinsics[] = {
    {"sqrt", "FF", float_square_root, 0, false},
    {"fabs", "FF", float_absolute, 0, false},
    {"copysign", "FFF", float_copy_sign, 0, false},
    {"fmuladd", "FFFF", float_multiply_add, 0, false},
    {"maxnum", "FFF", float_extreme, IR_FLOAT_GREATER, false},
    {"minnum", "FFF", float_extreme, IR_FLOAT_LESS, false},
    {"powi", "FFi", float_integer_power, 0, true},
    {"vector.reduce.fmax", "eW", float_reduce_extreme, IR_FLOAT_GREATER, false},
    {"vector.reduce.fmin", "eW", float_reduce_extreme, IR_FLOAT_LESS, false},
    {"vector.reduce.fadd", "eeW", float_reduce_in_order, IR_FADD, false},
    {"vector.reduce.fmul", "eeW", float_reduce_in_order, IR_FMUL, false},
    {"acos", "FF", float_library, 0, true},
    {"asin", "FF", float_library, 0, true},
    {"atan", "FF", float_library, 0, true},
    {"cosh", "FF", float_library, 0, true},
    {"exp10", "FF", float_library, 0, true},
    {"sinh", "FF", float_library, 0, true},
    {"tan", "FF", float_library, 0, true},
    {"tanh", "FF", float_library, 0, true},
    {"ceil", "FF", float_library, 0, true},
    {"cos", "FF", float_library, 0, true},
    {"exp", "FF", float_library, 0, true},
    {"exp2", "FF", float_library, 0, true},
    {"floor", "FF", float_library, 0, true},
    {"fma", "FFFF", float_library, 0, true},
    {"llrint", "iF", float_library, 0, true},
    {"llround", "iF", float_library, 0, true},
    {"log", "FF", float_library, 0, true},
    {"log10", "FF", float_library, 0, true},
    {"log2", "FF", float_library, 0, true},
    {"lrint", "iF", float_library, 0, true},
    {"lround", "iF", float_library, 0, true},
    {"nearbyint", "FF", float_library, 0, true},
    {"pow", "FFF", float_library, 0, true},
    {"rint", "FF", float_library, 0, true},
    {"round", "FF", float_library, 0, true},
    {"roundeven", "FF", float_library, 0, true},
    {"sin", "FF", float_library, 0, true},
    {"trunc", "FF", float_library, 0, true},
    {0},
};
