// Scalar floating point. Conversions that no instruction does go to the runtime.
#include "translator/legalize/legalizer.h"

Lowered lower_math_call(Legalizer *legalizer, const char *name, Type result, const Lowered *arguments,
                        uint32_t count) {
    Type type = arguments[0].type;
    const char *suffixed = text_format(legalizer->arena, "%s%s", name,
                                       type == TYPE_F32   ? "f"
                                       : type == TYPE_F80 ? "l"
                                                          : "");
    return lower_helper_call(legalizer, suffixed, 0, result, arguments, count);
}

static Value float_sign_constant(Legalizer *legalizer, Type type, bool with_sign) {
    uint64_t bits = with_sign ? bits_sign(type_width(type)) : ~bits_sign(type_width(type));
    if (type_is_vector(type))
        return build_splat_constant(&legalizer->builder, type, bits);
    if (type != TYPE_F80)
        return build_constant(&legalizer->builder, type, bits);
    uint8_t bytes[IR_VECTOR_BYTES] = {0};
    bits_store(bytes, with_sign ? 0 : UINT64_MAX, 8);
    bits_store(bytes + 8, with_sign ? 0x8000 : 0x7fff, 2);
    return build_wide_constant(&legalizer->builder, type, bytes);
}

Lowered lower_float_sign_logic(Legalizer *legalizer, IrOpcode opcode, Lowered value, bool with_sign) {
    Lowered result = lowered_new(legalizer, value.type);
    const Type *types = lowered_part_types(legalizer, value.type);
    for (unsigned i = 0; i < result.count; i++)
        result.parts[i] = build_operation(&legalizer->builder, opcode, types[i], value.parts[i],
                                          float_sign_constant(legalizer, types[i], with_sign));
    return result;
}

static Value float_compare(Legalizer *legalizer, const Operation *operation) {
    if (operation->predicate == IR_FLOAT_FALSE || operation->predicate == IR_FLOAT_TRUE)
        return build_constant(&legalizer->builder, TYPE_I32, operation->predicate == IR_FLOAT_TRUE);
    IrInstruction compare = {.opcode = IR_FCMP,
                             .predicate = (uint8_t)operation->predicate,
                             .unsigned_bits = 1,
                             .type = TYPE_I32,
                             .a = operation->a.parts[0],
                             .b = operation->b.parts[0],
                             .from = operation->a.type};
    return build_instruction(&legalizer->builder, compare);
}

static Type float_widen_integer(Legalizer *legalizer, const Operation *operation, Type integer) {
    if (type_width(integer) > 64)
        failure_unsupported(legalizer->failure, "%s with %s", ir_opcodes[operation->opcode].name,
                            type_name(legalizer->arena, integer));
    return type_width(integer) <= 32 ? TYPE_I32 : TYPE_I64;
}

static Lowered float_conversion_call(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to) {
    const char *name = text_format(legalizer->arena, "__Sz_%s_%c%u_%c%u", ir_opcodes[opcode].name,
                                   type_is_float(value.type) ? 'f' : 'i', type_width(value.type),
                                   type_is_float(to) ? 'f' : 'i', type_width(to));
    return lower_helper_call(legalizer, name, 0, to, &value, 1);
}

static Lowered float_to_integer(Legalizer *legalizer, const Operation *operation) {
    Type wide = float_widen_integer(legalizer, operation, operation->type);
    Lowered value = operation->a, result;
    // A narrower unsigned result fits in the signed type.
    IrOpcode opcode = wide == operation->type ? operation->opcode : IR_FPTOSI;
    if ((opcode == IR_FPTOSI || legalizer->shared->target->converts_unsigned) && wide == TYPE_I32 &&
        value.type != TYPE_F80)
        result = lowered_single(
            legalizer, wide, build_conversion(&legalizer->builder, opcode, wide, value.type, value.parts[0]));
    else
        result = float_conversion_call(legalizer, opcode, value, wide);
    return lower_integer_resize(legalizer, result, operation->type, false);
}

// A double holds any 32-bit integer exactly, so going through one rounds only once.
static Lowered float_from_integer(Legalizer *legalizer, const Operation *operation) {
    static const uint64_t two_to_the_31st = 0x41e0000000000000;
    Builder *builder = &legalizer->builder;
    bool is_signed = operation->opcode == IR_SITOFP;
    Type to = operation->type, wide = float_widen_integer(legalizer, operation, operation->a.type);
    Lowered value = lower_integer_resize(legalizer, operation->a, wide, is_signed);
    if (wide == TYPE_I64)
        return float_conversion_call(legalizer, operation->opcode, value, to);
    Value word = value.parts[0];
    is_signed |= ir_at(builder->function, word)->unsigned_bits < 32;
    if (is_signed && to != TYPE_F80)
        return lowered_single(legalizer, to, build_conversion(builder, IR_SITOFP, to, TYPE_I32, word));
    if (legalizer->shared->target->converts_unsigned)
        return lowered_single(legalizer, to, build_conversion(builder, IR_UITOFP, to, TYPE_I32, word));
    Value exact = build_conversion(builder, IR_SITOFP, TYPE_F64, TYPE_I32,
                                   build_immediate(builder, IR_XOR, word, is_signed ? 0 : bits_sign(32)));
    if (!is_signed)
        exact = build_operation(builder, IR_FADD, TYPE_F64, exact,
                                build_constant(builder, TYPE_F64, two_to_the_31st));
    return lower_cast(legalizer, to == TYPE_F80 ? IR_FPEXT : IR_FPTRUNC,
                      lowered_single(legalizer, TYPE_F64, exact), to);
}

Lowered lower_float_operation(Legalizer *legalizer, const Operation *operation) {
    Builder *builder = &legalizer->builder;
    Lowered a = operation->a, result = lowered_new(legalizer, operation->type);
    switch (operation->opcode) {
    case IR_FREM: return lower_math_call(legalizer, "fmod", a.type, (Lowered[]){a, operation->b}, 2);
    case IR_FNEG: return lower_float_sign_logic(legalizer, IR_XOR, a, true);
    case IR_FPTOSI:
    case IR_FPTOUI: return float_to_integer(legalizer, operation);
    case IR_SITOFP:
    case IR_UITOFP: return float_from_integer(legalizer, operation);
    case IR_FCMP: result.parts[0] = float_compare(legalizer, operation); break;
    case IR_FPTRUNC:
    case IR_FPEXT:
        result.parts[0] = build_conversion(builder, operation->opcode, result.type, a.type, a.parts[0]);
        break;
    default:
        result.parts[0] = build_operation(builder, operation->opcode, a.type, a.parts[0],
                                          operation->b.parts ? operation->b.parts[0] : VALUE_NONE);
        break;
    }
    return result;
}
