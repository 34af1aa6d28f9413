// How values divide into parts.
#include "translator/legalize/legalizer.h"

#include <string.h>

static void lowered_check_type(Legalizer *legalizer, Type type) {
    const LegalTarget *target = legalizer->shared->target;
    Type element = type_element(type);
    if ((element == TYPE_F128 || element == TYPE_F80) && element != target->long_double &&
        element != target->other_wide_float)
        failure_unsupported(legalizer->failure, "a value of type %s on this target",
                            type_name(legalizer->arena, element));
    if (type_is_number(type))
        return;
    type_alignment(legalizer->types, legalizer->failure, type);
    if (type_composite(legalizer->types, type)->leaves > LEGAL_LEAF_LIMIT)
        failure_unsupported(legalizer->failure, "an aggregate value of more than %d members",
                            LEGAL_LEAF_LIMIT);
}

static uint32_t lowered_repeat(Type *types, Type type, uint32_t count) {
    for (uint32_t i = 0; types && i < count; i++)
        types[i] = type;
    return count;
}

// Counts the parts, and lists their types unless `types` is NULL.
static uint32_t lowered_shape(Legalizer *legalizer, Type type, Type *types) {
    if (type_is_scalar_integer(type))
        return lowered_repeat(types, type == TYPE_I1 ? type : lowered_word(legalizer, type),
                              (type_width(type) - 1) / legalizer->word_bits + 1);
    lowered_check_type(legalizer, type);
    if (vector_is_packed(legalizer, type)) {
        unsigned bits = vector_usual_lane_bits(type);
        Type element = type_is_float(type) ? type_element(type) : type_integer(bits);
        return lowered_repeat(types, vector_register_type(element),
                              (bits / 8 * type_lanes(type) - 1) / IR_VECTOR_BYTES + 1);
    }
    if (type_is_float(type) && !type_is_vector(type))
        return lowered_repeat(types, type == TYPE_F16 ? TYPE_F32 : type, 1);
    uint32_t count = 0;
    for (uint64_t i = 0; i < type_member_count(legalizer->types, type); i++)
        count +=
            lowered_shape(legalizer, type_member(legalizer->types, type, i), types ? types + count : NULL);
    return count;
}

static __attribute__((noinline)) Lowered lowered_new_shaped(Legalizer *legalizer, Type type) {
    uint32_t count = lowered_shape(legalizer, type, NULL);
    if (count > UINT16_MAX)
        failure_unsupported(legalizer->failure, "a value that needs more than %d registers", UINT16_MAX);
    Value *parts = arena_allocate_uninitialized(legalizer->arena, count * sizeof(Value));
    return (Lowered){parts, type, (uint16_t)count,
                     (uint16_t)(vector_is_packed(legalizer, type) ? vector_usual_lane_bits(type) : 0)};
}

Lowered lowered_new(Legalizer *legalizer, Type type) {
    return lowered_is_one_word(legalizer, type) ? lowered_single(legalizer, type, VALUE_NONE)
                                                : lowered_new_shaped(legalizer, type);
}

Lowered lowered_single(Legalizer *legalizer, Type type, Value value) {
    Value *part = arena_allocate_uninitialized(legalizer->arena, sizeof value);
    *part = value;
    return (Lowered){part, type, 1, 0};
}

const Type *lowered_part_types(Legalizer *legalizer, Type type) {
    if (lowered_is_one_word(legalizer, type))
        return arena_copy(legalizer->arena, &(Type){type == TYPE_I1 ? type : lowered_word(legalizer, type)},
                          sizeof type);
    Type *types = ARENA_ARRAY(legalizer->arena, Type, lowered_shape(legalizer, type, NULL));
    lowered_shape(legalizer, type, types);
    return types;
}

Type lowered_register_type(Type part) {
    return part == TYPE_I1 ? TYPE_I32 : part;
}

Lowered lowered_zero(Legalizer *legalizer, Type type) {
    Lowered zero = lowered_new(legalizer, type);
    const Type *types = lowered_part_types(legalizer, type);
    for (unsigned i = 0; i < zero.count; i++)
        zero.parts[i] = build_zero(&legalizer->builder, lowered_register_type(types[i]));
    return zero;
}

Lowered lowered_splat(Legalizer *legalizer, Type type, Lowered scalar) {
    if (!type_is_vector(type))
        return scalar;
    Lowered *lanes = ARENA_ARRAY(legalizer->arena, Lowered, type_lanes(type));
    for (unsigned i = 0; i < type_lanes(type); i++)
        lanes[i] = scalar;
    return lowered_from_members(legalizer, type, lanes);
}

Lowered lowered_number(Legalizer *legalizer, Type type, uint64_t bits) {
    bits &= bits_mask(type_width(type));
    if (lowered_is_one_word(legalizer, type))
        return lowered_single(legalizer, type,
                              build_constant(&legalizer->builder, lowered_word(legalizer, type), bits));
    if (vector_has_lanes(legalizer, type)) {
        Lowered vector = lowered_new(legalizer, type);
        for (unsigned i = 0; i < vector.count; i++)
            vector.parts[i] = build_splat_constant(&legalizer->builder, vector_register_type(type), bits);
        return vector;
    }
    Lowered scalar = lowered_new(legalizer, type_element(type));
    for (unsigned i = 0, shift = 0; i < scalar.count; i++, shift += legalizer->word_bits)
        scalar.parts[i] = build_constant(&legalizer->builder, lowered_word(legalizer, type),
                                         shift < 64 ? bits >> shift : 0);
    return lowered_splat(legalizer, type, scalar);
}

Lowered lowered_bit_range(Legalizer *legalizer, Type type, unsigned first, unsigned end) {
    if (end <= 64)
        return lowered_number(legalizer, type, bits_mask(end) & ~bits_mask(first));
    Lowered scalar = lowered_new(legalizer, type_element(type));
    for (unsigned i = 0, base = 0; i < scalar.count; i++, base += legalizer->word_bits) {
        uint64_t bits = bits_mask(end > base ? end - base : 0) & ~bits_mask(first > base ? first - base : 0);
        scalar.parts[i] = build_constant(&legalizer->builder, legalizer->word, bits);
    }
    return lowered_splat(legalizer, type, scalar);
}

Lowered lowered_canonical(Legalizer *legalizer, Lowered value) {
    if (!vector_is_mask(value.type) || !vector_is_packed(legalizer, value.type))
        return value;
    return vector_as_mask(vector_mask_lanes(legalizer, value, vector_usual_lane_bits(value.type)));
}

static uint32_t lowered_member_start(Legalizer *legalizer, Type type, uint32_t index) {
    if (type_is_vector(type) || type_composite(legalizer->types, type)->kind == COMPOSITE_ARRAY)
        return index * lowered_shape(legalizer, type_member(legalizer->types, type, 0), NULL);
    uint32_t start = 0;
    for (uint32_t i = 0; i < index; i++)
        start += lowered_shape(legalizer, type_member(legalizer->types, type, i), NULL);
    return start;
}

Lowered lowered_member(Legalizer *legalizer, Lowered whole, uint32_t index) {
    if (vector_is_packed(legalizer, whole.type))
        return vector_lane(legalizer, whole, index);
    Lowered member = lowered_new(legalizer, type_member(legalizer->types, whole.type, index));
    member.parts = whole.parts + lowered_member_start(legalizer, whole.type, index);
    return member;
}

Lowered lowered_with_member(Legalizer *legalizer, Lowered whole, uint32_t index, Lowered member) {
    if (vector_is_packed(legalizer, whole.type))
        return vector_with_lane(legalizer, whole, index, member);
    member = lowered_canonical(legalizer, member);
    whole.parts = arena_copy(legalizer->arena, whole.parts, whole.count * sizeof(Value));
    memcpy(whole.parts + lowered_member_start(legalizer, whole.type, index), member.parts,
           member.count * sizeof(Value));
    return whole;
}

Lowered lowered_from_members(Legalizer *legalizer, Type type, const Lowered *members) {
    if (vector_is_packed(legalizer, type))
        return vector_from_lanes(legalizer, type, members);
    Lowered whole = lowered_new(legalizer, type);
    Value *next = whole.parts;
    for (uint64_t i = 0; i < type_member_count(legalizer->types, type); i++) {
        Lowered member = lowered_canonical(legalizer, members[i]);
        memcpy(next, member.parts, member.count * sizeof(Value));
        next += member.count;
    }
    return whole;
}
