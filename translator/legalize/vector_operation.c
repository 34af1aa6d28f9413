// Arithmetic on packed vectors, a register at a time.
#include "translator/legalize/legalizer.h"

bool vector_target_has(const Legalizer *legalizer, IrOpcode opcode, Type type) {
    return type_element(type) != TYPE_F16 &&
           legalizer->shared->target->has_vector_operation(opcode, vector_register_type(type));
}

// `b` may have no parts.
static Lowered vector_apply(Legalizer *legalizer, IrOpcode opcode, IrPredicate predicate, Lowered a,
                            Lowered b) {
    Lowered result = lowered_new(legalizer, a.type);
    Type type = vector_register_type(a.type);
    for (unsigned i = 0; i < result.count; i++) {
        IrInstruction instruction = {.opcode = (uint8_t)opcode,
                                     .predicate = (uint8_t)predicate,
                                     .type = type,
                                     .a = a.parts[i],
                                     .b = b.parts ? b.parts[i] : VALUE_NONE,
                                     .from = type};
        result.parts[i] = build_instruction(&legalizer->builder, instruction);
    }
    return result;
}

static Lowered vector_logic(Legalizer *legalizer, IrOpcode opcode, Lowered a, Lowered b) {
    if (!vector_is_mask(a.type))
        return vector_apply(legalizer, opcode, 0, a, b);
    // A constant changes its lane width for free.
    unsigned bits =
        ir_at(legalizer->builder.function, a.parts[0])->opcode == IR_CONSTANT ? b.lane_bits : a.lane_bits;
    a = vector_mask_lanes(legalizer, a, bits);
    return vector_as_mask(vector_apply(legalizer, opcode, 0, a, vector_mask_lanes(legalizer, b, bits)));
}

bool vector_uniform_constant(const Legalizer *legalizer, Lowered vector, uint64_t *bits) {
    unsigned size = vector.lane_bits / 8U;
    for (unsigned offset = 0; offset < type_store_size(vector.type); offset += size) {
        const IrInstruction *part =
            ir_at(legalizer->builder.function, vector.parts[offset / IR_VECTOR_BYTES]);
        if (part->opcode != IR_CONSTANT)
            return false;
        uint64_t lane = bits_load(part->bytes + offset % IR_VECTOR_BYTES, size);
        if (offset && lane != *bits)
            return false;
        *bits = lane;
    }
    return true;
}

// Whether the operation on these bytes can be done on pairs of them.
static bool vector_goes_by_pairs(const Legalizer *legalizer, IrOpcode opcode, Type type) {
    return type_element(type) == TYPE_I8 && type_lanes(type) % 2 == 0 && type_lanes(type) > 2 &&
           !vector_target_has(legalizer, opcode, type) && vector_target_has(legalizer, opcode, TYPE_I16);
}

static Lowered vector_as_pairs(Legalizer *legalizer, Lowered bytes) {
    return lower_bitcast(legalizer, bytes, type_vector(TYPE_I16, type_lanes(bytes.type) / 2));
}

// Clears the bits that came from the neighbour. For a signed shift, the subtraction then spreads the sign.
static Lowered vector_shift_bytes(Legalizer *legalizer, IrOpcode opcode, Lowered bytes, unsigned amount) {
    Lowered pairs = lower_immediate(legalizer, opcode, vector_as_pairs(legalizer, bytes), amount);
    bytes = lower_immediate(legalizer, IR_AND, lower_bitcast(legalizer, pairs, bytes.type),
                            opcode == IR_SHL ? (uint8_t)(0xffU << amount) : 0xffU >> amount);
    if (opcode != IR_ASHR)
        return bytes;
    return lower_immediate(legalizer, IR_SUB, lower_immediate(legalizer, IR_XOR, bytes, 0x80U >> amount),
                           0x80U >> amount);
}

static Lowered vector_multiply_bytes(Legalizer *legalizer, Lowered a, Lowered b) {
    Lowered left = vector_as_pairs(legalizer, a), right = vector_as_pairs(legalizer, b);
    Lowered even = lower_immediate(legalizer, IR_AND, lower_binary(legalizer, IR_MUL, left, right), 0xff);
    left = lower_immediate(legalizer, IR_LSHR, left, 8);
    Lowered odd = lower_binary(legalizer, IR_MUL, left, lower_immediate(legalizer, IR_AND, right, 0xff00));
    return lower_bitcast(legalizer, lower_binary(legalizer, IR_OR, even, odd), a.type);
}

static bool vector_shift(Legalizer *legalizer, const Operation *operation, Lowered *result) {
    uint64_t amount = 0;
    bool is_constant = vector_uniform_constant(legalizer, operation->b, &amount);
    amount %= type_width(operation->type);
    if (is_constant && vector_goes_by_pairs(legalizer, operation->opcode, operation->type)) {
        *result = vector_shift_bytes(legalizer, operation->opcode, operation->a, (unsigned)amount);
        return true;
    }
    if (!vector_target_has(legalizer, operation->opcode, operation->type)) {
        if (operation->opcode != IR_ASHR || !vector_target_has(legalizer, IR_LSHR, operation->type))
            return false;
        *result = vector_expand_signed_shift(legalizer, operation->a, operation->b);
        return true;
    }
    if (!is_constant && vector_target_has(legalizer, IR_SHIFT_LANES, operation->type)) {
        Lowered amounts =
            operation->opcode == IR_SHL
                ? operation->b
                : lower_binary(legalizer, IR_SUB, lowered_zero(legalizer, operation->type), operation->b);
        *result =
            vector_apply(legalizer, IR_SHIFT_LANES, operation->opcode == IR_ASHR, operation->a, amounts);
        return true;
    }
    if (!is_constant)
        return lower_target_has(legalizer, IR_SHL) && vector_expand_shift(legalizer, operation, result);
    Lowered counts = lowered_new(legalizer, operation->type);
    for (unsigned i = 0; i < counts.count; i++)
        counts.parts[i] = build_constant(&legalizer->builder, TYPE_I32, amount);
    *result = vector_apply(legalizer, operation->opcode, 0, operation->a, counts);
    return true;
}

// Legal IR has only "equal" and "signed greater".
static Lowered vector_integer_compare(Legalizer *legalizer, IrPredicate predicate, Lowered a, Lowered b) {
    const IrPredicateInfo *info = ir_predicate(predicate);
    if (!bits_is_single(info->outcomes))
        return lower_not(legalizer, vector_integer_compare(legalizer, info->inverse, a, b));
    if (info->outcomes == IR_FLOAT_LESS)
        return vector_integer_compare(legalizer, info->swapped, b, a);
    if (!vector_target_has(legalizer, IR_ICMP, a.type))
        return vector_expand_compare(legalizer, predicate, a, b);
    if (predicate == IR_UGT) {
        a = lower_immediate(legalizer, IR_XOR, a, bits_sign(a.lane_bits));
        b = lower_immediate(legalizer, IR_XOR, b, bits_sign(a.lane_bits));
    }
    return vector_as_mask(vector_apply(legalizer, IR_ICMP, predicate == IR_EQ ? IR_EQ : IR_SGT, a, b));
}

static Lowered vector_select(Legalizer *legalizer, Lowered condition, Lowered if_true, Lowered if_false) {
    if (vector_is_mask(if_true.type)) {
        Lowered first = vector_mask_lanes(legalizer, if_true, condition.lane_bits);
        return vector_as_mask(vector_select(legalizer, condition, first,
                                            vector_mask_lanes(legalizer, if_false, condition.lane_bits)));
    }
    Lowered mask =
        lower_bitcast(legalizer, vector_mask_lanes(legalizer, condition, if_true.lane_bits), if_true.type);
    Lowered chosen = vector_apply(legalizer, IR_AND, 0, if_true, mask);
    return vector_apply(legalizer, IR_OR, 0, chosen, vector_apply(legalizer, IR_AND_NOT, 0, mask, if_false));
}

static Lowered vector_integer_cast(Legalizer *legalizer, Lowered value, Type type, bool is_signed) {
    if (vector_is_mask(type))
        return lower_compare_immediate(legalizer, IR_EQ, lower_immediate(legalizer, IR_AND, value, 1), 1);
    // Once the upper bits are clear, no step of a long narrowing has to clear its own.
    if (type_width(type) == 8 && type_width(value.type) > 16)
        value = lower_immediate(legalizer, IR_AND, value, UINT8_MAX);
    if (!vector_is_mask(value.type))
        return vector_resize(legalizer, value, type_width(type), is_signed);
    Lowered lanes = vector_mask_lanes(legalizer, value, type_width(type));
    return is_signed ? lanes : lower_immediate(legalizer, IR_AND, lanes, 1);
}

// Between lanes of 32 and 64 bits. Each instruction takes its lanes from the low end, and puts them there.
static Lowered vector_convert(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type type) {
    unsigned from_size = value.lane_bits / 8U, to_size = type_width(type) / 8, lanes = type_lanes(type);
    unsigned group = IR_VECTOR_BYTES / MAXIMUM(from_size, to_size);
    Value *converted = ARENA_ARRAY(legalizer->arena, Value, lanes);
    for (unsigned first = 0; first < lanes; first += group) {
        uint32_t sources[IR_VECTOR_BYTES];
        for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
            sources[i] = i < group * from_size ? first * from_size + i : INDEX_NONE;
        Value input = vector_permute(legalizer, TYPE_V16I8, value.parts, sources).parts[0];
        converted[first / group] = build_conversion(&legalizer->builder, opcode, vector_register_type(type),
                                                    vector_register_type(value.type), input);
    }
    uint32_t *sources = ARENA_ARRAY(legalizer->arena, uint32_t, (size_t)lanes * to_size);
    for (unsigned i = 0; i < lanes * to_size; i++)
        sources[i] = i / (group * to_size) * IR_VECTOR_BYTES + i % (group * to_size);
    return vector_permute(legalizer, type, converted, sources);
}

// The instructions convert only signed lanes of 32 bits.
static bool vector_float_cast(Legalizer *legalizer, const Operation *operation, Lowered *result) {
    IrOpcode opcode = operation->opcode;
    Lowered value = operation->a;
    Type words = type_with_element(value.type, TYPE_I32);
    bool is_signed = opcode == IR_SITOFP || opcode == IR_FPTOSI, to_float = type_is_float(operation->type);
    if (type_element(value.type) == TYPE_F16 || type_element(operation->type) == TYPE_F16)
        return false;
    if (to_float && type_is_float(value.type)) {
        *result = vector_convert(legalizer, opcode, value, operation->type);
        return true;
    }
    unsigned width = type_width(to_float ? value.type : operation->type);
    if (width == 64 && (opcode != IR_UITOFP || type_element(operation->type) != TYPE_F64))
        return false;
    // A target's own intrinsic may arrive as this, and must saturate as its instruction does.
    if (width == 32 && opcode == IR_FPTOUI && lower_target_has(legalizer, IR_FPTOUI))
        return false;
    if (width == 64)
        *result = vector_from_unsigned_pairs(legalizer, value, operation->type);
    else if (width == 32 && !is_signed)
        *result = (to_float ? vector_from_unsigned_words : vector_to_unsigned_words)(legalizer, value,
                                                                                     operation->type);
    else if (to_float)
        *result = vector_convert(legalizer, IR_SITOFP,
                                 vector_integer_cast(legalizer, value, words, is_signed), operation->type);
    else
        *result = vector_integer_cast(legalizer, vector_convert(legalizer, IR_FPTOSI, value, words),
                                      operation->type, false);
    return true;
}

// The operations that need real lanes, not masks.
static bool vector_arithmetic(Legalizer *legalizer, const Operation *operation, Lowered *result) {
    IrOpcode opcode = operation->opcode;
    Lowered a = operation->a, b = operation->b;
    if (opcode >= IR_SHL && opcode <= IR_ASHR)
        return vector_shift(legalizer, operation, result);
    if (opcode >= IR_UDIV && opcode <= IR_SREM && lower_vector_divide(legalizer, operation, result))
        return true;
    if (opcode == IR_MUL && vector_goes_by_pairs(legalizer, opcode, a.type)) {
        *result = vector_multiply_bytes(legalizer, a, b);
        return true;
    }
    bool is_trivial = opcode == IR_FCMP &&
                      (operation->predicate == IR_FLOAT_FALSE || operation->predicate == IR_FLOAT_TRUE);
    bool goes_by_words = opcode == IR_ICMP && a.lane_bits == 64 && a.count * 4U <= TYPE_LANE_LIMIT;
    if (is_trivial || !vector_target_has(legalizer, opcode, goes_by_words ? TYPE_I32 : a.type))
        return false;
    if (opcode == IR_ICMP)
        *result = vector_integer_compare(legalizer, operation->predicate, a, b);
    else if (opcode == IR_FCMP)
        *result = vector_as_mask(vector_apply(legalizer, opcode, operation->predicate, a, b));
    else
        *result = vector_apply(legalizer, opcode, 0, a, b);
    return true;
}

bool vector_operation(Legalizer *legalizer, const Operation *operation, Lowered *result) {
    Lowered a = operation->a;
    if (!vector_is_packed(legalizer, a.type) || !vector_is_packed(legalizer, operation->type))
        return false;
    switch (operation->opcode) {
    case IR_AND ... IR_XOR:
        *result = vector_logic(legalizer, operation->opcode, a, operation->b);
        return true;
    case IR_SELECT: *result = vector_select(legalizer, a, operation->b, operation->c); return true;
    case IR_FNEG: *result = lower_float_sign_logic(legalizer, IR_XOR, a, true); return true;
    case IR_TRUNC ... IR_RESIZE:
        *result = vector_integer_cast(legalizer, a, operation->type, operation->opcode == IR_SEXT);
        return true;
    case IR_FPTOSI ... IR_FPEXT:
    case IR_FPTOUI:
    case IR_UITOFP: return vector_float_cast(legalizer, operation, result);
    default: return !vector_is_mask(a.type) && vector_arithmetic(legalizer, operation, result);
    }
}
