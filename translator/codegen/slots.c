#include "translator/codegen/slots.h"

#include <stdlib.h>

enum { SLOT_SIZES = 5 }; // 1 to 16 bytes
enum {
    FRAME_LIMIT = 0x7ff00000,
    SMALL_OBJECT = IR_VECTOR_BYTES,
    USUAL_ALIGNMENT = 4,
    GROUP_COUNT = 4,
    SHORT_REACH = 128
};

// Lists of values by position, linked through `next`.
typedef struct Buckets {
    Value *heads, *next;
} Buckets;

static Buckets slots_new_buckets(const MachineFunction *function, size_t positions) {
    return (Buckets){ARENA_ARRAY(function->scratch, Value, positions),
                     arena_allocate_uninitialized(function->scratch, function->values.count * sizeof(Value))};
}

static void slots_add(Buckets *buckets, uint32_t position, Value value) {
    buckets->next[value] = buckets->heads[position];
    buckets->heads[position] = value;
}

void slots_assign(MachineFunction *function, const Range *spans) {
    size_t positions = function->instructions.count * 2 + 1;
    Buckets starting = slots_new_buckets(function, positions),
            ending = slots_new_buckets(function, positions);
    for (Value value = 1; value < function->values.count; value++) {
        if (spans[value].from >= spans[value].to)
            continue;
        slots_add(&starting, spans[value].from, value);
        if (!function->may_resume)
            slots_add(&ending, spans[value].to, value);
    }
    VECTOR(uint32_t) spare[SLOT_SIZES] = {0};
    MachineValue *values = function->values.items;
    for (size_t position = 0; position < positions; position++) {
        for (Value value = ending.heads[position]; value; value = ending.next[value])
            VECTOR_PUSH(function->scratch, &spare[bits_lowest(values[value].size)], values[value].slot);
        for (Value value = starting.heads[position]; value; value = starting.next[value]) {
            unsigned size = values[value].size, kind = bits_lowest(size);
            values[value].slot =
                spare[kind].count
                    ? spare[kind].items[--spare[kind].count]
                    : machine_add_frame_object(function, (FrameObject){.size = size, .alignment = size});
        }
    }
}

typedef struct Placement {
    uint32_t object;
    float rank; // the highest goes first
} Placement;

static void slots_count_use(Placement *placements, Location location) {
    if (location >= LOCATION_FRAME)
        placements[location - LOCATION_FRAME].rank++;
}

static void slots_count_reference(Placement *placements, Reference reference) {
    if (reference.kind == REFERENCE_FRAME)
        placements[reference.index].rank++;
}

static void slots_count_moves(const MachineFunction *function, const MoveList *moves, Placement *placements) {
    VECTOR_EACH (move, moves) {
        slots_count_use(placements, move->to);
        slots_count_use(placements, move->from);
        if (move->from == LOCATION_HOME)
            slots_count_reference(placements, function->values.items[move->value].constant);
    }
}

static int slots_order_placements(const void *first, const void *second) {
    const Placement *a = first, *b = second;
    return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank)
                              : (a->object > b->object) - (a->object < b->object);
}

// By the instructions that name each of its bytes.
static void slots_sort_by_use(const MachineFunction *function, Placement *placements) {
    slots_count_moves(function, &function->moves, placements);
    slots_count_moves(function, &function->edge_moves, placements);
    VECTOR_EACH (instruction, &function->instructions)
        slots_count_reference(placements, instruction->displacement);
    VECTOR_EACH (operand, &function->operands)
        if (operand->location == LOCATION_HOME)
            slots_count_use(placements, slots_home(function, operand->value));
    for (size_t i = 0; i < function->frame.count; i++)
        placements[i].rank /= (float)MAXIMUM(function->frame.items[i].size, 1);
    qsort(placements, function->frame.count, sizeof *placements, slots_order_placements);
}

// Short displacements reach only what is next to the stack pointer, so the busiest objects go there.
static Placement *slots_order(const MachineFunction *function, uint64_t offset) {
    Placement *placements = ARENA_ARRAY(function->arena, Placement, function->frame.count);
    for (uint32_t i = 0; i < function->frame.count; i++) {
        placements[i].object = i;
        offset += function->frame.items[i].size;
    }
    if (function->is_optimized && offset > SHORT_REACH)
        slots_sort_by_use(function, placements);
    return placements;
}

// Grouping by alignment leaves few gaps.
static unsigned slots_group(const FrameObject *object) {
    if (object->exposure)
        return GROUP_COUNT - 1U + object->exposure;
    return 2U * (object->size > SMALL_OBJECT) + (object->alignment > USUAL_ALIGNMENT);
}

uint32_t slots_lay_out_frame(MachineFunction *function, uint64_t offset, uint32_t pushed,
                             uint32_t alignment) {
    const Placement *placements = slots_order(function, offset);
    unsigned groups = GROUP_COUNT + (function->ir->signature.flags & IR_FUNCTION_GUARDS ? IR_GUARD : 0);
    for (unsigned group = 0; group < groups; group++) {
        for (size_t i = 0; i < function->frame.count; i++) {
            FrameObject *object = &function->frame.items[placements[i].object];
            if (object->is_incoming || slots_group(object) != group)
                continue;
            offset = bits_align(offset, object->alignment);
            object->offset = (int32_t)MINIMUM(offset, FRAME_LIMIT);
            offset += object->size;
            alignment = MAXIMUM(alignment, object->alignment);
        }
    }
    if (offset + pushed > FRAME_LIMIT)
        failure_unsupported(function->failure, "a stack frame of more than %d bytes", FRAME_LIMIT);
    return (uint32_t)bits_align(offset + pushed, alignment);
}
