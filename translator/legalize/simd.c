#include "translator/legalize/simd.h"

enum { VECTOR_LIMIT = 4, LANE_BITS_LIMIT = 64 };

static bool simd_has(const IntrinsicCall *call, unsigned flag) {
    return call->intrinsic->detail & flag;
}

static SimdOperation simd_operation(const IntrinsicCall *call) {
    return call->intrinsic->detail & SIMD_OPERATION_MASK;
}

static Lowered simd_widen(Legalizer *legalizer, const IntrinsicCall *call, Lowered value) {
    intrinsic_require(legalizer, call,
                      type_is_integer(value.type) && type_width(value.type) < LANE_BITS_LIMIT);
    return lower_cast(legalizer, simd_has(call, SIMD_SIGNED) ? IR_SEXT : IR_ZEXT, value,
                      type_with_element(value.type, type_integer(2 * type_width(value.type))));
}

static IrOpcode simd_right_shift(const IntrinsicCall *call) {
    return simd_has(call, SIMD_SIGNED) ? IR_ASHR : IR_LSHR;
}

static Lowered simd_result(Legalizer *legalizer, const IntrinsicCall *call, Lowered value) {
    intrinsic_require(legalizer, call, value.type == call->type);
    return value;
}

// By way of one of LLVM's own intrinsics.
static Lowered simd_delegate(Legalizer *legalizer, const IntrinsicCall *call, const char *name, Lowered a,
                             Lowered b) {
    IntrinsicCall other = *call;
    other.intrinsic = intrinsic_find(legalizer->shared->target, name);
    other.type = a.type;
    other.arguments[0] = a;
    other.arguments[1] = b;
    return intrinsic_apply(legalizer, &other);
}

static Lowered simd_apply(Legalizer *legalizer, const IntrinsicCall *call, Lowered a, Lowered b) {
    static const char *const names[][3] = {[SIMD_ADD] = {"llvm.uadd.sat", "llvm.sadd.sat"},
                                           [SIMD_SUBTRACT] = {"llvm.usub.sat", "llvm.ssub.sat"},
                                           [SIMD_MAXIMUM] = {"llvm.umax", "llvm.smax", "llvm.maximum"},
                                           [SIMD_MINIMUM] = {"llvm.umin", "llvm.smin", "llvm.minimum"}};
    SimdOperation operation = simd_operation(call);
    bool is_float = type_is_float(a.type);
    if (operation == SIMD_ADD && !simd_has(call, SIMD_SATURATES))
        return lower_binary(legalizer, is_float ? IR_FADD : IR_ADD, a, b);
    return simd_delegate(legalizer, call, names[operation][is_float ? 2 : simd_has(call, SIMD_SIGNED)], a, b);
}

Lowered simd_combine(Legalizer *legalizer, const IntrinsicCall *call) {
    return simd_apply(legalizer, call, call->arguments[0], call->arguments[1]);
}

// Every `step`th lane of b:a.
static Lowered simd_stride(Legalizer *legalizer, Lowered a, Lowered b, unsigned first, unsigned step,
                           unsigned count) {
    uint32_t *lanes = ARENA_ARRAY(legalizer->arena, uint32_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = first + i * step;
    return vector_shuffle(legalizer, a, b, lanes, count);
}

static Lowered simd_neighbours(Legalizer *legalizer, const IntrinsicCall *call, Lowered a, Lowered b,
                               unsigned count) {
    Lowered even = simd_stride(legalizer, a, b, 0, 2, count);
    return simd_apply(legalizer, call, even, simd_stride(legalizer, a, b, 1, 2, count));
}

Lowered simd_pairwise(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0];
    intrinsic_require(legalizer, call, type_lanes(a.type) % 2 == 0);
    if (!simd_has(call, SIMD_WIDENS))
        return simd_result(legalizer, call,
                           simd_neighbours(legalizer, call, a, call->arguments[1], type_lanes(a.type)));
    a = simd_widen(legalizer, call, a);
    return simd_result(legalizer, call, simd_neighbours(legalizer, call, a, a, type_lanes(a.type) / 2));
}

// Floats are added as neighbours, which decides their rounding.
Lowered simd_reduce(Legalizer *legalizer, const IntrinsicCall *call) {
    IntrinsicCall wide = *call;
    Lowered vector = wide.arguments[0] =
        simd_has(call, SIMD_WIDENS) ? simd_widen(legalizer, call, call->arguments[0]) : call->arguments[0];
    if (type_is_integer(vector.type))
        return lower_integer_resize(legalizer, intrinsic_reduce(legalizer, &wide, simd_combine), call->type,
                                    simd_has(call, SIMD_SIGNED));
    for (unsigned count = type_lanes(vector.type); count > 1; count /= 2) {
        intrinsic_require(legalizer, call, count % 2 == 0);
        vector = simd_neighbours(legalizer, call, vector, vector, count / 2);
    }
    return lowered_member(legalizer, vector, 0);
}

Lowered simd_halve(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = simd_widen(legalizer, call, call->arguments[0]),
            b = simd_widen(legalizer, call, call->arguments[1]);
    Lowered exact = lower_binary(legalizer, simd_operation(call) == SIMD_ADD ? IR_ADD : IR_SUB, a, b);
    if (simd_has(call, SIMD_ROUNDS))
        exact = lower_immediate(legalizer, IR_ADD, exact, 1);
    return lower_cast(legalizer, IR_TRUNC, lower_immediate(legalizer, IR_LSHR, exact, 1), call->type);
}

Lowered simd_distance(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = call->arguments[0],
            b = call->arguments[1].type ? call->arguments[1] : lowered_zero(legalizer, a.type);
    Lowered is_above = lower_compare(legalizer, simd_has(call, SIMD_SIGNED) ? IR_SGT : IR_UGT, a, b);
    Lowered forward = lower_binary(legalizer, IR_SUB, a, b);
    return lower_select(legalizer, is_above, forward, lower_binary(legalizer, IR_SUB, b, a));
}

static Lowered simd_product(Legalizer *legalizer, const IntrinsicCall *call) {
    Lowered a = simd_widen(legalizer, call, call->arguments[0]);
    return lower_binary(legalizer, IR_MUL, a, simd_widen(legalizer, call, call->arguments[1]));
}

Lowered simd_multiply_long(Legalizer *legalizer, const IntrinsicCall *call) {
    return simd_result(legalizer, call, simd_product(legalizer, call));
}

// The last step of a shift to the right. Adding its bit afterwards cannot overflow.
static Lowered simd_round_off_bit(Legalizer *legalizer, const IntrinsicCall *call, Lowered value) {
    Lowered bit = lower_immediate(legalizer, IR_AND, value, 1);
    return lower_binary(legalizer, IR_ADD, lower_immediate(legalizer, simd_right_shift(call), value, 1), bit);
}

static Lowered simd_shift_and_narrow(Legalizer *legalizer, const IntrinsicCall *call, Lowered value,
                                     unsigned amount) {
    unsigned width = type_width(call->type);
    bool is_signed = simd_has(call, SIMD_SIGNED),
         stays_signed = is_signed && !simd_has(call, SIMD_TO_UNSIGNED);
    if (amount > simd_has(call, SIMD_ROUNDS))
        value =
            lower_immediate(legalizer, simd_right_shift(call), value, amount - simd_has(call, SIMD_ROUNDS));
    if (simd_has(call, SIMD_ROUNDS))
        value = simd_round_off_bit(legalizer, call, value);
    uint64_t most = bits_mask(width - stays_signed), least = stays_signed ? bits_mask(2 * width) ^ most : 0;
    if (simd_has(call, SIMD_SATURATES))
        value = simd_delegate(legalizer, call, is_signed ? "llvm.smin" : "llvm.umin", value,
                              lowered_number(legalizer, value.type, most));
    if (simd_has(call, SIMD_SATURATES) && is_signed)
        value =
            simd_delegate(legalizer, call, "llvm.smax", value, lowered_number(legalizer, value.type, least));
    return lower_cast(legalizer, IR_TRUNC, value, call->type);
}

Lowered simd_multiply_fractions(Legalizer *legalizer, const IntrinsicCall *call) {
    return simd_shift_and_narrow(legalizer, call, simd_product(legalizer, call), type_width(call->type) - 1);
}

Lowered simd_narrow(Legalizer *legalizer, const IntrinsicCall *call) {
    Type type = call->arguments[0].type;
    unsigned half = type_width(type) / 2;
    intrinsic_require(legalizer, call,
                      half >= 8 && 2 * half <= LANE_BITS_LIMIT &&
                          call->type == type_with_element(type, type_integer(half)));
    return simd_shift_and_narrow(
        legalizer, call, call->arguments[0],
        call->arguments[1].type ? (unsigned)intrinsic_number(legalizer, call, 1, 1, half) : 0);
}

// An amount beyond the width shifts every bit out.
static Lowered simd_shift_far(Legalizer *legalizer, IrOpcode opcode, Lowered value, Lowered amount) {
    unsigned most = type_width(value.type) - 1;
    Lowered is_beyond = lower_compare_immediate(legalizer, IR_UGT, amount, most);
    value =
        lower_binary(legalizer, opcode, value,
                     lower_select(legalizer, is_beyond, lowered_number(legalizer, value.type, most), amount));
    return opcode == IR_ASHR ? value
                             : lower_select(legalizer, is_beyond, lowered_zero(legalizer, value.type), value);
}

Lowered simd_shift(Legalizer *legalizer, const IntrinsicCall *call) {
    enum { BYTE = 0xff, SIGN = 0x80 };
    intrinsic_require(legalizer, call, type_width(call->type) >= 8);
    Lowered value = call->arguments[0], amount = lower_immediate(legalizer, IR_AND, call->arguments[1], BYTE);
    // The complement is one short of the distance to the right.
    Lowered right = simd_shift_far(legalizer, simd_right_shift(call), value,
                                   lower_immediate(legalizer, IR_XOR, amount, BYTE));
    right = simd_has(call, SIMD_ROUNDS) ? simd_round_off_bit(legalizer, call, right)
                                        : lower_immediate(legalizer, simd_right_shift(call), right, 1);
    Lowered left = simd_shift_far(legalizer, IR_SHL, value, amount);
    return lower_select(legalizer, lower_compare_immediate(legalizer, IR_ULT, amount, SIGN), left, right);
}

// Sorts the lanes of `count` vectors from the order of memory into that of registers, or back.
static void simd_transpose(Legalizer *legalizer, Lowered *vectors, unsigned count, bool to_memory) {
    unsigned lanes = type_lanes(vectors[0].type);
    Lowered low = simd_stride(legalizer, vectors[0], vectors[1], 0, 1, 2 * lanes),
            high = count > 2 ? simd_stride(legalizer, vectors[2], vectors[count - 1], 0, 1, 2 * lanes) : low;
    uint32_t sources[IR_VECTOR_BYTES];
    for (unsigned vector = 0; vector < count; vector++) {
        for (unsigned lane = 0, place = vector * lanes; lane < lanes; lane++, place++)
            sources[lane] = to_memory ? place % count * lanes + place / count : lane * count + vector;
        vectors[vector] = vector_shuffle(legalizer, low, high, sources, lanes);
    }
}

static Value simd_address(Legalizer *legalizer, const IntrinsicCall *call, Type type, unsigned index) {
    intrinsic_require(legalizer, call,
                      call->count && type_is_vector(type) && type_width(type) % 8 == 0 &&
                          type_store_size(type) <= IR_VECTOR_BYTES);
    Lowered address =
        lower_value(legalizer, call->operands[simd_has(call, SIMD_ADDRESS_FIRST) ? 0 : call->count - 1]);
    intrinsic_require(legalizer, call, address.type == legalizer->module->pointer);
    Type unit = simd_has(call, SIMD_ONE_LANE | SIMD_REPEATS) ? type_element(type) : type;
    return lower_immediate(legalizer, IR_ADD, address, (uint64_t)index * type_store_size(unit)).parts[0];
}

static unsigned simd_lane_number(Legalizer *legalizer, const IntrinsicCall *call, Type type) {
    return (unsigned)intrinsic_number(legalizer, call, call->count - 2, 0, type_lanes(type) - 1);
}

static Lowered simd_load_vector(Legalizer *legalizer, const IntrinsicCall *call, Type type, unsigned index) {
    Value address = simd_address(legalizer, call, type, index);
    if (!simd_has(call, SIMD_ONE_LANE | SIMD_REPEATS))
        return lower_load(legalizer, type, address, IR_UNALIGNED);
    Lowered number = lower_load(legalizer, type_element(type), address, IR_UNALIGNED);
    if (simd_has(call, SIMD_REPEATS))
        return lowered_splat(legalizer, type, number);
    index += simd_has(call, SIMD_ADDRESS_FIRST);
    intrinsic_require(legalizer, call, index < call->count);
    Lowered vector = lower_value(legalizer, call->operands[index]);
    intrinsic_require(legalizer, call, vector.type == type);
    return lowered_with_member(legalizer, vector, simd_lane_number(legalizer, call, type), number);
}

Lowered simd_load(Legalizer *legalizer, const IntrinsicCall *call) {
    if (!type_is_aggregate(legalizer->types, call->type))
        return simd_load_vector(legalizer, call, call->type, 0);
    uint64_t count = type_member_count(legalizer->types, call->type);
    intrinsic_require(legalizer, call, count >= 2 && count <= VECTOR_LIMIT);
    Type type = type_member(legalizer->types, call->type, 0);
    Lowered vectors[VECTOR_LIMIT] = {0};
    for (unsigned i = 0; i < count; i++) {
        intrinsic_require(legalizer, call, type_member(legalizer->types, call->type, i) == type);
        vectors[i] = simd_load_vector(legalizer, call, type, i);
    }
    if (simd_has(call, SIMD_INTERLEAVES))
        simd_transpose(legalizer, vectors, (unsigned)count, false);
    return lowered_from_members(legalizer, call->type, vectors);
}

Lowered simd_store(Legalizer *legalizer, const IntrinsicCall *call) {
    unsigned first = simd_has(call, SIMD_ADDRESS_FIRST);
    unsigned count =
        call->count - 1 - first - simd_has(call, SIMD_ONE_LANE) + simd_has(call, SIMD_NO_ALIGNMENT);
    intrinsic_require(legalizer, call, count > simd_has(call, SIMD_INTERLEAVES) && count <= VECTOR_LIMIT);
    Lowered vectors[VECTOR_LIMIT] = {0};
    Value addresses[VECTOR_LIMIT] = {0};
    for (unsigned i = 0; i < count; i++) {
        vectors[i] = lower_value(legalizer, call->operands[first + i]);
        intrinsic_require(legalizer, call, vectors[i].type == vectors[0].type);
        addresses[i] = simd_address(legalizer, call, vectors[i].type, i);
    }
    if (simd_has(call, SIMD_INTERLEAVES))
        simd_transpose(legalizer, vectors, count, true);
    for (unsigned i = 0; i < count; i++) {
        if (simd_has(call, SIMD_ONE_LANE))
            vectors[i] =
                lowered_member(legalizer, vectors[i], simd_lane_number(legalizer, call, vectors[i].type));
        lower_flagged_store(legalizer, addresses[i], vectors[i], IR_UNALIGNED);
    }
    return (Lowered){0};
}
