// Intrinsics that take a float apart or order two values. clang uses them from LLVM 17 on.
#include "translator/legalize/intrinsic.h"

// The bits of llvm.is.fpclass's mask are the two kinds of NaN, and then all else in rising order.
enum { CLASS_SIGNALLING = 0, CLASS_NEGATIVE_ZERO = 5, CLASS_POSITIVE_ZERO = 6 };
enum { MAGNITUDE_CLASSES = 4 }; // zero, subnormal, normal and infinite

static unsigned classify_exponent_bits(Type type) {
    return type_width(type) == 16 ? 5 : type_width(type) == 32 ? 8 : type_width(type) == 64 ? 11 : 15;
}

static Lowered classify_bits_of(Legalizer *legalizer, Lowered value) {
    return lower_bitcast(legalizer, value, type_integer(type_width(value.type)));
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

static Lowered classify_split_exponent(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered value = call->arguments[0];
    const TypeTable *types = legalizer->types;
    if (!type_is_aggregate(types, call->type) || type_member_count(types, call->type) != 2 ||
        type_is_vector(value.type) || type_member(types, call->type, 0) != value.type ||
        type_member(types, call->type, 1) != TYPE_I32)
        failure_unsupported(legalizer->failure, "the intrinsic llvm.frexp with these types");
    Value place = lower_new_local(legalizer, sizeof(int32_t), sizeof(int32_t));
    const Lowered arguments[] = {value, lowered_single(legalizer, legalizer->module->pointer, place)};
    Lowered members[2] = {lower_math_call(legalizer, "frexp", value.type, arguments, 2)};
    members[1] = lower_load(legalizer, TYPE_I32, place, 0);
    return lowered_from_members(legalizer, call->type, members);
}

static Lowered classify_scale(Legalizer *legalizer, const IntrinsicCall *call) {
    if (call->arguments[1].type != TYPE_I32)
        failure_unsupported(legalizer->failure, "the intrinsic llvm.ldexp with these types");
    return lower_math_call(legalizer, "ldexp", call->type, call->arguments, 2);
}

// Unlike in maxnum and minnum, a NaN wins, and -0 is less than +0. `detail` is the predicate of the winner.
static Lowered classify_extreme(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0], b = call->arguments[1];
    bool is_maximum = call->intrinsic->detail == IR_FLOAT_GREATER;
    Lowered tie =
        lower_select(legalizer, classify_is_negative(legalizer, a), is_maximum ? b : a, is_maximum ? a : b);
    Lowered winner = lower_select(legalizer, lower_compare(legalizer, call->intrinsic->detail, a, b), a, b);
    winner = lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_EQUAL, a, b), tie, winner);
    return lower_select(legalizer, lower_compare(legalizer, IR_FLOAT_UNORDERED, a, a), a, winner);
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
    {"frexp", "*F", classify_split_exponent, 0, false},
    {"ldexp", "FFj", classify_scale, 0, true},
    {"maximum", "FFF", classify_extreme, IR_FLOAT_GREATER, true},
    {"minimum", "FFF", classify_extreme, IR_FLOAT_LESS, true},
    {"scmp", "jII", classify_three_way, IR_SGT, true},
    {"ucmp", "jII", classify_three_way, IR_UGT, true},
    {0},
};
