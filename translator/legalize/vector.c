// Moving data within and between the registers of packed vectors. All of it comes down to byte shuffles,
// and to scalars entering or leaving at the low end of a register.
#include "translator/legalize/legalizer.h"

#include <string.h>

enum { WORD_BYTES = 4 }; // the smallest scalar that can enter or leave a register

bool vector_is_mask(Type type) {
    return type_lanes(type) > 1 && type_element(type) == TYPE_I1;
}

bool vector_is_packed(const Legalizer *legalizer, Type type) {
    unsigned width = type_width(type);
    return type_lanes(type) > 1 && legalizer->shared->target->has_vector_operation &&
           (vector_is_mask(type) || (width >= 8 && width <= 64 && bits_is_single(width)));
}

bool vector_has_lanes(const Legalizer *legalizer, Type type) {
    return vector_is_packed(legalizer, type) && !vector_is_mask(type);
}

unsigned vector_usual_lane_bits(Type type) {
    if (!vector_is_mask(type))
        return type_width(type);
    return MAXIMUM(8, IR_VECTOR_BYTES * 8 / (unsigned)bits_round_to_power(type_lanes(type)));
}

Type vector_register_type(Type element) {
    return type_vector(element, IR_VECTOR_BYTES * 8 / type_width(element));
}

// Takes one more source register at a time, keeping the bytes that are already in place.
static Value vector_gather(Legalizer *legalizer, const Value *registers, const uint32_t *sources,
                           unsigned count) {
    uint8_t indices[IR_VECTOR_BYTES];
    memset(indices, IR_ANY_BYTE, sizeof indices);
    Value first = VALUE_NONE, second = VALUE_NONE;
    for (unsigned i = 0; i < count; i++) {
        if (sources[i] == INDEX_NONE || indices[i] != IR_ANY_BYTE)
            continue;
        if (second) {
            first = build_shuffle(&legalizer->builder, first, second, indices);
            for (unsigned j = 0; j < count; j++)
                indices[j] = indices[j] == IR_ANY_BYTE ? IR_ANY_BYTE : (uint8_t)j;
        }
        Value next = registers[sources[i] / IR_VECTOR_BYTES];
        for (unsigned j = i; j < count; j++)
            if (sources[j] != INDEX_NONE && registers[sources[j] / IR_VECTOR_BYTES] == next)
                indices[j] = (uint8_t)(sources[j] % IR_VECTOR_BYTES + (first ? IR_VECTOR_BYTES : 0));
        *(first ? &second : &first) = next;
    }
    return first ? build_shuffle(&legalizer->builder, first, second ? second : first, indices) : registers[0];
}

Lowered vector_permute(Legalizer *legalizer, Type type, const Value *registers, const uint32_t *sources) {
    Lowered result = lowered_new(legalizer, type);
    for (unsigned i = 0, start = 0; i < result.count; i++, start += IR_VECTOR_BYTES)
        result.parts[i] = vector_gather(legalizer, registers, sources + start,
                                        MINIMUM(IR_VECTOR_BYTES, type_store_size(type) - start));
    return result;
}

Value vector_read(Legalizer *legalizer, const Value *registers, unsigned offset, Type type) {
    uint32_t sources[sizeof(uint64_t)] = {0};
    for (unsigned i = 0; i < type_store_size(type); i++)
        sources[i] = offset + i;
    return build_from_vector(&legalizer->builder, type,
                             vector_gather(legalizer, registers, sources, type_store_size(type)));
}

static void vector_write(Legalizer *legalizer, Value *registers, unsigned offset, Value scalar) {
    Value *target = &registers[offset / IR_VECTOR_BYTES];
    unsigned start = offset % IR_VECTOR_BYTES,
             size = type_store_size(build_type_of(&legalizer->builder, scalar));
    uint8_t indices[IR_VECTOR_BYTES];
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        indices[i] = (uint8_t)(i >= start && i < start + size ? IR_VECTOR_BYTES + i - start : i);
    *target =
        build_shuffle(&legalizer->builder, *target, build_to_vector(&legalizer->builder, scalar), indices);
}

// Halves the problem, so that each step interleaves the low ends of two registers.
static Value vector_assemble_one(Legalizer *legalizer, const Value *scalars, unsigned count, unsigned size) {
    if (count == 1)
        return build_to_vector(&legalizer->builder, scalars[0]);
    unsigned half = (unsigned)bits_round_to_power(count) / 2;
    Value low = vector_assemble_one(legalizer, scalars, half, size);
    Value high = vector_assemble_one(legalizer, scalars + half, count - half, size);
    uint8_t indices[IR_VECTOR_BYTES];
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        indices[i] = (uint8_t)(i >= count * size ? IR_ANY_BYTE
                               : i < half * size ? i
                                                 : IR_VECTOR_BYTES + i - half * size);
    return build_shuffle(&legalizer->builder, low, high, indices);
}

void vector_assemble(Legalizer *legalizer, const Value *scalars, unsigned count, unsigned size,
                     Value *registers) {
    unsigned step = IR_VECTOR_BYTES / size;
    for (unsigned first = 0; first < count; first += step)
        *registers++ = vector_assemble_one(legalizer, scalars + first, MINIMUM(step, count - first), size);
}

Lowered vector_lane(Legalizer *legalizer, Lowered vector, unsigned lane) {
    Lowered scalar = lowered_new(legalizer, type_element(vector.type));
    unsigned offset = lane * vector.lane_bits / 8;
    if (scalar.type == TYPE_F16) {
        vector.type = type_with_element(vector.type, TYPE_I16);
        return lower_bitcast(legalizer, vector_lane(legalizer, vector, lane), TYPE_F16);
    }
    if (type_is_float(scalar.type)) {
        scalar.parts[0] = vector_read(legalizer, vector.parts, offset, scalar.type);
        return scalar;
    }
    for (unsigned i = 0; i < scalar.count; i++)
        scalar.parts[i] = vector_read(legalizer, vector.parts, (offset / WORD_BYTES + i) * WORD_BYTES,
                                      lowered_word(legalizer, scalar.type));
    scalar.parts[0] =
        build_immediate(&legalizer->builder, IR_LSHR, scalar.parts[0], (uint64_t)offset % WORD_BYTES * 8);
    return scalar.type == TYPE_I1 ? lower_integer_extend(legalizer, scalar, false) : scalar;
}

// Puts a lane that is narrower than a word into its place in `word`, where the bits must be zero.
static Value vector_merge_lane(Legalizer *legalizer, Value word, Lowered scalar, unsigned offset) {
    Value bits = lower_integer_extend(legalizer, scalar, false).parts[0];
    return build_binary(
        &legalizer->builder, IR_OR, word,
        build_immediate(&legalizer->builder, IR_SHL, bits, (uint64_t)offset % WORD_BYTES * 8));
}

static Lowered vector_stored_lane(Legalizer *legalizer, Lowered scalar, unsigned lane_bits) {
    if (scalar.type == TYPE_F16)
        return lower_bitcast(legalizer, scalar, TYPE_I16);
    return scalar.type == TYPE_I1 ? lower_integer_resize(legalizer, scalar, type_integer(lane_bits), true)
                                  : scalar;
}

Lowered vector_with_lane(Legalizer *legalizer, Lowered vector, unsigned lane, Lowered scalar) {
    unsigned offset = lane * vector.lane_bits / 8, start = offset / WORD_BYTES * WORD_BYTES;
    scalar = vector_stored_lane(legalizer, scalar, vector.lane_bits);
    vector.parts = arena_copy(legalizer->arena, vector.parts, vector.count * sizeof(Value));
    if (vector.lane_bits < WORD_BYTES * 8) {
        Value word = vector_read(legalizer, vector.parts, start, TYPE_I32);
        word = build_immediate(&legalizer->builder, IR_AND, word,
                               ~(bits_mask(vector.lane_bits) << (offset - start) * 8));
        vector_write(legalizer, vector.parts, start, vector_merge_lane(legalizer, word, scalar, offset));
        return vector;
    }
    for (unsigned i = 0; i < scalar.count; i++)
        vector_write(legalizer, vector.parts, offset + i * WORD_BYTES, scalar.parts[i]);
    return vector;
}

Lowered vector_from_lanes(Legalizer *legalizer, Type type, const Lowered *lanes) {
    Lowered vector = lowered_new(legalizer, type);
    unsigned lane_size = vector.lane_bits / 8U;
    unsigned size = type_is_float(type) && lane_size >= WORD_BYTES
                        ? lane_size
                        : type_store_size(lowered_word(legalizer, type_integer(vector.lane_bits)));
    unsigned count = (type_lanes(type) * lane_size - 1) / size + 1;
    Value *scalars = ARENA_ARRAY(legalizer->arena, Value, count);
    for (unsigned i = 0, offset = 0; i < type_lanes(type); i++, offset += lane_size) {
        Lowered lane = vector_stored_lane(legalizer, lanes[i], vector.lane_bits);
        Value *scalar = &scalars[offset / size];
        if (lane_size < size)
            *scalar = vector_merge_lane(
                legalizer, *scalar ? *scalar : build_zero(&legalizer->builder, TYPE_I32), lane, offset);
        else
            memcpy(scalar, lane.parts, lane.count * sizeof(Value));
    }
    vector_assemble(legalizer, scalars, count, size, vector.parts);
    return vector;
}

static Lowered vector_shuffle_packed(Legalizer *legalizer, Lowered a, Lowered b, const uint32_t *lanes,
                                     unsigned count) {
    unsigned size = a.lane_bits / 8U, total = type_lanes(a.type);
    Value *registers = ARENA_ARRAY(legalizer->arena, Value, (size_t)a.count * 2);
    memcpy(registers, a.parts, a.count * sizeof(Value));
    memcpy(registers + a.count, b.parts, a.count * sizeof(Value));
    uint32_t *sources = ARENA_ARRAY(legalizer->arena, uint32_t, (size_t)count * size);
    for (unsigned i = 0; i < count * size; i++) {
        uint32_t lane = lanes[i / size];
        uint32_t start = lane < total ? lane * size : a.count * IR_VECTOR_BYTES + (lane - total) * size;
        sources[i] = lane == INDEX_NONE ? INDEX_NONE : start + i % size;
    }
    return vector_permute(legalizer, type_vector(a.type, count), registers, sources);
}

Lowered vector_shuffle(Legalizer *legalizer, Lowered a, Lowered b, const uint32_t *lanes, unsigned count) {
    Type type = type_vector(a.type, count);
    if (vector_is_mask(a.type) && vector_is_packed(legalizer, a.type) && vector_is_mask(type)) {
        // Any byte at all would not make a mask lane.
        uint32_t *defined = ARENA_ARRAY(legalizer->arena, uint32_t, count);
        for (unsigned i = 0; i < count; i++)
            defined[i] = lanes[i] == INDEX_NONE ? 0 : lanes[i];
        Lowered first = vector_mask_lanes(legalizer, a, a.lane_bits);
        return vector_as_mask(vector_shuffle_packed(
            legalizer, first, vector_mask_lanes(legalizer, b, a.lane_bits), defined, count));
    }
    if (vector_is_packed(legalizer, a.type) && vector_is_packed(legalizer, type))
        return vector_shuffle_packed(legalizer, a, b, lanes, count);
    Lowered *members = ARENA_ARRAY(legalizer->arena, Lowered, count);
    for (unsigned i = 0, total = type_lanes(a.type); i < count; i++)
        members[i] = lanes[i] == INDEX_NONE
                         ? lowered_zero(legalizer, type_element(type))
                         : lowered_member(legalizer, lanes[i] < total ? a : b, lanes[i] % total);
    return lowered_from_members(legalizer, type, members);
}

Lowered vector_widen(Legalizer *legalizer, Lowered vector, Lowered upper) {
    unsigned count = type_lanes(vector.type);
    uint32_t *lanes = ARENA_ARRAY(legalizer->arena, uint32_t, (size_t)count * 2);
    for (unsigned i = 0; i < count * 2; i++)
        lanes[i] = i / 2 + i % 2 * count;
    Lowered halves = vector_shuffle_packed(legalizer, vector, upper, lanes, count * 2);
    return lower_bitcast(legalizer, halves, type_vector(type_integer(vector.lane_bits * 2U), count));
}

static Lowered vector_narrow(Legalizer *legalizer, Lowered vector) {
    unsigned count = type_lanes(vector.type);
    uint32_t *lanes = ARENA_ARRAY(legalizer->arena, uint32_t, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = i * 2;
    Lowered halves =
        lower_bitcast(legalizer, vector, type_vector(type_integer(vector.lane_bits / 2U), count * 2));
    return vector_shuffle_packed(legalizer, halves, halves, lanes, count);
}

Lowered vector_resize(Legalizer *legalizer, Lowered vector, unsigned lane_bits, bool is_signed) {
    while (vector.lane_bits < lane_bits) {
        Lowered upper = lowered_zero(legalizer, vector.type);
        if (is_signed)
            upper = vector_mask_lanes(legalizer, lower_compare(legalizer, IR_SGT, upper, vector),
                                      vector.lane_bits);
        vector = vector_widen(legalizer, vector, upper);
    }
    while (vector.lane_bits > lane_bits)
        vector = vector_narrow(legalizer, vector);
    return vector;
}

Lowered vector_mask_lanes(Legalizer *legalizer, Lowered mask, unsigned lane_bits) {
    mask.type = type_with_element(mask.type, type_integer(mask.lane_bits));
    while (mask.lane_bits < lane_bits)
        mask = vector_widen(legalizer, mask, mask);
    return vector_resize(legalizer, mask, lane_bits, false);
}

Lowered vector_as_mask(Lowered integers) {
    integers.type = type_with_element(integers.type, TYPE_I1);
    return integers;
}
