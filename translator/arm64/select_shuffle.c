// Byte shuffles. Most have an instruction of their own, and table look-ups do the rest.
#include "translator/arm64/select.h"

enum { BOTH = 2 * IR_VECTOR_BYTES };

static Value shuffle_input(const IrInstruction *shuffle, unsigned byte) {
    return shuffle->operands[byte / IR_VECTOR_BYTES];
}

void a64_select_from_vector(Selector *selector, Value vector) {
    const IrInstruction *maker = selector_at(selector, vector);
    Value result = selector->current;
    unsigned size = a64_size(selector, result), lane = 0;
    int source =
        maker->opcode == IR_SHUFFLE ? selector_shuffle_source(maker, 0, 1U << size) : SHUFFLE_SCATTERED;
    if (source >= 0) {
        vector = shuffle_input(maker, (unsigned)source);
        lane = (unsigned)source % IR_VECTOR_BYTES >> size;
    } else if (maker->opcode == IR_TO_VECTOR && !a64_is_integer(selector, maker->a) &&
               a64_size(selector, maker->a) >= size) {
        vector = maker->a;
    }
    if (lane)
        a64_emit(selector, a64_is_integer(selector, result) ? A64_UMOV : A64_DUP, size, result, vector,
                 VALUE_NONE)
            ->scale = (uint8_t)lane;
    else if (a64_is_integer(selector, result))
        a64_emit(selector, A64_FMOV_TO_WORD, size, result, vector, VALUE_NONE);
    else
        a64_copy(selector, result, vector);
}

// The lane of m:n that the form puts into this one. `start` is its immediate.
static unsigned shuffle_lane_of(A64Form form, unsigned size, unsigned start, unsigned lane) {
    unsigned count = IR_VECTOR_BYTES >> size;
    switch (form) {
    case A64_ZIP1:
    case A64_ZIP2: return lane / 2 + lane % 2 * count + (form == A64_ZIP2 ? count / 2 : 0);
    case A64_UZP1:
    case A64_UZP2: return 2 * lane + (form == A64_UZP2);
    case A64_TRN1:
    case A64_TRN2: return lane / 2 * 2 + lane % 2 * count + (form == A64_TRN2);
    case A64_REV64: return lane ^ (count / 2 - 1);
    case A64_REV32: return lane ^ 3;
    case A64_REV16: return lane ^ 1;
    case A64_EXT: return start + lane;
    default: return start;
    }
}

// Tries the inputs in both orders.
static bool shuffle_by_form(Selector *selector, const IrInstruction *shuffle, A64Form form, unsigned size,
                            unsigned start) {
    unsigned ring = shuffle->a == shuffle->b ? IR_VECTOR_BYTES : BOTH;
    for (unsigned swap = 0; swap < ring; swap += IR_VECTOR_BYTES) {
        unsigned i = 0;
        while (i < IR_VECTOR_BYTES &&
               (shuffle->bytes[i] == IR_ANY_BYTE ||
                shuffle->bytes[i] ==
                    ((shuffle_lane_of(form, size, start, i >> size) << size | (i & bits_mask(size))) ^ swap) %
                        ring))
            i++;
        if (i < IR_VECTOR_BYTES)
            continue;
        bool takes_two = form == A64_EXT || (form >= A64_ZIP1 && form <= A64_TRN2);
        MachineInstruction *instruction =
            a64_emit(selector, form, size, selector->current, shuffle_input(shuffle, swap),
                     takes_two ? shuffle_input(shuffle, swap ^ IR_VECTOR_BYTES) : VALUE_NONE);
        instruction->scale = (uint8_t)(form == A64_DUP ? start : 0);
        instruction->immediate.offset = (int32_t)(form == A64_EXT ? start : 0);
        return true;
    }
    return false;
}

// One lane replaces another in the input that starts at this byte of b:a.
static bool shuffle_by_insertion(Selector *selector, const IrInstruction *shuffle, unsigned size,
                                 unsigned start) {
    int source = SHUFFLE_ANYTHING;
    unsigned place = 0;
    for (unsigned byte = 0; byte < IR_VECTOR_BYTES; byte += 1U << size) {
        int here = selector_shuffle_source(shuffle, byte, 1U << size);
        if (here == SHUFFLE_ANYTHING || here == (int)(start + byte))
            continue;
        if (here == SHUFFLE_SCATTERED || source != SHUFFLE_ANYTHING)
            return false;
        source = here;
        place = byte;
    }
    if (source == SHUFFLE_ANYTHING)
        return false;
    Value from = shuffle_input(shuffle, (unsigned)source);
    const IrInstruction *maker = selector_at(selector, from);
    unsigned lane = (unsigned)source % IR_VECTOR_BYTES >> size;
    bool is_word = !lane && selector_can_fold(selector, from, IR_TO_VECTOR) &&
                   a64_is_integer(selector, maker->a) && a64_size(selector, maker->a) >= size;
    MachineInstruction *insertion =
        a64_emit_over(selector, is_word ? A64_INS_WORD : A64_INS, size, selector->current,
                      shuffle_input(shuffle, start), is_word ? maker->a : from, VALUE_NONE);
    insertion->scale = (uint8_t)(place >> size);
    insertion->immediate.offset = (int32_t)lane;
    return true;
}

// `first` is a byte of the result that matters.
static bool shuffle_by_lanes(Selector *selector, const IrInstruction *shuffle, unsigned size,
                             unsigned first) {
    if (shuffle_by_form(selector, shuffle, A64_DUP, size, shuffle->bytes[first] % IR_VECTOR_BYTES >> size) ||
        shuffle_by_insertion(selector, shuffle, size, 0) ||
        shuffle_by_insertion(selector, shuffle, size, IR_VECTOR_BYTES))
        return true;
    for (A64Form form = A64_ZIP1; form <= (size == A64_SIZE_64 ? A64_TRN2
                                           : size              ? A64_REV64
                                                               : A64_REV16);
         form++)
        if (shuffle_by_form(selector, shuffle, form, size, 0))
            return true;
    return false;
}

// It looks in `a`, and then in `b`, where an index that is out of range keeps what `a` gave.
static void shuffle_by_tables(Selector *selector, const IrInstruction *shuffle) {
    Value first = shuffle->a == shuffle->b ? selector->current : a64_new_vector(selector);
    a64_emit(selector, A64_TBL, 0, first, shuffle->a,
             selector_new_pooled(selector, shuffle->bytes, IR_VECTOR_BYTES));
    if (first == selector->current)
        return;
    uint8_t indices[IR_VECTOR_BYTES];
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        indices[i] = (uint8_t)(shuffle->bytes[i] - IR_VECTOR_BYTES);
    a64_emit_over(selector, A64_TBX, 0, selector->current, first, shuffle->b,
                  selector_new_pooled(selector, indices, sizeof indices));
}

// A shuffle without a byte that matters is never built.
void a64_select_shuffle(Selector *selector, const IrInstruction *shuffle) {
    unsigned first = 0;
    while (shuffle->bytes[first] == IR_ANY_BYTE)
        first++;
    for (unsigned size = A64_SIZE_128; size--;)
        if (shuffle_by_lanes(selector, shuffle, size, first))
            return;
    if (!shuffle_by_form(selector, shuffle, A64_EXT, A64_SIZE_8,
                         (shuffle->bytes[first] - first) % IR_VECTOR_BYTES))
        shuffle_by_tables(selector, shuffle);
}
