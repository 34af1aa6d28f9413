// Floating-point intrinsics. Most are the C library's function of the same name.
#include "translator/legalize/intrinsic.h"

#include <string.h>

static Lowered float_library(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_math_call(legalizer, call->intrinsic->name, call->type, call->arguments,
                           (uint32_t)strlen(call->intrinsic->shape) - 1);
}

// The result's type chooses between long and long long, whatever the intrinsic is called.
static Lowered float_round_to_integer(Legalizer *legalizer, const IntrinsicCall *call) {
    const char *name = call->intrinsic->name;
    Type type = type_width(call->type) > legalizer->word_bits ? TYPE_I64 : legalizer->word;
    name =
        text_format(legalizer->arena, "%s%s", type == legalizer->word ? "l" : "ll", name + strspn(name, "l"));
    return lower_integer_resize(legalizer, lower_math_call(legalizer, name, type, call->arguments, 1),
                                call->type, true);
}

// `detail` is an IrRounding.
static Lowered float_round(Legalizer *legalizer, const IntrinsicCall *call) {
    Type element = type_element(call->type);
    if (!lower_target_has(legalizer, IR_FROUND) || (element != TYPE_F32 && element != TYPE_F64))
        return type_is_vector(call->type) ? intrinsic_each_lane(legalizer, call)
                                          : float_library(legalizer, call);
    Lowered result = lowered_new(legalizer, call->type);
    const Type *types = lowered_part_types(legalizer, call->type);
    for (unsigned i = 0; i < result.count; i++)
        result.parts[i] = build_instruction(&legalizer->builder,
                                            (IrInstruction){.opcode = IR_FROUND,
                                                            .predicate = (uint8_t)call->intrinsic->detail,
                                                            .type = types[i],
                                                            .a = call->arguments[0].parts[i]});
    return result;
}

static Lowered float_one(Legalizer *legalizer, Type type) {
    return lower_cast(legalizer, IR_SITOFP, lowered_number(legalizer, type_with_element(type, TYPE_I32), 1),
                      type);
}

// The products that the library would take, in its order.
static Lowered float_constant_power(Legalizer *legalizer, Lowered base, int64_t exponent) {
    Lowered result = {0};
    for (int64_t rest = exponent; rest; rest /= 2) {
        if (rest % 2)
            result = result.parts ? lower_binary(legalizer, IR_FMUL, result, base) : base;
        if (rest / 2)
            base = lower_binary(legalizer, IR_FMUL, base, base);
    }
    if (exponent > 0)
        return result;
    Lowered one = float_one(legalizer, base.type);
    return exponent ? lower_binary(legalizer, IR_FDIV, one, result) : one;
}

static Lowered float_integer_power(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered exponent = lower_integer_resize(legalizer, call->arguments[1], TYPE_I32, true);
    Type type = call->type == TYPE_F16 ? TYPE_F32 : call->type;
    uint64_t bits = 0;
    if (type_width(call->type) >= 32 && type_width(call->type) <= 80 &&
        ir_integer_constant(legalizer->builder.function, exponent.parts[0], &bits))
        return float_constant_power(legalizer, call->arguments[0], bits_sign_extend(bits, 32));
    if (type_is_vector(type))
        return intrinsic_each_lane(legalizer, call);
    const Lowered arguments[] = {lower_cast(legalizer, IR_FPEXT, call->arguments[0], type), exponent};
    const char *name = text_format(legalizer->arena, "__powi%s2", lower_library_mode(type));
    return lower_cast(legalizer, IR_FPTRUNC, lower_helper_call(legalizer, name, 0, type, arguments, 2),
                      call->type);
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

static bool float_can_fuse(const Legalizer *legalizer, Type type) {
    return lower_target_has(legalizer, IR_MULTIPLY_ADD) &&
           (type_element(type) == TYPE_F32 || type_element(type) == TYPE_F64);
}

static Lowered float_fused(Legalizer *legalizer, const IntrinsicCall *call) {
    if (!float_can_fuse(legalizer, call->type))
        return (type_is_vector(call->type) ? intrinsic_each_lane : float_library)(legalizer, call);
    const Lowered *operands = call->arguments;
    Lowered result = lowered_new(legalizer, call->type);
    const Type *types = lowered_part_types(legalizer, call->type);
    for (unsigned i = 0; i < result.count; i++)
        result.parts[i] = build_instruction(
            &legalizer->builder,
            (IrInstruction){.opcode = IR_MULTIPLY_ADD,
                            .type = types[i],
                            .operands = {operands[0].parts[i], operands[1].parts[i], operands[2].parts[i]}});
    return result;
}

// If the source negates this operand, gives what it negates.
static bool float_drop_negation(Legalizer *legalizer, Value operand, Lowered *value) {
    const IrInstruction *negation = resume_definition_of(legalizer, operand);
    if (!negation || negation->opcode != IR_FNEG)
        return false;
    *value = lower_value(legalizer, negation->a);
    return true;
}

// Front ends write a subtraction as the addition of a negated operand.
// Fusing is allowed but not required, and like llc we fuse where the target has an instruction for it.
static Lowered float_multiply_add(Legalizer *legalizer, const IntrinsicCall *call) {
    if (float_can_fuse(legalizer, call->type))
        return float_fused(legalizer, call);
    Lowered a = call->arguments[0], b = call->arguments[1], c = call->arguments[2];
    bool is_taken_away = float_drop_negation(legalizer, call->operands[0], &a) !=
                         float_drop_negation(legalizer, call->operands[1], &b);
    Lowered product = lower_binary(legalizer, IR_FMUL, a, b);
    if (is_taken_away)
        return lower_binary(legalizer, IR_FSUB, c, product);
    IrOpcode opcode = float_drop_negation(legalizer, call->operands[2], &c) ? IR_FSUB : IR_FADD;
    return lower_binary(legalizer, opcode, product, c);
}

Lowered lower_float_extreme(Legalizer *legalizer, IrPredicate wins, Lowered a, Lowered b) {
    Lowered winner = lower_select(legalizer, lower_compare(legalizer, wins, b, a), b, a);
    return lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_UNORDERED, a, a), b, winner);
}

static Lowered float_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_float_extreme(legalizer, call->intrinsic->detail, call->arguments[0], call->arguments[1]);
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

// Multiplying by one quiets a signalling NaN, and flushes a subnormal if the processor is set to.
static Lowered float_canonical(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_binary(legalizer, IR_FMUL, call->arguments[0], float_one(legalizer, call->type));
}

// `detail` is the plain conversion. The bounds are powers of two, so a float holds them exactly, or
// overflows to an infinity that serves as well.
static Lowered float_saturate(Legalizer *legalizer, const IntrinsicCall *call) {
    bool is_signed = call->intrinsic->detail == IR_FPTOSI;
    unsigned width = type_width(call->type);
    Lowered x = call->arguments[0], zero = lowered_zero(legalizer, call->type);
    Lowered sign = lowered_bit_range(legalizer, call->type, width - 1, width);
    Lowered half = lower_cast(legalizer, IR_UITOFP, sign, x.type), none = lowered_zero(legalizer, x.type);
    Lowered low = is_signed ? lower_binary(legalizer, IR_FSUB, none, half) : none;
    Lowered high = is_signed ? half : lower_binary(legalizer, IR_FADD, half, half);
    Lowered result = lower_cast(legalizer, call->intrinsic->detail, x, call->type);
    result = lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_LESS | IR_FLOAT_EQUAL, x, low),
                          is_signed ? sign : zero, result);
    result = lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_GREATER | IR_FLOAT_EQUAL, x, high),
                          lowered_bit_range(legalizer, call->type, 0, width - is_signed), result);
    return lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_UNORDERED, x, x), zero, result);
}

const Intrinsic float_intrinsics[] = {
    {"canonicalize", "FF", float_canonical, 0, true},
    {"fptosi.sat", "jF", float_saturate, IR_FPTOSI, true},
    {"fptoui.sat", "jF", float_saturate, IR_FPTOUI, true},
    {"sqrt", "FF", float_square_root, 0, false},
    {"fabs", "FF", float_absolute, 0, false},
    {"copysign", "FFF", float_copy_sign, 0, false},
    {"fmuladd", "FFFF", float_multiply_add, 0, false},
    {"maxnum", "FFF", float_extreme, IR_FLOAT_GREATER, false},
    {"minnum", "FFF", float_extreme, IR_FLOAT_LESS, false},
    {"powi", "FFi", float_integer_power, 0, false},
    {"vector.reduce.fmax", "eW", float_reduce_extreme, IR_FLOAT_GREATER, false},
    {"vector.reduce.fmin", "eW", float_reduce_extreme, IR_FLOAT_LESS, false},
    {"vector.reduce.fadd", "eeW", float_reduce_in_order, IR_FADD, false},
    {"vector.reduce.fmul", "eeW", float_reduce_in_order, IR_FMUL, false},
    {"acos", "FF", float_library, 0, true},
    {"asin", "FF", float_library, 0, true},
    {"atan", "FF", float_library, 0, true},
    {"atan2", "FFF", float_library, 0, true},
    {"cosh", "FF", float_library, 0, true},
    {"exp10", "FF", float_library, 0, true},
    {"sinh", "FF", float_library, 0, true},
    {"tan", "FF", float_library, 0, true},
    {"tanh", "FF", float_library, 0, true},
    {"ceil", "FF", float_round, IR_ROUND_UP, false},
    {"cos", "FF", float_library, 0, true},
    {"exp", "FF", float_library, 0, true},
    {"exp2", "FF", float_library, 0, true},
    {"floor", "FF", float_round, IR_ROUND_DOWN, false},
    {"fma", "FFFF", float_fused, 0, false},
    {"llrint", "jF", float_round_to_integer, 0, true},
    {"llround", "jF", float_round_to_integer, 0, true},
    {"log", "FF", float_library, 0, true},
    {"log10", "FF", float_library, 0, true},
    {"log2", "FF", float_library, 0, true},
    {"lrint", "jF", float_round_to_integer, 0, true},
    {"lround", "jF", float_round_to_integer, 0, true},
    {"nearbyint", "FF", float_round, IR_ROUND_QUIETLY, false},
    {"pow", "FFF", float_library, 0, true},
    {"rint", "FF", float_round, IR_ROUND_AS_SET, false},
    {"round", "FF", float_library, 0, true},
    {"roundeven", "FF", float_round, IR_ROUND_TO_EVEN, false},
    {"sin", "FF", float_library, 0, true},
    {"trunc", "FF", float_round, IR_ROUND_TO_ZERO, false},
    {0},
};
