// The instructions that take aggregates and vectors apart, and put them together.
#include "translator/legalize/legalizer.h"

static Lowered element_insert_along(Legalizer *legalizer, Lowered whole, const uint32_t *path,
                                    Lowered member) {
    if (*path == INDEX_NONE)
        return member;
    Lowered inner =
        element_insert_along(legalizer, lowered_member(legalizer, whole, *path), path + 1, member);
    return lowered_with_member(legalizer, whole, *path, inner);
}

// A variable index goes through memory, where each lane gets a power of two of bytes. An index that is out
// of range gives poison, so it only has to stay inside.
static Lowered element_through_memory(Legalizer *legalizer, Lowered vector, Lowered index,
                                      const Lowered *inserted) {
    Builder *builder = &legalizer->builder;
    Type element = type_element(vector.type);
    unsigned lanes = type_lanes(vector.type), slots = (unsigned)bits_round_to_power(lanes);
    unsigned stride = (unsigned)bits_round_to_power(type_store_size(element));
    bool as_a_whole = stride * 8 == type_width(element);
    Value base = lower_new_local(legalizer, (uint64_t)slots * stride, IR_VECTOR_BYTES);
    if (as_a_whole)
        lower_store(legalizer, base, vector);
    for (unsigned i = 0; !as_a_whole && i < lanes; i++)
        lower_store(legalizer, build_immediate(builder, IR_ADD, base, (uint64_t)i * stride),
                    lowered_member(legalizer, vector, i));
    Value slot = build_immediate(
        builder, IR_AND, lower_integer_resize(legalizer, index, legalizer->module->pointer, false).parts[0],
        slots - 1);
    Value address = build_binary(builder, IR_ADD, base, build_immediate(builder, IR_MUL, slot, stride));
    if (!inserted)
        return lower_load(legalizer, element, address, 0);
    lower_store(legalizer, address, *inserted);
    if (as_a_whole)
        return lower_load(legalizer, vector.type, base, 0);
    Lowered *members = ARENA_ARRAY(legalizer->arena, Lowered, lanes);
    for (unsigned i = 0; i < lanes; i++)
        members[i] =
            lower_load(legalizer, element, build_immediate(builder, IR_ADD, base, (uint64_t)i * stride), 0);
    return lowered_from_members(legalizer, vector.type, members);
}

static bool element_is_undefined(const Legalizer *legalizer, Value value) {
    return value_is_constant(value) &&
           module_constant(legalizer->module, legalizer->source, value)->kind == CONSTANT_UNDEFINED;
}

// The first step of building or splatting a vector. The other lanes are undefined, so they need no clearing.
static Lowered element_first_lane(Legalizer *legalizer, Lowered vector, Lowered scalar) {
    Lowered result = vector;
    result.parts = arena_copy(legalizer->arena, vector.parts, vector.count * sizeof(Value));
    vector_assemble(legalizer, scalar.parts, scalar.count,
                    type_store_size(build_type_of(&legalizer->builder, scalar.parts[0])), result.parts);
    return result;
}

// A chain of insertions that fills every lane builds the vector afresh, and leaves its earlier steps unused.
static bool element_gather_chain(Legalizer *legalizer, const IrInstruction *last, Lowered *result) {
    enum { CHAIN_LIMIT = 64 };
    unsigned count = type_lanes(last->type);
    Value scalars[CHAIN_LIMIT] = {0};
    const IrInstruction *link = last;
    for (unsigned i = 0; i < count; i++) {
        uint64_t lane;
        if (count > CHAIN_LIMIT || !link || link->opcode != IR_INSERT_ELEMENT ||
            !module_number(legalizer->module, legalizer->source, link->c, &lane) || lane >= count ||
            scalars[lane])
            return false;
        scalars[lane] = link->b;
        link = resume_definition_of(legalizer, link->a);
    }
    Lowered *lanes = ARENA_ARRAY(legalizer->arena, Lowered, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = lower_value(legalizer, scalars[i]);
    *result = lowered_from_members(legalizer, last->type, lanes);
    return true;
}

static Lowered element_access_lane(Legalizer *legalizer, const IrInstruction *instruction, Lowered vector) {
    bool inserts = instruction->opcode == IR_INSERT_ELEMENT;
    Value index = inserts ? instruction->c : instruction->b;
    Lowered scalar = inserts ? lower_value(legalizer, instruction->b) : vector;
    uint64_t lane;
    if (!module_number(legalizer->module, legalizer->source, index, &lane))
        return element_through_memory(legalizer, vector, lower_value(legalizer, index),
                                      inserts ? &scalar : NULL);
    if (lane >= type_lanes(vector.type))
        return lowered_zero(legalizer, instruction->type);
    if (!inserts)
        return lowered_member(legalizer, vector, (uint32_t)lane);
    if (element_gather_chain(legalizer, instruction, &vector))
        return vector;
    if (lane == 0 && element_is_undefined(legalizer, instruction->a) &&
        vector_is_packed(legalizer, vector.type) && !vector_is_mask(vector.type))
        return element_first_lane(legalizer, vector, scalar);
    return lowered_with_member(legalizer, vector, (uint32_t)lane, scalar);
}

static Lowered element_shuffle(Legalizer *legalizer, const IrInstruction *instruction, Lowered first) {
    const Constant *mask = module_constant(legalizer->module, legalizer->source, instruction->c);
    unsigned count = type_lanes(instruction->type);
    uint32_t *lanes = ARENA_ARRAY(legalizer->arena, uint32_t, count);
    for (unsigned i = 0; i < count; i++) {
        Constant lane =
            module_constant_member(legalizer->module, legalizer->source, legalizer->failure, mask, i);
        bool selects = lane.kind == CONSTANT_NUMBER && lane.bits < (uint64_t)type_lanes(first.type) * 2;
        lanes[i] = selects ? (uint32_t)lane.bits : lane.kind == CONSTANT_ZERO ? 0 : INDEX_NONE;
    }
    return vector_shuffle(legalizer, first, lower_value(legalizer, instruction->b), lanes, count);
}

Lowered lower_element_access(Legalizer *legalizer, const IrInstruction *instruction) {
    Lowered whole = lower_value(legalizer, instruction->a);
    switch (instruction->opcode) {
    case IR_EXTRACT_VALUE:
        for (const uint32_t *index = instruction->path; *index != INDEX_NONE; index++)
            whole = lowered_member(legalizer, whole, *index);
        return whole;
    case IR_INSERT_VALUE:
        return element_insert_along(legalizer, whole, instruction->path,
                                    lower_value(legalizer, instruction->b));
    case IR_SHUFFLE_VECTOR: return element_shuffle(legalizer, instruction, whole);
    default: return element_access_lane(legalizer, instruction, whole);
    }
}
