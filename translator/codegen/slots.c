#include "translator/codegen/slots.h"

enum { SLOT_SIZES = 5 }; // 1 to 16 bytes
enum { FRAME_LIMIT = 0x7ff00000, SMALL_OBJECT = IR_VECTOR_BYTES, USUAL_ALIGNMENT = 4 };

// Lists of values by position, linked through `next`.
typedef struct Buckets {
    Value *heads, *next;
} Buckets;

static Buckets slots_new_buckets(const MachineFunction *function, size_t positions) {
    return (Buckets){ARENA_ARRAY(function->arena, Value, positions),
                     arena_allocate_uninitialized(function->arena, function->values.count * sizeof(Value))};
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
            VECTOR_PUSH(function->arena, &spare[bits_lowest(values[value].size)], values[value].slot);
        for (Value value = starting.heads[position]; value; value = starting.next[value]) {
            unsigned size = values[value].size, kind = bits_lowest(size);
            values[value].slot =
                spare[kind].count
                    ? spare[kind].items[--spare[kind].count]
                    : machine_add_frame_object(function, (FrameObject){.size = size, .alignment = size});
        }
    }
}

// Small objects go next to the stack pointer, where short displacements reach them. Grouping by alignment
// leaves few gaps.
uint32_t slots_lay_out_frame(MachineFunction *function, uint64_t offset, uint32_t pushed,
                             uint32_t alignment) {
    for (int is_large = 0; is_large < 2; is_large++) {
        for (int is_aligned = 0; is_aligned < 2; is_aligned++) {
            VECTOR_EACH (object, &function->frame) {
                if (object->is_incoming || (object->size > SMALL_OBJECT) != is_large ||
                    (object->alignment > USUAL_ALIGNMENT) != is_aligned)
                    continue;
                offset = bits_align(offset, object->alignment);
                object->offset = (int32_t)MINIMUM(offset, FRAME_LIMIT);
                offset += object->size;
                alignment = MAXIMUM(alignment, object->alignment);
            }
        }
    }
    if (offset + pushed > FRAME_LIMIT)
        failure_unsupported(function->failure, "a stack frame of more than %d bytes", FRAME_LIMIT);
    return (uint32_t)bits_align(offset + pushed, alignment);
}
