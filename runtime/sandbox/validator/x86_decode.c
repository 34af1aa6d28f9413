// An opcode with no entry here is refused. The list has the integer instructions that compilers use, x87, and
// SSE up to 4.1. It leaves out MMX, AVX, segment and address-size prefixes, whatever saves or loads a whole
// state, and whatever reaches memory at an address that its operand does not show (bt, maskmov, xlat).
#include "runtime/sandbox/validator/x86_decode.h"

#include <string.h>

// An entry is these flags, an X86Operation and a group.
enum {
    PLAIN = 1 << 0,
    MODRM = 1 << 1,
    WRITES_REGISTER = 1 << 2, // a general register, in the field of that name
    WRITES_PLACE = 1 << 3,    // a general register or memory
    WRITES_IN_OPCODE = 1 << 4,
    WRITES_ACCUMULATOR = 1 << 5,
    BYTE = 1 << 6,   // the size of the result
    SIZED = 1 << 7,  // takes prefix 0x66 for 16 bits
    CLEARS = 1 << 8, // on 32 bits, always writes its result
    LOCKS = 1 << 9,
    BARE = 1 << 10, // takes no REX prefix
    ONLY_MEMORY = 1 << 11,
    ONLY_REGISTER = 1 << 12,
    ONLY_32 = 1 << 13,
    ONLY_64 = 1 << 14,
    IMMEDIATE_8 = 1 << 15,
    IMMEDIATE = 1 << 16,      // of the operand's size, up to 32 bits
    IMMEDIATE_WIDE = 1 << 17, // or 64
    FLOAT_STACK = 1 << 18,
    ADDRESS_32 = 1 << 19, // follows the opcode
    OPERATION_SHIFT = 20,
    GROUP_SHIFT = 24,

    TO_REGISTER = MODRM | WRITES_REGISTER,
    TO_PLACE = MODRM | WRITES_PLACE,
    UPDATES = TO_PLACE | LOCKS | CLEARS,
    SSE = MODRM,
    SSE_MEMORY = MODRM | ONLY_MEMORY,
    SSE_8 = MODRM | IMMEDIATE_8,
};

#define IS(operation) (X86_##operation << OPERATION_SHIFT)
#define GROUP(name) (MODRM | GROUP_##name << GROUP_SHIFT)

// In a group, the register field picks the instruction.
enum {
    GROUP_ARITHMETIC = 1,
    GROUP_SHIFTS,
    GROUP_UNARY,
    GROUP_STEP,
    GROUP_STEP_OR_BRANCH,
    GROUP_FIRST,
    GROUP_PREFETCH,
    GROUP_STATE,
    GROUP_BITS,
    GROUP_EXCHANGE_PAIR,
    GROUP_LANE_SHIFTS,
    GROUP_WIDE_SHIFTS,
    GROUP_COUNT
};

// clang-format off
static const uint32_t GROUPS[GROUP_COUNT][8] = {
    [GROUP_ARITHMETIC] = {UPDATES | IS(ADD), UPDATES, UPDATES, UPDATES, UPDATES | IS(AND), UPDATES, UPDATES, PLAIN},
    [GROUP_SHIFTS] = {[0 ... 5] = TO_PLACE, [7] = TO_PLACE},
    [GROUP_UNARY] = {[0] = IMMEDIATE, [2 ... 3] = UPDATES, [4 ... 7] = PLAIN},  // test, not, neg, mul, div
    [GROUP_STEP] = {UPDATES, UPDATES},
    [GROUP_STEP_OR_BRANCH] = {[0 ... 1] = UPDATES | SIZED, [2] = IS(INDIRECT_CALL), [4] = IS(INDIRECT_JUMP),
                              [6] = PLAIN},                                     // the last is push
    [GROUP_FIRST] = {PLAIN},
    [GROUP_PREFETCH] = {[0 ... 3] = ONLY_MEMORY},
    [GROUP_STATE] = {[2 ... 3] = ONLY_MEMORY, [5 ... 7] = ONLY_REGISTER | BARE}, // ldmxcsr, stmxcsr, fences
    [GROUP_BITS] = {[4] = PLAIN, [5 ... 7] = TO_PLACE},
    [GROUP_EXCHANGE_PAIR] = {[1] = ONLY_MEMORY | LOCKS},
    [GROUP_LANE_SHIFTS] = {[2] = PLAIN, [4] = PLAIN, [6] = PLAIN},
    [GROUP_WIDE_SHIFTS] = {[2 ... 3] = PLAIN, [6 ... 7] = PLAIN},
};

#define ARITHMETIC(first, operation) \
    [first] = UPDATES | BYTE, \
    [(first) + 1] = UPDATES | SIZED | (operation), \
    [(first) + 2] = TO_REGISTER | BYTE, \
    [(first) + 3] = TO_REGISTER | SIZED | CLEARS | (operation), \
    [(first) + 4] = WRITES_ACCUMULATOR | IMMEDIATE | BYTE, \
    [(first) + 5] = WRITES_ACCUMULATOR | IMMEDIATE | SIZED | CLEARS | (operation)
#define BOTH_SIZES(first, entry) [first] = (entry) | BYTE, [(first) + 1] = (entry) | SIZED

enum { MAP_PRIMARY, MAP_0F, MAP_0F38, MAP_0F3A, MAP_COUNT };
enum { PREFIX_NONE, PREFIX_66, PREFIX_F3, PREFIX_F2, PREFIX_COUNT };

static const uint32_t OPCODES[MAP_COUNT][PREFIX_COUNT][256] = {
    [MAP_PRIMARY][PREFIX_NONE] = {
        ARITHMETIC(0x00, IS(ADD)), ARITHMETIC(0x08, 0), ARITHMETIC(0x10, 0), ARITHMETIC(0x18, 0),
        ARITHMETIC(0x20, IS(AND)), ARITHMETIC(0x28, 0), ARITHMETIC(0x30, 0),
        BOTH_SIZES(0x38, MODRM), BOTH_SIZES(0x3a, MODRM), BOTH_SIZES(0x3c, IMMEDIATE),  // cmp
        [0x40 ... 0x4f] = WRITES_IN_OPCODE | SIZED | ONLY_32,                           // inc, dec
        [0x50 ... 0x57] = PLAIN, [0x68] = IMMEDIATE, [0x6a] = IMMEDIATE_8,              // push
        [0x58 ... 0x5f] = WRITES_IN_OPCODE,                                             // pop
        [0x63] = TO_REGISTER | ONLY_64,                                                 // movsxd
        [0x69] = TO_REGISTER | SIZED | CLEARS | IMMEDIATE,                              // imul
        [0x6b] = TO_REGISTER | SIZED | CLEARS | IMMEDIATE_8,
        [0x70 ... 0x7f] = IS(DIRECT_JUMP) | IMMEDIATE_8 | BARE,
        BOTH_SIZES(0x80, GROUP(ARITHMETIC) | IMMEDIATE),
        [0x83] = GROUP(ARITHMETIC) | SIZED | IMMEDIATE_8,
        BOTH_SIZES(0x84, MODRM), BOTH_SIZES(0xa8, IMMEDIATE),                           // test
        BOTH_SIZES(0x86, TO_PLACE | WRITES_REGISTER | LOCKS),                           // xchg
        BOTH_SIZES(0x88, TO_PLACE | CLEARS | IS(MOVE)),
        BOTH_SIZES(0x8a, TO_REGISTER | CLEARS | IS(MOVE)),
        [0x8d] = TO_REGISTER | SIZED | CLEARS | ONLY_MEMORY | IS(LOAD_ADDRESS),
        [0x90 ... 0x97] = WRITES_IN_OPCODE | SIZED,                                     // nop, xchg
        [0x98 ... 0x99] = SIZED,                                                        // cwde, cdq
        [0x9b] = BARE, [0x9e ... 0x9f] = BARE,                                          // fwait, sahf, lahf
        BOTH_SIZES(0xa0, ADDRESS_32 | ONLY_32), BOTH_SIZES(0xa2, ADDRESS_32 | ONLY_32),  // mov
        BOTH_SIZES(0xa4, IS(COPY_STRING)), BOTH_SIZES(0xaa, IS(FILL_STRING)),
        [0xb0 ... 0xb7] = WRITES_IN_OPCODE | IMMEDIATE | BYTE,                          // mov
        [0xb8 ... 0xbf] = WRITES_IN_OPCODE | IMMEDIATE | IMMEDIATE_WIDE | SIZED | CLEARS,
        BOTH_SIZES(0xc0, GROUP(SHIFTS) | IMMEDIATE_8), BOTH_SIZES(0xd0, GROUP(SHIFTS)),
        BOTH_SIZES(0xd2, GROUP(SHIFTS)),
        BOTH_SIZES(0xc6, GROUP(FIRST) | TO_PLACE | IMMEDIATE | CLEARS),                 // mov
        [0xc9] = ONLY_32,                                                               // leave
        [0xd8 ... 0xdf] = MODRM | FLOAT_STACK,
        [0xe8] = IS(DIRECT_CALL) | IMMEDIATE | BARE,
        [0xe9] = IS(DIRECT_JUMP) | IMMEDIATE | BARE, [0xeb] = IS(DIRECT_JUMP) | IMMEDIATE_8 | BARE,
        [0xf4 ... 0xf5] = BARE, [0xf8 ... 0xf9] = BARE, [0xfc] = BARE,                  // hlt, cmc, clc, stc, cld
        BOTH_SIZES(0xf6, GROUP(UNARY)),
        [0xfe] = GROUP(STEP) | BYTE, [0xff] = GROUP(STEP_OR_BRANCH),
    },
    [MAP_PRIMARY][PREFIX_F3] = {
        [0x90] = BARE,                                                                  // pause
        [0xa4 ... 0xa5] = IS(COPY_STRING), [0xaa ... 0xab] = IS(FILL_STRING),
    },
    [MAP_0F][PREFIX_NONE] = {
        [0x0b] = BARE,                                                                  // ud2
        [0x18] = GROUP(PREFETCH), [0x1f] = GROUP(FIRST) | SIZED | IS(NO_OPERATION),
        [0x40 ... 0x4f] = TO_REGISTER | SIZED,                                          // cmov
        [0x80 ... 0x8f] = IS(DIRECT_JUMP) | IMMEDIATE | BARE,
        [0x90 ... 0x9f] = GROUP(FIRST) | TO_PLACE | BYTE,                               // set
        [0xba] = GROUP(BITS) | SIZED | ONLY_REGISTER | IMMEDIATE_8 | ONLY_64,           // bt, bts, btr, btc
        [0xa4] = TO_PLACE | SIZED | IMMEDIATE_8, [0xa5] = TO_PLACE | SIZED,             // shld, shrd
        [0xac] = TO_PLACE | SIZED | IMMEDIATE_8, [0xad] = TO_PLACE | SIZED,
        [0xae] = GROUP(STATE), [0xaf] = TO_REGISTER | SIZED | CLEARS,                   // imul
        BOTH_SIZES(0xb0, TO_PLACE | LOCKS), [0xc7] = GROUP(EXCHANGE_PAIR),              // cmpxchg
        [0xb6 ... 0xb7] = TO_REGISTER | SIZED | CLEARS,                                 // movzx, movsx
        [0xbe ... 0xbf] = TO_REGISTER | SIZED | CLEARS,
        [0xbc ... 0xbd] = TO_REGISTER | SIZED,                                          // bsf, bsr
        BOTH_SIZES(0xc0, TO_PLACE | WRITES_REGISTER | LOCKS),                           // xadd
        [0xc8 ... 0xcf] = WRITES_IN_OPCODE,                                             // bswap
        // Packed floats
        [0x10 ... 0x12] = SSE, [0x13] = SSE_MEMORY, [0x14 ... 0x16] = SSE, [0x17] = SSE_MEMORY,
        [0x28 ... 0x29] = SSE, [0x2b] = SSE_MEMORY, [0x2e ... 0x2f] = SSE,
        [0x50] = TO_REGISTER | ONLY_REGISTER, [0x51 ... 0x5f] = SSE, [0xc2] = SSE_8, [0xc6] = SSE_8,
    },
    [MAP_0F][PREFIX_66] = { // packed doubles and integers
        [0x10 ... 0x11] = SSE, [0x12 ... 0x13] = SSE_MEMORY, [0x14 ... 0x15] = SSE,
        [0x16 ... 0x17] = SSE_MEMORY, [0x28 ... 0x29] = SSE, [0x2b] = SSE_MEMORY,
        [0x2e ... 0x2f] = SSE, [0x50] = TO_REGISTER | ONLY_REGISTER, [0x51] = SSE,
        [0x54 ... 0x6f] = SSE, [0x70] = SSE_8,
        [0x71 ... 0x72] = GROUP(LANE_SHIFTS) | ONLY_REGISTER | IMMEDIATE_8,
        [0x73] = GROUP(WIDE_SHIFTS) | ONLY_REGISTER | IMMEDIATE_8,
        [0x74 ... 0x76] = SSE, [0x7c ... 0x7d] = SSE, [0x7e] = TO_PLACE, [0x7f] = SSE,
        [0xc2] = SSE_8, [0xc4] = SSE_8, [0xc5] = TO_REGISTER | ONLY_REGISTER | IMMEDIATE_8,
        [0xc6] = SSE_8, [0xd0 ... 0xd6] = SSE, [0xd7] = TO_REGISTER | ONLY_REGISTER,
        [0xd8 ... 0xe6] = SSE, [0xe7] = SSE_MEMORY, [0xe8 ... 0xef] = SSE, [0xf1 ... 0xf6] = SSE,
        [0xf8 ... 0xfe] = SSE,
    },
    [MAP_0F][PREFIX_F3] = { // mostly single floats
        [0x10 ... 0x12] = SSE, [0x16] = SSE, [0x2a] = SSE, [0x2c ... 0x2d] = TO_REGISTER,
        [0x51 ... 0x53] = SSE, [0x58 ... 0x5f] = SSE, [0x6f] = SSE, [0x70] = SSE_8,
        [0x7e ... 0x7f] = SSE, [0xc2] = SSE_8, [0xe6] = SSE,
        [0xb8] = TO_REGISTER, [0xbc ... 0xbd] = TO_REGISTER,                            // popcnt, tzcnt, lzcnt
    },
    [MAP_0F][PREFIX_F2] = { // mostly single doubles
        [0x10 ... 0x12] = SSE, [0x2a] = SSE, [0x2c ... 0x2d] = TO_REGISTER, [0x51] = SSE,
        [0x58 ... 0x5a] = SSE, [0x5c ... 0x5f] = SSE, [0x70] = SSE_8, [0x7c ... 0x7d] = SSE,
        [0xc2] = SSE_8, [0xd0] = SSE, [0xe6] = SSE, [0xf0] = SSE_MEMORY,
    },
    [MAP_0F38][PREFIX_66] = { // SSSE3 and SSE4.1
        [0x00 ... 0x0b] = SSE, [0x10] = SSE, [0x14 ... 0x15] = SSE, [0x17] = SSE,
        [0x1c ... 0x1e] = SSE, [0x20 ... 0x25] = SSE, [0x28 ... 0x29] = SSE, [0x2a] = SSE_MEMORY,
        [0x2b] = SSE, [0x30 ... 0x35] = SSE, [0x38 ... 0x41] = SSE,
    },
    [MAP_0F3A][PREFIX_66] = {
        [0x08 ... 0x0f] = SSE_8, [0x14 ... 0x17] = TO_PLACE | IMMEDIATE_8, [0x20 ... 0x22] = SSE_8,
        [0x40 ... 0x42] = SSE_8,
    },
};

// For opcodes 0xd8 to 0xdf: a bit for each register field with memory, and for each ModRM byte from 0xc0.
static const struct {
    uint8_t with_memory;
    uint64_t without;
} FLOAT_STACK_FORMS[8] = {
    {0xff, 0xffffffffffffffff}, {0xad, 0xffff7f330001ffff}, {0xff, 0x00000200ffffffff}, {0xaf, 0x00ffff0cffffffff},
    {0xff, 0xffffffff0000ffff}, {0x8f, 0x0000ffffffff00ff}, {0xff, 0xffffffff0200ffff}, {0xff, 0x00ffff0100000000},
};
// clang-format on

enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8, LONGEST_INSTRUCTION = 15, MOST_PREFIXES = 7 };

typedef struct X86Reader {
    const uint8_t *next;
    bool is_64_bit;
    bool is_locked;
    bool is_padded; // by prefixes that only a nop may have
    bool is_16_bit;
    unsigned prefix, rex, opcode;
    unsigned field, place; // the registers in the ModRM byte, or X86_NONE
} X86Reader;

static int32_t x86_read_signed(X86Reader *reader, unsigned size) {
    const uint8_t *bytes = reader->next;
    int32_t word;
    reader->next += size;
    memcpy(&word, bytes, sizeof word);
    return size == 0 ? 0 : size == 1 ? (int8_t)word : size == 2 ? (int16_t)word : word;
}

static unsigned x86_extend(const X86Reader *reader, unsigned bits, unsigned rex_bit) {
    return (bits & 7) | (reader->rex & rex_bit ? 8 : 0);
}

// A prefix that is not taken here is then read as the opcode, and so refused.
static void x86_read_prefixes(X86Reader *reader) {
    for (int count = 0; count < MOST_PREFIXES; count++, reader->next++) {
        uint8_t byte = *reader->next;
        unsigned prefix = byte == 0x66 ? PREFIX_66 : byte == 0xf3 ? PREFIX_F3 : byte == 0xf2 ? PREFIX_F2 : 0;
        if (prefix && !reader->prefix)
            reader->prefix = prefix;
        else if (byte == 0xf0 && !reader->is_locked)
            reader->is_locked = true;
        else if (byte == 0x2e || byte == 0x66)
            reader->is_padded = true;
        else
            break;
    }
    if (reader->is_64_bit && (*reader->next & 0xf0) == 0x40)
        reader->rex = *reader->next++;
}

static bool x86_is_float_stack_form(unsigned opcode, uint8_t modrm) {
    return modrm >= 0xc0 ? FLOAT_STACK_FORMS[opcode & 7].without >> (modrm - 0xc0) & 1
                         : FLOAT_STACK_FORMS[opcode & 7].with_memory >> (modrm >> 3 & 7) & 1;
}

// 0 if there is none.
static uint32_t x86_read_entry(X86Reader *reader) {
    unsigned map = MAP_PRIMARY;
    if (*reader->next == 0x0f) {
        map = reader->next[1] == 0x38 ? MAP_0F38 : reader->next[1] == 0x3a ? MAP_0F3A : MAP_0F;
        reader->next += map == MAP_0F ? 1 : 2;
    }
    reader->opcode = *reader->next++;
    uint32_t entry = OPCODES[map][reader->prefix][reader->opcode];
    reader->is_16_bit = !entry && reader->prefix == PREFIX_66;
    if (reader->is_16_bit)
        entry = OPCODES[map][PREFIX_NONE][reader->opcode];
    uint8_t modrm = *reader->next;
    if (entry >> GROUP_SHIFT) {
        uint32_t member = GROUPS[entry >> GROUP_SHIFT][modrm >> 3 & 7];
        // Only one of each fence's eight encodings is documented everywhere.
        bool is_odd_fence = member & BARE && modrm & 7;
        return member && !is_odd_fence ? entry | member : 0;
    }
    return entry & FLOAT_STACK && !x86_is_float_stack_form(reader->opcode, modrm) ? 0 : entry;
}

static void x86_read_modrm(X86Reader *reader, X86Decoded *decoded) {
    unsigned modrm = *reader->next++, mode = modrm >> 6, base = modrm & 7;
    reader->field = x86_extend(reader, modrm >> 3, REX_R);
    if (mode == 3) {
        reader->place = x86_extend(reader, base, REX_B);
        return;
    }
    bool has_scaled_index = base == X86_RSP;
    if (has_scaled_index) {
        unsigned byte = *reader->next++, index = x86_extend(reader, byte >> 3, REX_X);
        decoded->index = index == X86_RSP ? X86_NONE : index;
        decoded->scale = 1 << (byte >> 6);
        base = byte & 7;
    }
    bool lacks_base = mode == 0 && base == X86_RBP;
    decoded->base = !lacks_base                              ? x86_extend(reader, base, REX_B)
                    : reader->is_64_bit && !has_scaled_index ? X86_RIP
                                                             : X86_NONE;
    decoded->displacement = x86_read_signed(reader, mode == 1 ? 1 : mode == 2 || lacks_base ? 4 : 0);
    decoded->accesses_memory =
        decoded->operation != X86_LOAD_ADDRESS && decoded->operation != X86_NO_OPERATION;
}

static bool x86_fits_entry(const X86Reader *reader, uint32_t entry, X86Operation operation) {
    bool has_memory = entry & MODRM && reader->place == X86_NONE;
    uint32_t forbidden = (reader->is_64_bit ? ONLY_32 : ONLY_64) |
                         (has_memory ? ONLY_REGISTER : ONLY_MEMORY) | (reader->rex ? BARE : 0);
    return !(entry & forbidden) && (!reader->is_16_bit || (entry & SIZED && !(reader->rex & REX_W))) &&
           (!reader->is_locked || (entry & LOCKS && has_memory)) &&
           (!reader->is_padded || operation == X86_NO_OPERATION);
}

static void x86_note_result(const X86Reader *reader, unsigned result, X86Decoded *decoded) {
    if (result == X86_NONE)
        return;
    // Without REX, the byte registers from 4 are ah, ch, dh and bh.
    if (decoded->operand_bytes == 1 && !reader->rex)
        result &= 3;
    decoded->destination = decoded->written ? X86_NONE : result;
    decoded->written |= 1U << result;
}

static void x86_note_registers(const X86Reader *reader, uint32_t entry, X86Decoded *decoded) {
    if (entry & WRITES_REGISTER)
        x86_note_result(reader, reader->field, decoded);
    if (entry & WRITES_PLACE)
        x86_note_result(reader, reader->place, decoded);
    if (entry & WRITES_IN_OPCODE)
        x86_note_result(reader, x86_extend(reader, reader->opcode, REX_B), decoded);
    if (entry & WRITES_ACCUMULATOR)
        x86_note_result(reader, X86_RAX, decoded);
    decoded->source = entry & WRITES_PLACE && !(entry >> GROUP_SHIFT) ? reader->field
                      : decoded->has_immediate                        ? X86_NONE
                                                                      : reader->place;
    decoded->clears_top_half =
        entry & CLEARS && decoded->operand_bytes == 4 && decoded->destination != X86_NONE;
}

static unsigned x86_immediate_bytes(uint32_t entry, unsigned operand_bytes) {
    if (entry & IMMEDIATE)
        return operand_bytes == 8 && !(entry & IMMEDIATE_WIDE) ? 4 : operand_bytes;
    return entry & IMMEDIATE_8 ? 1 : entry & ADDRESS_32 ? 4 : 0;
}

bool x86_decode(const uint8_t *bytes, bool is_64_bit, X86Decoded *decoded) {
    X86Reader reader = {bytes, is_64_bit, .field = X86_NONE, .place = X86_NONE};
    x86_read_prefixes(&reader);
    uint32_t entry = x86_read_entry(&reader);
    *decoded = (X86Decoded){
        .operation = entry >> OPERATION_SHIFT & 15,
        .operand_bytes = entry & BYTE         ? 1
                         : reader.rex & REX_W ? 8
                         : reader.is_16_bit   ? 2
                                              : 4,
        .has_immediate = entry & (IMMEDIATE | IMMEDIATE_8),
        .destination = X86_NONE,
        .base = X86_NONE,
        .index = X86_NONE,
    };
    if (entry & MODRM)
        x86_read_modrm(&reader, decoded);
    decoded->immediate = x86_read_signed(&reader, x86_immediate_bytes(entry, decoded->operand_bytes));
    decoded->length = (uint8_t)(reader.next - bytes);
    x86_note_registers(&reader, entry, decoded);
    return entry && x86_fits_entry(&reader, entry, decoded->operation) &&
           decoded->length <= LONGEST_INSTRUCTION;
}
