// Byte shuffles. A few patterns have instructions of their own, and table look-ups do the rest.
#include "translator/arm32/select.h"

enum { HALF = IR_VECTOR_BYTES / 2, WORDS = IR_VECTOR_BYTES / ARM_WORD };

static bool shuffle_allows(const IrInstruction *shuffle, unsigned first, unsigned size, unsigned wanted) {
    int source = selector_shuffle_source(shuffle, first, size);
    return source == SHUFFLE_ANYTHING || source == (int)wanted;
}

// The register that has this byte of b:a, from a multiple of `size` bytes.
static ArmWords shuffle_words(const IrInstruction *shuffle, unsigned byte, unsigned size) {
    return (ArmWords){byte < IR_VECTOR_BYTES ? shuffle->a : shuffle->b,
                      byte % IR_VECTOR_BYTES / size * size / ARM_WORD};
}

ArmWords arm_find_words(Selector *selector, Value vector, unsigned count) {
    const IrInstruction *shuffle = selector_at(selector, vector);
    int source = shuffle->opcode == IR_SHUFFLE ? selector_shuffle_source(shuffle, 0, count * ARM_WORD)
                                               : SHUFFLE_SCATTERED;
    return source < 0 ? (ArmWords){vector, 0} : shuffle_words(shuffle, (unsigned)source, ARM_WORD);
}

// The first byte of the result that matters. A shuffle without one is never built.
static unsigned shuffle_first_byte(const IrInstruction *shuffle) {
    unsigned first = 0;
    while (shuffle->bytes[first] == IR_ANY_BYTE)
        first++;
    return first;
}

static bool shuffle_by_extraction(Selector *selector, const IrInstruction *shuffle) {
    unsigned first = shuffle_first_byte(shuffle),
             ring = shuffle->a == shuffle->b ? IR_VECTOR_BYTES : 2 * IR_VECTOR_BYTES;
    unsigned start = (shuffle->bytes[first] - first) % ring;
    for (unsigned i = first; i < IR_VECTOR_BYTES; i++)
        if (!shuffle_allows(shuffle, i, 1, (start + i) % ring))
            return false;
    bool swaps = start >= IR_VECTOR_BYTES;
    arm_emit(selector, ARM_VEXT, selector->current, swaps ? shuffle->b : shuffle->a,
             swaps ? shuffle->a : shuffle->b)
        ->immediate.offset = (int32_t)(start % IR_VECTOR_BYTES);
    return true;
}

static bool shuffle_by_duplication(Selector *selector, const IrInstruction *shuffle, unsigned size) {
    unsigned source = shuffle->bytes[shuffle_first_byte(shuffle)] / size * size;
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i += size)
        if (!shuffle_allows(shuffle, i, size, source))
            return false;
    arm_emit(selector, ARM_VDUP_8 + bits_lowest(size), selector->current, VALUE_NONE, VALUE_NONE)
        ->immediate.offset = (int32_t)(source % HALF / size);
    arm_use_words(selector, shuffle_words(shuffle, source, HALF));
    return true;
}

static bool shuffle_gives_zero(const Selector *selector, const IrInstruction *shuffle, unsigned byte) {
    unsigned index = shuffle->bytes[byte];
    const IrInstruction *source = selector_at(selector, shuffle_words(shuffle, index, 1).value);
    return index == IR_ANY_BYTE || (source->opcode == IR_CONSTANT && !source->bytes[index % IR_VECTOR_BYTES]);
}

// The lanes of one half, each followed by zeros.
static bool shuffle_by_widening(Selector *selector, const IrInstruction *shuffle, unsigned size) {
    unsigned start = shuffle->bytes[shuffle_first_byte(shuffle)] / HALF * HALF;
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
        if (i & size ? !shuffle_gives_zero(selector, shuffle, i)
                     : !shuffle_allows(shuffle, i, 1, start + i / (2 * size) * size + i % size))
            return false;
    arm_emit(selector, ARM_VMOVL_8 + bits_lowest(size), selector->current, VALUE_NONE, VALUE_NONE);
    arm_use_words(selector, shuffle_words(shuffle, start, HALF));
    return true;
}

static bool shuffle_needs_upper_half(const IrInstruction *shuffle) {
    return selector_shuffle_source(shuffle, HALF, HALF) != SHUFFLE_ANYTHING;
}

// The even lanes of b:a.
static bool shuffle_by_narrowing(Selector *selector, const IrInstruction *shuffle, unsigned size) {
    unsigned ring = shuffle->a == shuffle->b ? IR_VECTOR_BYTES : 2 * IR_VECTOR_BYTES;
    for (unsigned i = 0; i < IR_VECTOR_BYTES; i += size)
        if (!shuffle_allows(shuffle, i, size, 2 * i % ring))
            return false;
    ArmForm form = ARM_VMOVN_8 + bits_lowest(size);
    Value lower =
        shuffle_needs_upper_half(shuffle) ? selector_new_value(selector, TYPE_V16I8) : selector->current;
    arm_emit(selector, form, lower, shuffle->a, VALUE_NONE);
    if (lower != selector->current) {
        arm_begin(selector, form);
        arm_overwrite(selector, selector->current, lower, HALF / ARM_WORD);
        arm_use(selector, shuffle->b);
    }
    return true;
}

// How many words of the result are where they were in the input that starts at this byte of b:a.
static unsigned shuffle_words_in_place(const IrInstruction *shuffle, unsigned start) {
    unsigned count = 0;
    for (unsigned byte = 0; byte < IR_VECTOR_BYTES; byte += ARM_WORD)
        count += selector_shuffle_source(shuffle, byte, ARM_WORD) == (int)(start + byte);
    return count;
}

// Starts from the input with more words in place, and moves the others in, by halves where it can.
static bool shuffle_by_moves(Selector *selector, const IrInstruction *shuffle) {
    for (unsigned byte = 0; byte < IR_VECTOR_BYTES; byte += ARM_WORD)
        if (selector_shuffle_source(shuffle, byte, ARM_WORD) == SHUFFLE_SCATTERED)
            return false;
    unsigned start = shuffle_words_in_place(shuffle, IR_VECTOR_BYTES) > shuffle_words_in_place(shuffle, 0)
                         ? IR_VECTOR_BYTES
                         : 0;
    Value old =
        shuffle_words_in_place(shuffle, start) ? shuffle_words(shuffle, start, HALF).value : VALUE_NONE;
    for (unsigned byte = 0, size; byte < IR_VECTOR_BYTES; byte += size) {
        size = byte % HALF == 0 && selector_shuffle_source(shuffle, byte, HALF) != SHUFFLE_SCATTERED
                   ? HALF
                   : ARM_WORD;
        if (shuffle_allows(shuffle, byte, size, start + byte))
            continue;
        Value next = selector_new_value(selector, TYPE_V16I8);
        arm_move_words(selector, (ArmWords){next, byte / ARM_WORD}, old,
                       shuffle_words(shuffle, (unsigned)selector_shuffle_source(shuffle, byte, size), size),
                       size / ARM_WORD);
        old = next;
    }
    arm_copy(selector, selector->current, old);
    return true;
}

// Each half looks in `a`, and then in `b`, where an index that is out of range keeps what `a` gave.
static void shuffle_by_tables(Selector *selector, const IrInstruction *shuffle) {
    Value old = VALUE_NONE;
    for (unsigned input = 0; input < (shuffle->a == shuffle->b ? 1 : 2); input++) {
        uint8_t indices[IR_VECTOR_BYTES];
        for (unsigned i = 0; i < IR_VECTOR_BYTES; i++)
            indices[i] = (uint8_t)(shuffle->bytes[i] - input * IR_VECTOR_BYTES);
        Value table = selector_new_value(selector, TYPE_V16I8);
        arm_copy(selector, table, selector_new_pooled(selector, indices, sizeof indices));
        for (unsigned word = 0; word < (shuffle_needs_upper_half(shuffle) ? WORDS : WORDS / 2);
             word += WORDS / 2) {
            Value next = selector_new_value(selector, TYPE_V16I8);
            arm_begin(selector, input ? ARM_VTBX : ARM_VTBL);
            arm_overwrite(selector, next, old, word);
            arm_use(selector, shuffle->operands[input]);
            arm_use_words(selector, (ArmWords){table, word});
            old = next;
        }
    }
    arm_copy(selector, selector->current, old);
}

void arm_select_shuffle(Selector *selector, const IrInstruction *shuffle) {
    if (shuffle_by_extraction(selector, shuffle))
        return;
    for (unsigned size = ARM_WORD; size; size /= 2)
        if (shuffle_by_duplication(selector, shuffle, size) || shuffle_by_widening(selector, shuffle, size) ||
            shuffle_by_narrowing(selector, shuffle, size))
            return;
    if (!shuffle_by_moves(selector, shuffle))
        shuffle_by_tables(selector, shuffle);
}
