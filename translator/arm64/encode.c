#include "translator/arm64/encode.h"

#include <assert.h>

const A64FormInfo a64_forms[A64_FORM_COUNT] = {
#define X(form, ...) [A64_##form] = {__VA_ARGS__},
    A64_PSEUDO_FORMS(X) A64_FORMS(X)
#undef X
};

// The code is the size of the element with the length of its run, after the rotation.
bool a64_mask_code(uint64_t bits, unsigned size, int32_t *code) {
    unsigned width = 8U << size;
    bits &= bits_mask(width);
    if (!bits || bits == bits_mask(width))
        return false;
    while (width > 2 && bits >> width / 2 == (bits & bits_mask(width / 2)))
        bits &= bits_mask(width /= 2);
    unsigned ones = (unsigned)__builtin_popcountll(bits);
    // The run starts at the one that has a zero below it.
    uint64_t starts = bits & ~(bits << 1 | bits >> (width - 1));
    *code = (int32_t)((width == 64) << 12 | (width - bits_lowest(starts)) % width << 6 | (-2 * width & 63) |
                      (ones - 1));
    return bits_is_single(starts);
}

static bool encode_is_scaled(unsigned size, int64_t offset) {
    return offset >= 0 && !(offset & (int64_t)bits_mask(size)) && offset >> size < A64_TWELVE_BIT_LIMIT;
}

bool a64_reaches(unsigned size, int64_t offset) {
    return encode_is_scaled(size, offset) || offset == bits_sign_extend((uint64_t)offset, 9);
}

static unsigned encode_branch_bits(A64Form form) {
    A64Immediate kind = a64_forms[form].immediate;
    return kind == A64_FAR_TARGET ? 26 : kind == A64_NEAR_TARGET ? 19 : 14;
}

bool a64_branch_reaches(A64Form form, int64_t distance) {
    return distance == bits_sign_extend((uint64_t)distance, encode_branch_bits(form) + 2);
}

static uint32_t encode_distance(A64Form form, int32_t distance) {
    assert(a64_branch_reaches(form, distance));
    return (uint32_t)distance / A64_INSTRUCTION_SIZE & (uint32_t)bits_mask(encode_branch_bits(form));
}

static uint32_t encode_address(const A64Instruction *instruction, int32_t offset) {
    enum { SCALED = 0x01000000, INDEXED = 0x00200800 };
    if (instruction->modifier) {
        assert(!instruction->amount || instruction->amount == instruction->size);
        return INDEXED | (uint32_t)instruction->modifier << 13 | (uint32_t)(instruction->amount != 0) << 12;
    }
    assert(a64_reaches(instruction->size, offset));
    return encode_is_scaled(instruction->size, offset) ? SCALED | (uint32_t)offset >> instruction->size << 10
                                                       : ((uint32_t)offset & 0x1ff) << 12;
}

static uint32_t encode_size(A64Sizing sizing, uint32_t size) {
    uint32_t is_wide = size == A64_SIZE_64;
    switch (sizing) {
    case A64_WORDS: return is_wide << 31;
    case A64_WORDS_TWICE: return is_wide << 31 | is_wide << 22;
    case A64_FLOATS: return is_wide << 22;
    case A64_LANES:
    case A64_NARROW_LANES: return size << 22;
    case A64_ACCESS ... A64_VECTOR_ACCESS: return size << 30 | size / A64_SIZE_128 << 23;
    default: return 0;
    }
}

static uint32_t encode_immediate(const A64Instruction *instruction) {
    int32_t signed_number =
        instruction->immediate.kind == REFERENCE_NUMBER ? instruction->immediate.offset : 0;
    uint32_t number = (uint32_t)signed_number, modifier = instruction->modifier, amount = instruction->amount,
             size = instruction->size;
    uint32_t lane = (2 * amount + 1) << size << 16;
    switch ((A64Immediate)a64_forms[instruction->form].immediate) {
    case A64_TWELVE_BITS: assert(number < A64_TWELVE_BIT_LIMIT); return amount / 12 << 22 | number << 10;
    case A64_SHIFTED: return modifier << 22 | amount << 10;
    case A64_EXTENDED: return modifier << 13 | amount << 10;
    case A64_MASK:
    case A64_BIT_COUNT: return number << 10;
    case A64_HALF: return amount / 16 << 21 | number << 5;
    case A64_BIT_FIELD: return amount << 16 | number << 10;
    case A64_CONDITION: return modifier << 12;
    case A64_ADDRESS: return encode_address(instruction, signed_number);
    case A64_PAIR: return modifier << 23 | (number / 8 & 0x7f) << 15;
    case A64_FAR_TARGET: return encode_distance(instruction->form, signed_number);
    case A64_NEAR_TARGET: return encode_distance(instruction->form, signed_number) << 5 | modifier;
    case A64_BIT_TARGET: return encode_distance(instruction->form, signed_number) << 5 | amount % 32 << 19;
    case A64_FLOAT_CODE: return number << 13;
    case A64_BYTE: return number / 32 << 16 | number % 32 << 5;
    case A64_BYTE_OFFSET: return number << 11;
    case A64_LEFT_COUNT: return ((8U << size) + number) << 16;
    case A64_RIGHT_COUNT: return ((16U << size) - number) << 16;
    case A64_LANE: return lane | (uint32_t)(size == A64_SIZE_64) << 30;
    case A64_TWO_LANES: return lane | number << size << 11;
    default: return 0;
    }
}

uint32_t a64_encode(const A64Instruction *instruction) {
    const A64FormInfo *form = &a64_forms[instruction->form];
    const uint8_t *registers = instruction->registers;
    assert(form->text);
    return form->bits | encode_size(form->sizing, instruction->size) | encode_immediate(instruction) |
           registers[A64_D] % 32U | registers[A64_N] % 32U << 5 | registers[A64_M] % 32U << 16 |
           registers[A64_A] % 32U << 10;
}
