#include "translator/arm32/encode.h"

#include <assert.h>
#include <elf.h>

enum {
    BIT_IMMEDIATE = 1 << 25, // of a flexible operand; in an address it means the opposite
    BIT_PRE_INDEX = 1 << 24,
    BIT_UP = 1 << 23,
    BIT_HALF_IMMEDIATE = 1 << 22,
    BIT_REGISTER_SHIFT = 1 << 4,
    BRANCH_BITS = 24,
};

const ArmFormInfo arm_forms[ARM_FORM_COUNT] = {
#define X(form, text, bits, ...) [ARM_##form] = {text, bits, {__VA_ARGS__}},
    ARM_PSEUDO_FORMS(X) ARM_FORMS(X)
#undef X
};

const ArmOperandInfo arm_operand_kinds[] = {
#define X(kind, bank, position, fifth) {ARM_BANK_##bank, position, fifth},
    ARM_OPERAND_KINDS(X)
#undef X
};

// The 12 bits for a number, with the least rotation as assemblers choose it; or -1.
static int32_t encode_rotated(uint32_t number) {
    for (int32_t rotation = 0; rotation < 16; rotation++, number = number << 2 | number >> 30)
        if (number <= UINT8_MAX)
            return rotation << 8 | (int32_t)number;
    return -1;
}

bool arm_is_flexible(uint32_t number) {
    return encode_rotated(number) >= 0;
}

uint32_t arm_reach(ArmForm form) {
    switch (arm_forms[form].operands[1]) {
    case ARM_ADDRESS: return 0xfff;
    case ARM_HALF_ADDRESS: return 0xff;
    case ARM_FLOAT_ADDRESS: return 0x3fc;
    default: return 0;
    }
}

// A single register has its odd bit apart, and a double its highest.
static uint32_t encode_register(ArmOperandInfo info, uint32_t number) {
    switch (info.bank) {
    case ARM_BANK_NONE: return 0;
    case ARM_BANK_CORE: return number << info.position;
    case ARM_BANK_SINGLE:
        assert(number < 32);
        return number / 2 << info.position | number % 2 << info.fifth_position;
    default: return number / 2 % 16 << info.position | number / 32 << info.fifth_position;
    }
}

static uint32_t encode_shifted(const ArmInstruction *instruction, const uint8_t *registers) {
    uint32_t bits = registers[0] | (uint32_t)instruction->shift << 5;
    if (instruction->mode == ARM_REGISTER_SHIFT)
        return bits | BIT_REGISTER_SHIFT | (uint32_t)registers[1] << 8;
    assert(instruction->amount < 32 && (instruction->amount || instruction->shift == ARM_LSL));
    return bits | (uint32_t)instruction->amount << 7;
}

static uint32_t encode_flexible(const ArmInstruction *instruction, const uint8_t *registers) {
    if (instruction->mode != ARM_IMMEDIATE)
        return encode_shifted(instruction, registers);
    int32_t rotated = encode_rotated((uint32_t)instruction->immediate.offset);
    assert(rotated >= 0);
    return BIT_IMMEDIATE | (uint32_t)rotated;
}

static uint32_t encode_address(const ArmInstruction *instruction, ArmOperandKind kind, const uint8_t *index) {
    int32_t offset = instruction->immediate.offset;
    uint32_t size = arm_magnitude(offset), direction = offset < 0 ? 0 : BIT_UP;
    bool has_index = instruction->mode == ARM_REGISTER;
    assert(arm_reaches(instruction->form, offset));
    switch (kind) {
    case ARM_ADDRESS:
        if (has_index)
            return BIT_PRE_INDEX | BIT_UP | BIT_IMMEDIATE | encode_shifted(instruction, index);
        return (instruction->mode == ARM_POST_INDEX ? 0 : BIT_PRE_INDEX) | direction | size;
    case ARM_HALF_ADDRESS:
        return has_index ? BIT_UP | *index : BIT_HALF_IMMEDIATE | direction | size / 16 << 8 | size % 16;
    case ARM_FLOAT_ADDRESS: return direction | size / ARM_WORD;
    default: return 0;
    }
}

static uint32_t encode_half(uint32_t number) {
    return (number & 0xf000) << 4 | (number & 0xfff);
}

static uint32_t encode_distance(int32_t distance) {
    return (uint32_t)distance / ARM_WORD & (uint32_t)bits_mask(BRANCH_BITS);
}

// What an operand has besides its first register.
static uint32_t encode_rest(const ArmInstruction *instruction, ArmOperandKind kind,
                            const uint8_t *registers) {
    bool is_number = instruction->immediate.kind == REFERENCE_NUMBER;
    uint32_t number = (uint32_t)instruction->immediate.offset, bits = arm_forms[instruction->form].bits;
    switch (kind) {
    case ARM_WORD_N: return *registers % 2U << 21;
    case ARM_WORD_LIST: return *registers % 2U << 7;
    // The lowest bit that the row sets in these fields gives the size of a lane.
    case ARM_LANE_M: return number * 2 * (bits & 0x70000);
    case ARM_RIGHT_COUNT: return ((bits & 0x80 ? 64 : bits >> 16 & 0x38) - number) << 16;
    case ARM_LEFT_COUNT: return number << 16;
    case ARM_SAVE_LIST: return number * 2;
    case ARM_ADDRESS ... ARM_BARE_ADDRESS: return encode_address(instruction, kind, registers + 1);
    case ARM_FLEXIBLE: return encode_flexible(instruction, registers);
    case ARM_HALF: return is_number ? encode_half(number) : 0;
    case ARM_BIT_FIELD: return (number - 1) << 16 | (uint32_t)instruction->amount << 7;
    case ARM_CORE_LIST: return number;
    case ARM_TARGET: return is_number ? encode_distance((int32_t)number - ARM_PC_AHEAD) : 0;
    case ARM_FLOAT_CODE: return number / 16 << 16 | number % 16;
    case ARM_BYTE: return number / 128 << 24 | number / 16 % 8 << 16 | number % 16;
    case ARM_BYTE_OFFSET: return number << 8;
    default: return 0;
    }
}

uint32_t arm_encode(const ArmInstruction *instruction) {
    const ArmFormInfo *form = &arm_forms[instruction->form];
    assert(form->text && (!(form->bits >> 28) || instruction->condition == ARM_ALWAYS));
    uint32_t word = form->bits | (uint32_t)instruction->condition << 28;
    for (unsigned i = 0; i < ARM_OPERAND_LIMIT && form->operands[i]; i++)
        word |= encode_register(arm_operand_kinds[form->operands[i]], instruction->registers[i]) |
                encode_rest(instruction, form->operands[i], &instruction->registers[i]);
    return word;
}

bool arm_store_addend(RelocationType type, uint8_t *place, int32_t addend) {
    uint32_t field = UINT32_MAX, bits = (uint32_t)addend;
    unsigned width = 32;
    switch (type) {
    case R_ARM_NONE: return true;
    case R_ARM_CALL:
    case R_ARM_JUMP24:
        field = encode_distance(-ARM_WORD), bits = encode_distance(addend), width = BRANCH_BITS + 2;
        break;
    case R_ARM_MOVW_ABS_NC ... R_ARM_MOVT_PREL:
        field = encode_half(UINT16_MAX), bits = encode_half(bits), width = 16;
        break;
    case R_ARM_PREL31: field = INT32_MAX, width = 31; break;
    default: break;
    }
    if (bits_sign_extend((uint32_t)addend, width) != addend)
        return false;
    bits_store(place, (bits_load(place, ARM_WORD) & ~field) | (bits & field), ARM_WORD);
    return true;
}
