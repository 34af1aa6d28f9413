// Scalar conversions to, from and between floats. Those that no instruction does go to the runtime, or to
// libgcc where llc calls it. Integers too wide for either are taken apart here.
#include "translator/legalize/legalizer.h"

typedef struct FloatFormat {
    unsigned precision; // with the leading 1
    unsigned exponent_position, bias;
} FloatFormat;

static FloatFormat convert_format(Type type) {
    switch (type) {
    case TYPE_F32: return (FloatFormat){24, 23, 127};
    case TYPE_F64: return (FloatFormat){53, 52, 1023};
    case TYPE_F80: return (FloatFormat){64, 64, 16383};
    default: return (FloatFormat){113, 112, 16383};
    }
}

const char *lower_library_mode(Type type) {
    switch (type_width(type)) {
    case 16: return "hf";
    case 32: return type_is_float(type) ? "sf" : "si";
    case 64: return type_is_float(type) ? "df" : "di";
    case 80: return "xf";
    default: return type_is_float(type) ? "tf" : "ti";
    }
}

static Lowered convert_by_libgcc(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to) {
    static const char *const verbs[] = {
        [IR_FPTOSI] = "fix",     [IR_FPTOUI] = "fixuns", [IR_SITOFP] = "float",
        [IR_UITOFP] = "floatun", [IR_FPEXT] = "extend",  [IR_FPTRUNC] = "trunc"};
    const char *name =
        text_format(legalizer->arena, "__%s%s%s%s", verbs[opcode], lower_library_mode(value.type),
                    lower_library_mode(to), opcode == IR_FPEXT || opcode == IR_FPTRUNC ? "2" : "");
    return lower_helper_call(legalizer, name, 0, to, &value, 1);
}

static Lowered convert_by_call(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to) {
    if (type_width(value.type) == 128 || type_width(to) == 128)
        return convert_by_libgcc(legalizer, opcode, value, to);
    const char *name = text_format(legalizer->arena, "__Sz_%s_%c%u_%c%u", ir_opcodes[opcode].name,
                                   type_is_float(value.type) ? 'f' : 'i', type_width(value.type),
                                   type_is_float(to) ? 'f' : 'i', type_width(to));
    return lower_helper_call(legalizer, name, 0, to, &value, 1);
}

static Lowered convert_by_instruction(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to) {
    return lowered_single(legalizer, to,
                          build_conversion(&legalizer->builder, opcode, to, value.type, value.parts[0]));
}

static Lowered convert_half(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to) {
    if (lower_target_has(legalizer, IR_TO_HALF) && type_width(value.type) <= 64)
        return lowered_single(legalizer, to,
                              build_conversion(&legalizer->builder, to == TYPE_F16 ? IR_TO_HALF : IR_FPEXT,
                                               TYPE_F32, value.type, value.parts[0]));
    const HalfHelpers *helpers = legalizer->shared->target->half_helpers;
    if (!helpers || type_width(value.type) > 64)
        return convert_by_libgcc(legalizer, opcode, value, to);
    const char *name = to != TYPE_F16           ? helpers->to_float
                       : value.type == TYPE_F32 ? helpers->from_float
                                                : helpers->from_double;
    Lowered bits = lower_integer_extend(
        legalizer, lower_bitcast(legalizer, value, type_integer(type_width(value.type))), false);
    return lower_bitcast(legalizer,
                         lower_helper_call(legalizer, name, 0, type_integer(type_width(to)), &bits, 1), to);
}

// The type that the conversion is done in, or TYPE_VOID if it is too wide for the libraries.
static Type convert_integer_type(const Legalizer *legalizer, Type integer) {
    unsigned width = MAXIMUM((unsigned)bits_round_to_power(type_width(integer)), 32);
    return width <= 2 * legalizer->word_bits ? type_integer(width) : TYPE_VOID;
}

static Lowered convert_negate_if(Legalizer *legalizer, Lowered condition, Lowered value) {
    Lowered negated = type_is_float(value.type)
                          ? lower_float_sign_logic(legalizer, IR_XOR, value, true)
                          : lower_binary(legalizer, IR_SUB, lowered_zero(legalizer, value.type), value);
    return lower_select(legalizer, condition, negated, value);
}

// Shifts the mantissa into place.
static Lowered convert_to_wide_integer(Legalizer *legalizer, Lowered value, Type to) {
    FloatFormat format = convert_format(value.type);
    Type wide = type_integer(MAXIMUM(type_width(to), 128));
    Lowered bits = lower_bitcast(legalizer, value, type_integer(type_width(value.type)));
    Lowered is_negative = lower_compare_immediate(legalizer, IR_SLT, bits, 0);
    Lowered exponent = lower_cast(
        legalizer, IR_TRUNC, lower_immediate(legalizer, IR_LSHR, bits, format.exponent_position), TYPE_I32);
    exponent = lower_immediate(legalizer, IR_AND, exponent, 2 * format.bias + 1);
    Lowered left = lower_immediate(legalizer, IR_SUB, exponent, format.bias + format.precision - 1);
    Lowered right = lower_binary(legalizer, IR_SUB, lowered_zero(legalizer, TYPE_I32), left);
    Lowered mantissa = lower_binary(legalizer, IR_AND, lower_cast(legalizer, IR_ZEXT, bits, wide),
                                    lowered_bit_range(legalizer, wide, 0, format.precision));
    mantissa = lower_binary(legalizer, IR_OR, mantissa,
                            lowered_bit_range(legalizer, wide, format.precision - 1, format.precision));
    Lowered raised = lower_binary(legalizer, IR_SHL, mantissa, lower_cast(legalizer, IR_ZEXT, left, wide));
    Lowered lowered = lower_binary(legalizer, IR_LSHR, mantissa, lower_cast(legalizer, IR_ZEXT, right, wide));
    Lowered whole =
        lower_select(legalizer, lower_compare_immediate(legalizer, IR_SLT, left, 0), lowered, raised);
    Lowered is_fraction = lower_compare_immediate(legalizer, IR_ULT, exponent, format.bias);
    whole = lower_select(legalizer, is_fraction, lowered_zero(legalizer, wide), whole);
    return convert_negate_if(legalizer, is_negative, lower_cast(legalizer, IR_TRUNC, whole, to));
}

// What is too large for a signed word converts to just the sign bit. Its other bits come from a second
// conversion, of the value less that bit.
static Lowered convert_to_unsigned_word(Legalizer *legalizer, Lowered value) {
    FloatFormat format = convert_format(value.type);
    unsigned top = legalizer->word_bits - 1;
    Value limit = build_constant(&legalizer->builder, value.type,
                                 (uint64_t)(format.bias + top) << format.exponent_position);
    Lowered small = convert_by_instruction(legalizer, IR_FPTOSI, value, legalizer->word);
    Lowered excess = lower_binary(legalizer, IR_FSUB, value, lowered_single(legalizer, value.type, limit));
    Lowered large = convert_by_instruction(legalizer, IR_FPTOSI, excess, legalizer->word);
    large = lower_binary(legalizer, IR_AND, large, lower_immediate(legalizer, IR_ASHR, small, top));
    return lower_binary(legalizer, IR_OR, small, large);
}

static Lowered convert_to_integer(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to) {
    Type wide = convert_integer_type(legalizer, to);
    if (!wide)
        return convert_to_wide_integer(legalizer, value, to);
    bool is_ordinary = !ir_is_wide(value.type);
    if (is_ordinary && opcode == IR_FPTOUI && to == TYPE_I32 && legalizer->word == TYPE_I64 &&
        !lower_target_has(legalizer, IR_FPTOUI))
        wide = TYPE_I64;
    // A narrower unsigned result fits in the signed type.
    opcode = wide == to ? opcode : IR_FPTOSI;
    bool is_legal = is_ordinary && type_width(wide) <= legalizer->word_bits;
    if (is_legal && opcode == IR_FPTOUI && !lower_target_has(legalizer, IR_FPTOUI))
        return convert_to_unsigned_word(legalizer, value);
    Lowered result = (is_legal ? convert_by_instruction : convert_by_call)(legalizer, opcode, value, wide);
    return lower_integer_resize(legalizer, result, to, false);
}

// `exponent` is an i32 within the range of normal numbers.
static Lowered convert_power_of_two(Legalizer *legalizer, Type type, Lowered exponent) {
    FloatFormat format = convert_format(type);
    Type integer = type_integer(type_width(type));
    Lowered bits =
        lower_cast(legalizer, IR_ZEXT, lower_immediate(legalizer, IR_ADD, exponent, format.bias), integer);
    bits = lower_immediate(legalizer, IR_SHL, bits, format.exponent_position);
    return lower_bitcast(
        legalizer, type == TYPE_F80 ? lower_immediate(legalizer, IR_OR, bits, bits_sign(64)) : bits, type);
}

// Converts the leading bits, with the last of them set if any later one is, and then scales. Only one step
// rounds: formats that need more than 64 leading bits hold each 64 exactly.
static Lowered convert_from_wide_unsigned(Legalizer *legalizer, Lowered value, Type to) {
    FloatFormat format = convert_format(to);
    unsigned width = MAXIMUM(type_width(value.type), 128), kept = format.precision < 64 ? 64 : 128;
    value = lower_cast(legalizer, IR_ZEXT, value, type_integer(width));
    Lowered zeros = lower_count_zeros(legalizer, IR_LEADING_ZEROS, value, false);
    value = lower_binary(legalizer, IR_SHL, value, zeros);
    Lowered rest =
        lower_binary(legalizer, IR_AND, value, lowered_bit_range(legalizer, value.type, 0, width - kept));
    Lowered sticky =
        lower_cast(legalizer, IR_ZEXT, lower_compare_immediate(legalizer, IR_NE, rest, 0), TYPE_I64);
    Lowered low =
        lower_cast(legalizer, IR_TRUNC, lower_immediate(legalizer, IR_LSHR, value, width - kept), TYPE_I64);
    Lowered result = lower_conversion(legalizer, IR_UITOFP, lower_binary(legalizer, IR_OR, low, sticky), to);
    if (kept > 64) {
        Lowered high =
            lower_cast(legalizer, IR_TRUNC, lower_immediate(legalizer, IR_LSHR, value, width - 64), TYPE_I64);
        high = lower_conversion(legalizer, IR_UITOFP, high, to);
        high = lower_binary(legalizer, IR_FMUL, high,
                            convert_power_of_two(legalizer, to, lowered_number(legalizer, TYPE_I32, 64)));
        result = lower_binary(legalizer, IR_FADD, high, result);
    }
    Lowered scale = lower_binary(legalizer, IR_SUB, lowered_number(legalizer, TYPE_I32, width - kept),
                                 lower_cast(legalizer, IR_TRUNC, zeros, TYPE_I32));
    Lowered highest = lowered_number(legalizer, TYPE_I32, format.bias);
    scale = lower_select(legalizer, lower_compare(legalizer, IR_SGT, scale, highest), highest, scale);
    return lower_binary(legalizer, IR_FMUL, result, convert_power_of_two(legalizer, to, scale));
}

static Lowered convert_from_wide_integer(Legalizer *legalizer, bool is_signed, Lowered value, Type to) {
    if (!is_signed)
        return convert_from_wide_unsigned(legalizer, value, to);
    Lowered is_negative = lower_compare_immediate(legalizer, IR_SLT, value, 0);
    Lowered magnitude =
        convert_from_wide_unsigned(legalizer, convert_negate_if(legalizer, is_negative, value), to);
    return convert_negate_if(legalizer, is_negative, magnitude);
}

// A double holds any 32-bit integer exactly, so going through one rounds only once.
static Lowered convert_through_double(Legalizer *legalizer, bool is_signed, Lowered value, Type to) {
    static const uint64_t two_to_the_31st = 0x41e0000000000000;
    Lowered exact = convert_by_instruction(
        legalizer, IR_SITOFP, lower_immediate(legalizer, IR_XOR, value, is_signed ? 0 : bits_sign(32)),
        TYPE_F64);
    if (!is_signed)
        exact = lower_binary(legalizer, IR_FADD, exact,
                             lowered_single(legalizer, TYPE_F64,
                                            build_constant(&legalizer->builder, TYPE_F64, two_to_the_31st)));
    return lower_cast(legalizer, to == TYPE_F80 ? IR_FPEXT : IR_FPTRUNC, exact, to);
}

// A value with its top bit set is halved, keeping its last bit for the rounding, and doubled afterwards.
static Lowered convert_from_unsigned_word(Legalizer *legalizer, Lowered value, Type to) {
    Lowered is_large = lower_compare_immediate(legalizer, IR_SLT, value, 0);
    Lowered last = lower_immediate(legalizer, IR_AND, value, 1);
    Lowered halved = lower_binary(legalizer, IR_OR, lower_immediate(legalizer, IR_LSHR, value, 1), last);
    Lowered result =
        convert_by_instruction(legalizer, IR_SITOFP, lower_select(legalizer, is_large, halved, value), to);
    return lower_select(legalizer, is_large, lower_binary(legalizer, IR_FADD, result, result), result);
}

static Lowered convert_from_integer(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to) {
    bool is_signed = opcode == IR_SITOFP;
    Type wide = convert_integer_type(legalizer, value.type);
    if (!wide)
        return convert_from_wide_integer(legalizer, is_signed, value, to);
    value = lower_integer_resize(legalizer, value, wide, is_signed);
    if (value.count > 1 && !ir_is_wide(to) && lower_target_has(legalizer, IR_PAIR_TO_FLOAT)) {
        IrInstruction pair = {.opcode = IR_PAIR_TO_FLOAT,
                              .predicate = is_signed,
                              .type = to,
                              .a = value.parts[0],
                              .b = value.parts[1]};
        return lowered_single(legalizer, to, build_instruction(&legalizer->builder, pair));
    }
    if (value.count > 1 || to == TYPE_F128 || (to == TYPE_F80 && wide == TYPE_I64))
        return convert_by_call(legalizer, opcode, value, to);
    is_signed |= ir_at(legalizer->builder.function, value.parts[0])->unsigned_bits < type_width(wide);
    if (to == TYPE_F80)
        return convert_through_double(legalizer, is_signed, value, to);
    if (is_signed || lower_target_has(legalizer, IR_FPTOUI))
        return convert_by_instruction(legalizer, is_signed ? IR_SITOFP : IR_UITOFP, value, to);
    if (wide == TYPE_I64)
        return convert_from_unsigned_word(legalizer, value, to);
    if (legalizer->word == TYPE_I64)
        return convert_by_instruction(legalizer, IR_SITOFP, lower_cast(legalizer, IR_ZEXT, value, TYPE_I64),
                                      to);
    return convert_through_double(legalizer, false, value, to);
}

// A float holds every half, and every integer that is not too large for a half.
Lowered lower_conversion(Legalizer *legalizer, IrOpcode opcode, Lowered value, Type to) {
    if (value.type == TYPE_F16)
        return lower_cast(legalizer, opcode, convert_half(legalizer, IR_FPEXT, value, TYPE_F32), to);
    if (to == TYPE_F16)
        return convert_half(
            legalizer, IR_FPTRUNC,
            type_is_float(value.type) ? value : lower_conversion(legalizer, opcode, value, TYPE_F32), to);
    if (!type_is_float(to))
        return convert_to_integer(legalizer, opcode, value, to);
    if (!type_is_float(value.type))
        return convert_from_integer(legalizer, opcode, value, to);
    return (value.type == TYPE_F128 || to == TYPE_F128 ? convert_by_libgcc : convert_by_instruction)(
        legalizer, opcode, value, to);
}
