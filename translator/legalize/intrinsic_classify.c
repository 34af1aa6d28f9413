// Intrinsics that take a float apart or order two values. clang uses them from LLVM 17 on.
#include "translator/legalize/intrinsic.h"

// The bits of llvm.is.fpclass's mask are the two kinds of NaN, and then all else in rising order.
enum { CLASS_SIGNALLING = 0, CLASS_NEGATIVE_ZERO = 5, CLASS_POSITIVE_ZERO = 6 };
enum { MAGNITUDE_CLASSES = 4 }; // zero, subnormal, normal and infinite

static unsigned classify_exponent_bits(Type type) {
    return type_width(type) == 16 ? 5 : type_width(type) == 32 ? 8 : type_width(type) == 64 ? 11 : 15;
}

static Lowered classify_bits_of(Legalizer *legalizer, Lowered value) {
    return lower_bitcast(legalizer, value,
                         type_with_element(value.type, type_integer(type_width(value.type))));
}

// As an integer, a magnitude rises through the classes. Each test says that it has reached one.
static void classify_thresholds(Legalizer *legalizer, Lowered value, Lowered reached[MAGNITUDE_CLASSES + 2]) {
    Lowered bits = classify_bits_of(legalizer, value);
    unsigned sign = type_width(value.type) - 1, exponent = sign - classify_exponent_bits(value.type);
    unsigned fraction = exponent - (value.type == TYPE_F80); // which spells out its leading one
    Lowered magnitude =
        lower_binary(legalizer, IR_AND, bits, lowered_bit_range(legalizer, bits.type, 0, sign));
    Lowered infinity = lowered_bit_range(legalizer, bits.type, fraction, sign);
    reached[0] = lowered_number(legalizer, TYPE_I1, 1);
    reached[1] = lower_compare_immediate(legalizer, IR_NE, magnitude, 0);
    reached[2] = lower_compare(legalizer, IR_UGE, magnitude,
                               lowered_bit_range(legalizer, bits.type, exponent, exponent + 1));
    reached[3] = lower_compare(legalizer, IR_UGE, magnitude, infinity);
    reached[4] = lower_compare(legalizer, IR_UGT, magnitude, infinity);
    reached[5] = lower_compare(legalizer, IR_UGE, magnitude,
                               lowered_bit_range(legalizer, bits.type, fraction - 1, sign));
    if (value.type != TYPE_F80)
        return;
    // In an x86_fp80, an exponent without the leading one is no number. It counts as a quiet NaN, as with
    // llc.
    Lowered one =
        lower_binary(legalizer, IR_AND, bits, lowered_bit_range(legalizer, bits.type, fraction, exponent));
    Lowered is_unsupported =
        lower_binary(legalizer, IR_AND, reached[2], lower_compare_immediate(legalizer, IR_EQ, one, 0));
    for (unsigned i = 3; i < MAGNITUDE_CLASSES + 2; i++)
        reached[i] = lower_binary(legalizer, IR_OR, reached[i], is_unsupported);
}

// The answer changes at each threshold where the mask differs between the classes on its two sides.
static Lowered classify_one_sign(Legalizer *legalizer, const Lowered *reached, uint64_t mask,
                                 bool is_negative) {
    Lowered answer = lowered_number(legalizer, TYPE_I1, 0);
    bool was_wanted = false;
    for (unsigned i = 0; i < MAGNITUDE_CLASSES + 2; i++) {
        unsigned bit = i >= MAGNITUDE_CLASSES ? CLASS_SIGNALLING + i - MAGNITUDE_CLASSES
                       : is_negative          ? CLASS_NEGATIVE_ZERO - i
                                              : CLASS_POSITIVE_ZERO + i;
        bool is_wanted = mask >> bit & 1;
        if (is_wanted != was_wanted)
            answer = lower_binary(legalizer, IR_XOR, answer, reached[i]);
        was_wanted = is_wanted;
    }
    return answer;
}

static Lowered classify_is_negative(Legalizer *legalizer, Lowered value) {
    return lower_compare_immediate(legalizer, IR_SLT, classify_bits_of(legalizer, value), 0);
}

static Lowered classify_test(Legalizer *legalizer, const IntrinsicCall *call) {
    uint64_t mask;
    if (!module_number(legalizer->module, legalizer->source, call->operands[1], &mask))
        failure_invalid(legalizer->failure, "llvm.is.fpclass with a variable mask");
    Lowered reached[MAGNITUDE_CLASSES + 2];
    classify_thresholds(legalizer, call->arguments[0], reached);
    Lowered positive = classify_one_sign(legalizer, reached, mask, false);
    bool is_symmetric = true;
    for (unsigned i = 0; i < MAGNITUDE_CLASSES; i++)
        is_symmetric &= (mask >> (CLASS_NEGATIVE_ZERO - i) & 1) == (mask >> (CLASS_POSITIVE_ZERO + i) & 1);
    if (is_symmetric)
        return positive;
    Lowered negative = classify_one_sign(legalizer, reached, mask, true);
    return lower_select(legalizer, classify_is_negative(legalizer, call->arguments[0]), negative, positive);
}

// Refuses a call unless its result is a pair of the argument's type and of `second`, in as many lanes.
static void classify_require_pair(Legalizer *legalizer, const IntrinsicCall *call, Type second) {
    const TypeTable *types = legalizer->types;
    Type first = call->arguments[0].type;
    if (!type_is_aggregate(types, call->type) || type_member_count(types, call->type) != 2 ||
        type_member(types, call->type, 0) != first ||
        type_member(types, call->type, 1) != type_with_element(first, second))
        failure_unsupported(legalizer->failure, "the intrinsic llvm.%s with these types",
                            call->intrinsic->name);
}

// The library's function returns one part, and stores the other through a pointer.
static void classify_split(Legalizer *legalizer, const char *name, Lowered value, Type second,
                           Lowered *returned, Lowered *stored) {
    Type in_memory = second == TYPE_F16 ? TYPE_F32 : second;
    Value place = lower_new_local(legalizer, IR_VECTOR_BYTES,
                                  type_alignment(legalizer->types, legalizer->failure, in_memory));
    const Lowered arguments[] = {value, lowered_single(legalizer, legalizer->module->pointer, place)};
    *returned = lower_math_call(legalizer, name, value.type, arguments, 2);
    *stored = lower_cast(legalizer, IR_FPTRUNC, lower_load(legalizer, in_memory, place, 0), second);
}

// frexp and modf. `detail` says whether the second part is an exponent.
static Lowered classify_two_parts(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered value = call->arguments[0], members[2];
    Type second = call->intrinsic->detail ? TYPE_I32 : type_element(value.type);
    classify_require_pair(legalizer, call, second);
    unsigned count = type_lanes(value.type);
    if (!count) {
        classify_split(legalizer, call->intrinsic->name, value, second, &members[0], &members[1]);
        return lowered_from_members(legalizer, call->type, members);
    }
    Lowered *lanes = ARENA_ARRAY(legalizer->arena, Lowered, (size_t)2 * count);
    for (unsigned i = 0; i < count; i++)
        classify_split(legalizer, call->intrinsic->name, lowered_member(legalizer, value, i), second,
                       &lanes[i], &lanes[count + i]);
    members[0] = lowered_from_members(legalizer, value.type, lanes);
    members[1] = lowered_from_members(legalizer, type_vector(second, count), lanes + count);
    return lowered_from_members(legalizer, call->type, members);
}

// Not every C library has sincos for each type.
static Lowered classify_sine_and_cosine(Legalizer *legalizer, const IntrinsicCall *call) {
    static const char *const names[] = {"llvm.sin", "llvm.cos"};
    classify_require_pair(legalizer, call, call->arguments[0].type);
    Lowered members[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        IntrinsicCall part = *call;
        part.intrinsic = intrinsic_find(legalizer->shared->target, names[i]);
        part.type = call->arguments[0].type;
        members[i] = intrinsic_apply(legalizer, &part);
    }
    return lowered_from_members(legalizer, call->type, members);
}

static Lowered classify_scale(Legalizer *legalizer, const IntrinsicCall *call) {
    if (call->arguments[1].type != TYPE_I32)
        failure_unsupported(legalizer->failure, "the intrinsic llvm.ldexp with these types");
    return lower_math_call(legalizer, "ldexp", call->type, call->arguments, 2);
}

// Unlike in maxnum and minnum, -0 is less than +0.
Lowered lower_float_ordered_extreme(Legalizer *legalizer, IrPredicate wins, bool nan_wins, Lowered a,
                                    Lowered b) {
    bool is_maximum = wins == IR_FLOAT_GREATER;
    Lowered tie =
        lower_select(legalizer, classify_is_negative(legalizer, a), is_maximum ? b : a, is_maximum ? a : b);
    Lowered winner = lower_select(legalizer, lower_compare(legalizer, wins, a, b), a, b);
    winner = lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_EQUAL, a, b), tie, winner);
    Lowered tested = nan_wins ? a : b;
    return lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_UNORDERED, tested, tested), a, winner);
}

// `detail` is the predicate of the winner, here and in the next two.
static Lowered classify_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_float_ordered_extreme(legalizer, call->intrinsic->detail, true, call->arguments[0],
                                       call->arguments[1]);
}

static Lowered classify_extreme_number(Legalizer *legalizer, const IntrinsicCall *call) {
    return lower_float_ordered_extreme(legalizer, call->intrinsic->detail, false, call->arguments[0],
                                       call->arguments[1]);
}

static Lowered classify_reduce_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    return intrinsic_reduce(legalizer, call, classify_extreme);
}

// -1, 0 or 1. `detail` is the predicate for "greater".
static Lowered classify_three_way(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0], b = call->arguments[1];
    Lowered greater = lower_compare(legalizer, call->intrinsic->detail, a, b);
    Lowered less = lower_compare(legalizer, call->intrinsic->detail, b, a);
    return lower_binary(legalizer, IR_SUB, lower_integer_resize(legalizer, greater, call->type, false),
                        lower_integer_resize(legalizer, less, call->type, false));
}

const Intrinsic classify_intrinsics[] = {
    {"is.fpclass", "bFi", classify_test, 0, true},
    {"frexp", "*F", classify_two_parts, true, false},
    {"modf", "*F", classify_two_parts, false, false},
    {"sincos", "*F", classify_sine_and_cosine, 0, false},
    {"maximumnum", "FFF", classify_extreme_number, IR_FLOAT_GREATER, true},
    {"minimumnum", "FFF", classify_extreme_number, IR_FLOAT_LESS, true},
    {"vector.reduce.fmaximum", "eW", classify_reduce_extreme, IR_FLOAT_GREATER, false},
    {"vector.reduce.fminimum", "eW", classify_reduce_extreme, IR_FLOAT_LESS, false},
    {"ldexp", "FFj", classify_scale, 0, true},
    {"maximum", "FFF", classify_extreme, IR_FLOAT_GREATER, true},
    {"minimum", "FFF", classify_extreme, IR_FLOAT_LESS, true},
    {"scmp", "jII", classify_three_way, IR_SGT, true},
    {"ucmp", "jII", classify_three_way, IR_UGT, true},
    {0},
};
