// Byte shuffles. SSE2 has no general one, so this tries its special ones, cheapest first, and then
// pshufb if there is SSE4.1, or else goes through memory.
#include "translator/x86/select.h"

#include <string.h>

enum { BYTES = IR_VECTOR_BYTES, HALF = BYTES / 2, ANY = IR_ANY_BYTE };

typedef struct Shuffle {
    Selector *selector;
    Value inputs[2];
    const uint8_t *bytes;
} Shuffle;

// Reads the shuffle as one of units of `size` bytes. False if it takes them apart.
static bool shuffle_units(const Shuffle *shuffle, unsigned size, uint8_t *units) {
    for (unsigned i = 0; i < BYTES; i++) {
        uint8_t *unit = &units[i / size], byte = shuffle->bytes[i];
        *unit = i % size ? *unit : ANY;
        if (byte == ANY)
            continue;
        if (byte % size != i % size || (*unit != ANY && *unit != byte / size))
            return false;
        *unit = (uint8_t)(byte / size);
    }
    return true;
}

// Whether the shuffle takes this byte, counted through `first` and then the other input, for position
// `index`.
static bool shuffle_takes(const Shuffle *shuffle, unsigned index, unsigned byte, unsigned first) {
    unsigned wanted = shuffle->bytes[index];
    return wanted == ANY || (wanted % BYTES == byte % BYTES &&
                             shuffle->inputs[wanted / BYTES] == shuffle->inputs[(byte / BYTES) ^ first]);
}

static Value shuffle_temporary(const Shuffle *shuffle) {
    return selector_new_value(shuffle->selector, TYPE_V16I8);
}

static Value shuffle_reorder(const Shuffle *shuffle, X86Form form, Value result, Value input,
                             unsigned order) {
    x86_emit_dm(shuffle->selector, form, result, x86_value(shuffle->selector, input, BYTES))->immediate =
        x86_number_reference((int32_t)order);
    return result;
}

static Value shuffle_shift(const Shuffle *shuffle, X86Form form, Value result, Value input, unsigned amount) {
    x86_emit_t(shuffle->selector, form, result, input)->immediate = x86_number_reference((int32_t)amount);
    return result;
}

// The immediate that picks these four units, each among four.
static unsigned shuffle_order(const uint8_t *units) {
    unsigned order = 0;
    for (unsigned i = 0; i < 4; i++)
        order |= (units[i] == ANY ? i : units[i] % 4U) << 2 * i;
    return order;
}

static bool shuffle_as_interleave(const Shuffle *shuffle) {
    static const X86Form forms[2][4] = {{X86_PUNPCKLBW, X86_PUNPCKLWD, X86_PUNPCKLDQ, X86_PUNPCKLQDQ},
                                        {X86_PUNPCKHBW, X86_PUNPCKHWD, X86_PUNPCKHDQ, X86_PUNPCKHQDQ}};
    for (unsigned choice = 0; choice < 16; choice++) {
        unsigned scale = choice / 4, size = 1U << scale, high = choice & 1, first = choice >> 1 & 1, i = 0;
        while (i < BYTES &&
               shuffle_takes(shuffle, i, i / size % 2 * BYTES + high * HALF + i / size / 2 * size + i % size,
                             first))
            i++;
        if (i == BYTES) {
            x86_vector_binary(shuffle->selector, forms[high][scale], shuffle->selector->current,
                              shuffle->inputs[first], shuffle->inputs[!first], false);
            return true;
        }
    }
    return false;
}

// The input that two units both come from, or VALUE_NONE.
static Value shuffle_common_input(const Shuffle *shuffle, const uint8_t *pair) {
    if (pair[0] != ANY && pair[1] != ANY && pair[0] / 4 != pair[1] / 4)
        return VALUE_NONE;
    return shuffle->inputs[MINIMUM(pair[0], pair[1]) / 4 % 2];
}

static void shuffle_halves(const Shuffle *shuffle, Value result, Value low, Value high,
                           const uint8_t *units) {
    x86_emit_tm(shuffle->selector, X86_SHUFPS, result, low, x86_value(shuffle->selector, high, BYTES))
        ->immediate = x86_number_reference((int32_t)shuffle_order(units));
}

// shufps takes each half from one register, so a half that mixes the inputs is gathered first.
static bool shuffle_as_words(const Shuffle *shuffle) {
    uint8_t units[4];
    if (!shuffle_units(shuffle, 4, units))
        return false;
    Value halves[2];
    for (size_t i = 0; i < 2; i++) {
        uint8_t *pair = &units[2 * i];
        halves[i] = shuffle_common_input(shuffle, pair);
        if (halves[i])
            continue;
        halves[i] = shuffle_temporary(shuffle);
        shuffle_halves(shuffle, halves[i], shuffle->inputs[pair[0] >= 4], shuffle->inputs[pair[1] >= 4],
                       (uint8_t[]){pair[0], ANY, pair[1], ANY});
        pair[0] = 0;
        pair[1] = 2;
    }
    shuffle_halves(shuffle, shuffle->selector->current, halves[0], halves[1], units);
    return true;
}

static bool shuffle_as_word_reorder(const Shuffle *shuffle) {
    uint8_t units[4];
    if (shuffle->inputs[0] != shuffle->inputs[1] || !shuffle_units(shuffle, 4, units))
        return false;
    shuffle_reorder(shuffle, X86_PSHUFD, shuffle->selector->current, shuffle->inputs[0],
                    shuffle_order(units));
    return true;
}

static bool shuffle_as_byte_shift(const Shuffle *shuffle) {
    for (unsigned amount = 1; shuffle->inputs[0] == shuffle->inputs[1] && amount < BYTES; amount++) {
        unsigned i = 0;
        while (i < BYTES && (shuffle->bytes[i] == ANY || shuffle->bytes[i] == i + amount))
            i++;
        if (i == BYTES) {
            shuffle_shift(shuffle, X86_PSRLDQ, shuffle->selector->current, shuffle->inputs[0], amount);
            return true;
        }
    }
    return false;
}

// Whether each lane that is packed from this input is zero but for its first byte.
static bool shuffle_lanes_fit(const Shuffle *shuffle, Value input, unsigned size) {
    unsigned zeros = x86_zero_bytes(shuffle->selector, input), upper = (unsigned)bits_mask(2 * size) - 1;
    for (unsigned i = 0; i < BYTES; i++) {
        unsigned byte = shuffle->bytes[i];
        if (byte != ANY && shuffle->inputs[byte / BYTES] == input &&
            (~zeros >> (byte % BYTES & -(2 * size)) & upper))
            return false;
    }
    return true;
}

// The packing instructions saturate, so each lane is first made to fit.
static Value shuffle_prepare_pack(const Shuffle *shuffle, Value input, unsigned size, bool takes_odd) {
    if (!takes_odd && shuffle_lanes_fit(shuffle, input, size))
        return input;
    if (!takes_odd)
        input = shuffle_shift(shuffle, size == 1 ? X86_PSLLW : X86_PSLLD, shuffle_temporary(shuffle), input,
                              size * 8);
    return shuffle_shift(shuffle, size == 1 ? X86_PSRLW : X86_PSRAD, shuffle_temporary(shuffle), input,
                         size * 8);
}

// Every other byte, or pair of bytes: the even ones are a truncation.
static bool shuffle_as_pack(const Shuffle *shuffle) {
    for (unsigned choice = 0; choice < 4; choice++) {
        unsigned size = 1 + choice % 2, odd = choice / 2, i = 0;
        while (i < BYTES && shuffle_takes(shuffle, i, (i / size * 2 + odd) * size + i % size, 0))
            i++;
        if (i < BYTES)
            continue;
        Value low = shuffle_prepare_pack(shuffle, shuffle->inputs[0], size, odd);
        Value high = shuffle->inputs[0] == shuffle->inputs[1]
                         ? low
                         : shuffle_prepare_pack(shuffle, shuffle->inputs[1], size, odd);
        x86_vector_binary(shuffle->selector, size == 1 ? X86_PACKUSWB : X86_PACKSSDW,
                          shuffle->selector->current, low, high, false);
        return true;
    }
    return false;
}

// Pairs of bytes from one input, where each half of the result needs at most two words: those are brought
// into that half first. This covers splats and reversals. Afterwards `units` count within each half.
static bool shuffle_plan_halfwords(uint8_t *units, uint8_t words[4]) {
    memset(words, ANY, 4);
    for (unsigned i = 0; i < HALF; i++) {
        if (units[i] == ANY)
            continue;
        unsigned slot = i / 4 * 2, word = units[i] / 2U;
        slot += words[slot] != ANY && words[slot] != word;
        if (words[slot] != ANY && words[slot] != word)
            return false;
        words[slot] = (uint8_t)word;
        units[i] = (uint8_t)(slot % 2 * 2 + units[i] % 2);
    }
    return true;
}

static void shuffle_halfwords(const Shuffle *shuffle, Value input, const uint8_t *units,
                              const uint8_t *words) {
    input = shuffle_reorder(shuffle, X86_PSHUFD, shuffle_temporary(shuffle), input, shuffle_order(words));
    input = shuffle_reorder(shuffle, X86_PSHUFLW, shuffle_temporary(shuffle), input, shuffle_order(units));
    shuffle_reorder(shuffle, X86_PSHUFHW, shuffle->selector->current, input, shuffle_order(units + 4));
}

static bool shuffle_as_halfwords(const Shuffle *shuffle) {
    uint8_t units[HALF], words[4];
    if (shuffle->inputs[0] != shuffle->inputs[1] || !shuffle_units(shuffle, 2, units) ||
        !shuffle_plan_halfwords(units, words))
        return false;
    shuffle_halfwords(shuffle, shuffle->inputs[0], units, words);
    return true;
}

// The same once the bytes of each pair are exchanged, as when the order of bytes is reversed.
static bool shuffle_as_swapped_halfwords(const Shuffle *shuffle) {
    uint8_t bytes[BYTES], units[HALF], words[4];
    for (unsigned i = 0; i < BYTES; i++)
        bytes[i] = shuffle->bytes[i] == ANY ? ANY : shuffle->bytes[i] ^ 1;
    Value input = shuffle->inputs[0];
    if (input != shuffle->inputs[1] || !shuffle_units(&(Shuffle){.bytes = bytes}, 2, units) ||
        !shuffle_plan_halfwords(units, words))
        return false;
    Value raised = shuffle_shift(shuffle, X86_PSLLW, shuffle_temporary(shuffle), input, 8);
    Value lowered = shuffle_shift(shuffle, X86_PSRLW, shuffle_temporary(shuffle), input, 8);
    Value swapped = shuffle_temporary(shuffle);
    x86_vector_binary(shuffle->selector, X86_ORPS, swapped, raised, lowered, true);
    shuffle_halfwords(shuffle, swapped, units, words);
    return true;
}

static bool shuffle_as_byte_splat(const Shuffle *shuffle) {
    for (unsigned i = 0; i < BYTES; i++)
        if (!shuffle_takes(shuffle, i, 0, 0))
            return false;
    Value doubled = shuffle_temporary(shuffle);
    x86_vector_binary(shuffle->selector, X86_PUNPCKLBW, doubled, shuffle->inputs[0], shuffle->inputs[0],
                      false);
    shuffle_halfwords(shuffle, doubled, (uint8_t[HALF]){0}, (uint8_t[4]){0});
    return true;
}

// Bytes that are not from this input become zero.
static Value shuffle_pick_bytes(const Shuffle *shuffle, Value result, unsigned input) {
    enum { ZERO = 0x80 };
    uint8_t control[BYTES];
    for (unsigned i = 0; i < BYTES; i++)
        control[i] = shuffle->bytes[i] / BYTES == input ? shuffle->bytes[i] % BYTES : ZERO;
    x86_vector_binary(shuffle->selector, X86_PSHUFB, result, shuffle->inputs[input],
                      selector_new_pooled(shuffle->selector, control, BYTES), false);
    return result;
}

static bool shuffle_by_table(const Shuffle *shuffle) {
    if (!x86_has_sse41(shuffle->selector))
        return false;
    if (shuffle->inputs[0] == shuffle->inputs[1]) {
        shuffle_pick_bytes(shuffle, shuffle->selector->current, 0);
        return true;
    }
    Value first = shuffle_pick_bytes(shuffle, shuffle_temporary(shuffle), 0);
    Value second = shuffle_pick_bytes(shuffle, shuffle_temporary(shuffle), 1);
    x86_vector_binary(shuffle->selector, X86_ORPS, shuffle->selector->current, first, second, true);
    return true;
}

// Two bytes of the stored inputs, as an operand for pinsrw.
static X86Operand shuffle_stored_pair(Selector *selector, unsigned low, unsigned high) {
    if (high == ANY || high == low + 1)
        return x86_scratch(selector, low == ANY ? 0 : (int32_t)low);
    Value first = selector_new_value(selector, TYPE_I32), second = selector_new_value(selector, TYPE_I32);
    Value raised = selector_new_value(selector, TYPE_I32), both = selector_new_value(selector, TYPE_I32);
    x86_load(selector, first, x86_scratch(selector, low == ANY ? 0 : (int32_t)low), 1);
    x86_load(selector, second, x86_scratch(selector, (int32_t)high), 1);
    x86_emit_t(selector, X86_SHL_MI, raised, second)->immediate = x86_number_reference(8);
    x86_arithmetic(selector, X86_OR_RM, both, first, raised);
    return x86_value(selector, both, 2);
}

static bool shuffle_through_memory(const Shuffle *shuffle) {
    Selector *selector = shuffle->selector;
    Value vector = shuffle->inputs[0];
    for (int32_t i = 0; i < (shuffle->inputs[0] == shuffle->inputs[1] ? 1 : 2); i++)
        x86_store(selector, x86_scratch(selector, i * BYTES), shuffle->inputs[i], BYTES);
    for (unsigned i = 0; i < BYTES; i += 2) {
        if (shuffle_takes(shuffle, i, i, 0) && shuffle_takes(shuffle, i + 1, i + 1, 0))
            continue;
        Value next = shuffle_temporary(shuffle);
        x86_emit_tm(selector, X86_PINSRW, next, vector,
                    shuffle_stored_pair(selector, shuffle->bytes[i], shuffle->bytes[i + 1]))
            ->immediate = x86_number_reference((int32_t)i / 2);
        vector = next;
    }
    x86_emit_t(selector, X86_NOTHING, selector->current, vector);
    return true;
}

void x86_select_shuffle(Selector *selector, const IrInstruction *instruction) {
    static bool (*const strategies[])(const Shuffle *) = {
        shuffle_as_word_reorder, shuffle_as_interleave, shuffle_as_words,
        shuffle_as_byte_shift,   shuffle_as_pack,       shuffle_as_halfwords,
        shuffle_as_byte_splat,   shuffle_by_table,      shuffle_as_swapped_halfwords,
        shuffle_through_memory,
    };
    const Shuffle shuffle = {selector, {instruction->a, instruction->b}, instruction->bytes};
    size_t tried = 0;
    while (!strategies[tried](&shuffle))
        tried++;
}
