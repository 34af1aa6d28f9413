// The first pattern that matches a word decides; with none, it is refused. A pattern gives the bits from 31
// down:
//
//   0 1  that bit               wwww  a register that is written     bbbb  the base, or a branch's target
//   .    any bit                rrrr  one that is read, and not pc   xxxx  a register added to the base
//   s    sets the flags         pppp  one that is read, or pc        cccc  any condition but 1111
//   !    writes the base back
//
// VFP and NEON data processing are each allowed as a whole. No encoding there names a core register or
// memory, and those that are undefined trap.
#include "runtime/sandbox/validator/arm_decode.h"

#include "support/vector.h"

#include <assert.h>

enum {
    REFUSED = 1 << 0,
    WRITES_BACK = 1 << 1,
    PAIR = 1 << 2, // the register that is loaded or stored also stands for the next
    LIST = 1 << 3, // of core registers, in the low half
    FLOAT_LIST = 1 << 4,
    FROM_PC = 1 << 5,  // the base may be pc
    DISTINCT = 1 << 6, // no result may be in another field too
    FIELD_BY_WIDTH = 1 << 7,
    FIELD_BY_END = 1 << 8,
};

typedef struct ArmPattern {
    const char *bits;
    ArmOperation operation;
    unsigned properties;
} ArmPattern;

// clang-format off
#define TRANSFERS(operation, properties, kind, data, tail) \
    {"cccc 0001 .1!" kind " bbbb " data " .... " tail " ....", operation, (properties) | FROM_PC}, \
    {"cccc 0000 .10" kind " bbbb " data " .... " tail " ....", operation, (properties) | WRITES_BACK}, \
    {"cccc 0001 .0!" kind " bbbb " data " 0000 " tail " xxxx", operation, properties}

static const ArmPattern PATTERNS[] = {
    // Data processing, with an immediate; with a register shifted by an immediate; and shifted by a register
    {"cccc 0011 1100 pppp wwww .... .... ....", ARM_CLEAR_BITS, 0},
    {"cccc 0010 ...s pppp wwww .... .... ....", ARM_OTHER, 0},  // and ... rsc
    {"cccc 0011 1.0s pppp wwww .... .... ....", ARM_OTHER, 0},  // orr, bic
    {"cccc 0011 1.1s 0000 wwww .... .... ....", ARM_OTHER, 0},  // mov, mvn
    {"cccc 0011 0..1 pppp 0000 .... .... ....", ARM_OTHER, 0},  // tst, teq, cmp, cmn
    {"cccc 0011 0.00 .... wwww .... .... ....", ARM_OTHER, 0},  // movw, movt
    {"cccc 0000 ...s pppp wwww .... ...0 pppp", ARM_OTHER, 0},
    {"cccc 0001 1.0s pppp wwww .... ...0 pppp", ARM_OTHER, 0},
    {"cccc 0001 1.1s 0000 wwww .... ...0 pppp", ARM_OTHER, 0},
    {"cccc 0001 0..1 pppp 0000 .... ...0 pppp", ARM_OTHER, 0},
    {"cccc 0000 ...s rrrr wwww rrrr 0..1 rrrr", ARM_OTHER, 0},
    {"cccc 0001 1.0s rrrr wwww rrrr 0..1 rrrr", ARM_OTHER, 0},
    {"cccc 0001 1.1s 0000 wwww rrrr 0..1 rrrr", ARM_OTHER, 0},
    {"cccc 0001 0..1 rrrr 0000 rrrr 0..1 rrrr", ARM_OTHER, 0},
    // Multiplication and division
    {"cccc 0000 000s wwww 0000 rrrr 1001 rrrr", ARM_OTHER, 0},  // mul
    {"cccc 0000 001s wwww rrrr rrrr 1001 rrrr", ARM_OTHER, 0},  // mla
    {"cccc 0000 0110 wwww rrrr rrrr 1001 rrrr", ARM_OTHER, 0},  // mls
    {"cccc 0000 0100 wwww wwww rrrr 1001 rrrr", ARM_OTHER, 0},  // umaal
    {"cccc 0000 1..s wwww wwww rrrr 1001 rrrr", ARM_OTHER, 0},  // umull ... smlal
    {"cccc 0001 0110 wwww 0000 rrrr 1..0 rrrr", ARM_OTHER, 0},  // smulxy
    {"cccc 0001 0000 wwww rrrr rrrr 1..0 rrrr", ARM_OTHER, 0},  // smlaxy
    {"cccc 0111 0101 wwww 1111 rrrr 00.1 rrrr", ARM_OTHER, 0},  // smmul
    {"cccc 0111 0101 wwww rrrr rrrr 00.1 rrrr", ARM_OTHER, 0},  // smmla
    {"cccc 0111 00.1 wwww 1111 rrrr 0001 rrrr", ARM_OTHER, 0},  // sdiv, udiv
    // Bits and bytes
    {"cccc 0001 0110 1111 wwww 1111 0001 rrrr", ARM_OTHER, 0},  // clz
    {"cccc 0110 1.11 1111 wwww 1111 .011 rrrr", ARM_OTHER, 0},  // rev, rev16, rbit, revsh
    {"cccc 0110 1.1. pppp wwww ..00 0111 rrrr", ARM_OTHER, 0},  // sxtab ... uxtah; with pc, sxtb ... uxth
    {"cccc 0110 1.1. .... wwww .... ..01 rrrr", ARM_OTHER, 0},  // ssat, usat
    {"cccc 0110 1000 rrrr wwww .... ..01 rrrr", ARM_OTHER, 0},  // pkh
    {"cccc 0111 1.1. .... wwww .... .101 rrrr", ARM_OTHER, FIELD_BY_WIDTH}, // sbfx, ubfx
    {"cccc 0111 110. .... wwww .... .001 pppp", ARM_OTHER, FIELD_BY_END},   // bfi; with pc, bfc
    // Flags, hints, barriers and halts
    {"cccc 0001 0000 1111 wwww 0000 0000 0000", ARM_OTHER, 0},  // mrs
    {"cccc 0001 0010 1.00 1111 0000 0000 rrrr", ARM_OTHER, 0},  // msr APSR_nzcvq
    {"cccc 0011 0010 0000 1111 0000 0000 000.", ARM_OTHER, 0},  // nop, yield
    {"1111 0101 0111 1111 1111 0000 010. ....", ARM_OTHER, 0},  // dsb, dmb
    {"1111 0101 0111 1111 1111 0000 0110 1111", ARM_OTHER, 0},  // isb
    {"1111 0101 0111 1111 1111 0000 0001 1111", ARM_OTHER, 0},  // clrex
    {"1111 0101 ..01 rrrr 1111 .... .... ....", ARM_OTHER, 0},  // pld, which neither faults nor reads
    {"1110 0111 1111 .... .... .... 1111 ....", ARM_OTHER, 0},  // udf
    // Branches
    {"cccc 1010 .... .... .... .... .... ....", ARM_DIRECT_JUMP, 0},
    {"cccc 1011 .... .... .... .... .... ....", ARM_DIRECT_CALL, 0},
    {"cccc 0001 0010 1111 1111 1111 0001 bbbb", ARM_INDIRECT_JUMP, 0},
    {"cccc 0001 0010 1111 1111 1111 0011 bbbb", ARM_INDIRECT_CALL, 0},
    // Words and bytes
    {"cccc 0101 ..!1 bbbb wwww .... .... ....", ARM_LOAD, FROM_PC},
    {"cccc 0100 ..01 bbbb wwww .... .... ....", ARM_LOAD, WRITES_BACK},
    {"cccc 0111 ..!1 bbbb wwww .... ...0 xxxx", ARM_LOAD, 0},
    {"cccc 0101 ..!0 bbbb rrrr .... .... ....", ARM_STORE, FROM_PC},
    {"cccc 0100 ..00 bbbb rrrr .... .... ....", ARM_STORE, WRITES_BACK},
    {"cccc 0111 ..!0 bbbb rrrr .... ...0 xxxx", ARM_STORE, 0},
    TRANSFERS(ARM_LOAD, 0, "1", "wwww", "1011"),                // ldrh
    TRANSFERS(ARM_LOAD, 0, "1", "wwww", "11.1"),                // ldrsb, ldrsh
    TRANSFERS(ARM_LOAD, PAIR, "0", "wwww", "1101"),             // ldrd
    TRANSFERS(ARM_STORE, 0, "0", "rrrr", "1011"),               // strh
    TRANSFERS(ARM_STORE, PAIR, "0", "rrrr", "1111"),            // strd
    {"cccc 100. .0!1 bbbb .... .... .... ....", ARM_LOAD, LIST},
    {"cccc 100. .0!0 bbbb .... .... .... ....", ARM_STORE, LIST},
    {"cccc 0001 1011 bbbb wwww 1111 1001 1111", ARM_LOAD, PAIR}, // ldrex, strex
    {"cccc 0001 1..1 bbbb wwww 1111 1001 1111", ARM_LOAD, 0},
    {"cccc 0001 1010 bbbb wwww 1111 1001 rrrr", ARM_STORE, PAIR | DISTINCT},
    {"cccc 0001 1..0 bbbb wwww 1111 1001 rrrr", ARM_STORE, DISTINCT},
    // VFP
    {"cccc 1110 .... .... .... 101. ...0 ....", ARM_OTHER, 0},
    {"cccc 1110 1111 0001 1111 1010 0001 0000", ARM_OTHER, 0},  // vmrs, to the flags and to a register
    {"cccc 1110 1111 0001 wwww 1010 0001 0000", ARM_OTHER, 0},
    {"cccc 1110 1110 0001 rrrr 1010 0001 0000", ARM_OTHER, 0},  // vmsr
    {"cccc 1110 0000 .... rrrr 1010 .001 0000", ARM_OTHER, 0},  // vmov, of a single
    {"cccc 1110 0001 .... wwww 1010 .001 0000", ARM_OTHER, 0},
    {"cccc 1110 ...0 .... rrrr 1011 ...1 0000", ARM_OTHER, 0},  // of a lane, and vdup
    {"cccc 1110 ...1 .... wwww 1011 ...1 0000", ARM_OTHER, 0},
    {"cccc 1100 010. .... .... 1010 0011 1111", ARM_OTHER, REFUSED}, // of a pair; there is no s32
    {"cccc 1100 0100 rrrr rrrr 101. 00.1 ....", ARM_OTHER, 0},
    {"cccc 1100 0101 wwww wwww 101. 00.1 ....", ARM_OTHER, 0},
    {"cccc 1101 ..01 bbbb .... 101. .... ....", ARM_LOAD, FROM_PC}, // vldr, vstr
    {"cccc 1101 ..00 bbbb .... 101. .... ....", ARM_STORE, FROM_PC},
    {"cccc 1100 1.!1 bbbb .... 101. .... ....", ARM_LOAD, FLOAT_LIST}, // vldm, vstm
    {"cccc 1100 1.!0 bbbb .... 101. .... ....", ARM_STORE, FLOAT_LIST},
    {"cccc 1101 0.11 bbbb .... 101. .... ....", ARM_LOAD, FLOAT_LIST | WRITES_BACK},
    {"cccc 1101 0.10 bbbb .... 101. .... ....", ARM_STORE, FLOAT_LIST | WRITES_BACK},
    // NEON
    {"1111 001. .... .... .... .... .... ....", ARM_OTHER, 0},
    {"1111 0100 ..10 bbbb .... .... .... 1111", ARM_LOAD, 0},   // vld1 ... vst4
    {"1111 0100 ..10 bbbb .... .... .... 1101", ARM_LOAD, WRITES_BACK},
    {"1111 0100 ..10 bbbb .... .... .... xxxx", ARM_LOAD, WRITES_BACK},
    {"1111 0100 ..00 bbbb .... .... .... 1111", ARM_STORE, 0},
    {"1111 0100 ..00 bbbb .... .... .... 1101", ARM_STORE, WRITES_BACK},
    {"1111 0100 ..00 bbbb .... .... .... xxxx", ARM_STORE, WRITES_BACK},
};
// clang-format on

enum { ARM_FIELD_LIMIT = 4, ARM_BUCKET_COUNT = 512 };

// A pattern, ready for matching.
typedef struct ArmRow {
    const ArmPattern *pattern;
    uint32_t mask, value, flags_bit, write_back_bit;
    struct {
        char role;
        uint8_t shift;
    } fields[ARM_FIELD_LIMIT]; // from the highest
    int field_count;
} ArmRow;

typedef VECTOR(const ArmRow *) ArmBucket;

struct ArmDecoder {
    ArmRow rows[COUNT_OF(PATTERNS)];
    ArmBucket buckets[ARM_BUCKET_COUNT]; // by bits 27 to 20, and whether the condition is 1111
};

static ArmRow arm_compile(const ArmPattern *pattern) {
    ArmRow row = {.pattern = pattern};
    int shift = 32;
    for (const char *letter = pattern->bits; *letter; letter++) {
        if (*letter == ' ')
            continue;
        uint32_t bit = 1U << --shift;
        switch (*letter) {
        case '1': row.value |= bit; // fall through
        case '0': row.mask |= bit; break;
        case 's': row.flags_bit = bit; break;
        case '!': row.write_back_bit = bit; break;
        case '.':
        case 'c': break;
        default:
            row.fields[row.field_count].role = *letter;
            row.fields[row.field_count].shift = (uint8_t)shift;
            row.field_count += shift % 4 == 0;
        }
    }
    assert(shift == 0);
    return row;
}

static unsigned arm_bucket(uint32_t word) {
    return (word >> 20 & 0xff) | (word >> 28 == 0xf) << 8;
}

ArmDecoder *arm_decoder_new(Arena *arena) {
    ArmDecoder *decoder = ARENA_NEW(arena, ArmDecoder);
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        const ArmRow *row = &decoder->rows[i];
        decoder->rows[i] = arm_compile(&PATTERNS[i]);
        unsigned free_bits = ~row->mask >> 20 & 0xff;
        for (unsigned bits = 0; bits <= free_bits; bits++)
            if (!(bits & ~free_bits))
                VECTOR_PUSH(arena, &decoder->buckets[arm_bucket(row->value) | bits], row);
    }
    return decoder;
}

// False for the combinations of registers whose effect is unpredictable.
static bool arm_read_registers(const ArmRow *row, uint32_t word, ArmDecoded *decoded) {
    unsigned properties = row->pattern->properties, read = 0;
    for (int i = 0; i < row->field_count; i++) {
        char role = row->fields[i].role;
        unsigned number = word >> row->fields[i].shift & 15, bits = 1U << number;
        bool is_pair = properties & PAIR && role == (decoded->operation == ARM_LOAD ? 'w' : 'r');
        if (is_pair && (number % 2 || number == ARM_LINK))
            return false;
        bits |= is_pair ? bits << 1 : 0;
        decoded->named |= bits;
        if (role == 'b')
            decoded->base = (uint8_t)number;
        else if (role == 'w' && !(decoded->written & bits))
            decoded->written |= bits;
        else if (role == 'w' || (role != 'p' && number == ARM_COUNTER))
            return false;
        else
            read |= bits;
        decoded->adds_register |= role == 'x';
    }
    if (properties & LIST) {
        unsigned list = word & 0xffff;
        if (!list || list & 1 << ARM_STACK || (decoded->operation == ARM_STORE && list & 1 << ARM_COUNTER))
            return false;
        decoded->named |= list;
        decoded->written = decoded->operation == ARM_LOAD ? list : 0;
        read = list;
    }
    if (decoded->base == ARM_COUNTER && (decoded->writes_back || !(properties & FROM_PC)))
        return false;
    if (decoded->writes_back && !decoded->adds_register && (read | decoded->written) >> decoded->base & 1)
        return false;
    return !(properties & DISTINCT && decoded->written & (read | 1U << decoded->base));
}

// Lists and bit fields that run past the last register or bit are unpredictable too.
static bool arm_fits(unsigned properties, uint32_t word) {
    unsigned lowest = word >> 7 & 31, top = word >> 16 & 31, words = word & 0xff;
    if (properties & FLOAT_LIST && word & 0x100)
        return words && words % 2 == 0 && words <= 32 &&
               ((word >> 18 & 16) | (word >> 12 & 15)) + words / 2 <= 32;
    if (properties & FLOAT_LIST)
        return words && ((word >> 11 & 30) | (word >> 22 & 1)) + words <= 32;
    return properties & FIELD_BY_WIDTH ? lowest + top < 32 : !(properties & FIELD_BY_END) || lowest <= top;
}

static uint32_t arm_read_immediate(ArmOperation operation, uint32_t word) {
    if (operation == ARM_DIRECT_JUMP || operation == ARM_DIRECT_CALL)
        return (uint32_t)((int32_t)(word << 8) >> 6) + 8;
    uint32_t byte = word & 0xff, rotation = word >> 7 & 30;
    return byte >> rotation | byte << (32 - rotation) % 32;
}

bool arm_decode(const ArmDecoder *decoder, uint32_t word, ArmDecoded *decoded) {
    VECTOR_EACH (candidate, &decoder->buckets[arm_bucket(word)]) {
        const ArmRow *row = *candidate;
        if ((word & row->mask) != row->value)
            continue;
        unsigned properties = row->pattern->properties;
        *decoded = (ArmDecoded){
            .operation = row->pattern->operation,
            .condition = (uint8_t)MINIMUM(word >> 28, (uint32_t)ARM_UNCONDITIONAL),
            .result_sets_flags = word & row->flags_bit,
            .base = ARM_NONE,
            .writes_back = word & row->write_back_bit || properties & WRITES_BACK,
            .immediate = arm_read_immediate(row->pattern->operation, word),
        };
        return !(properties & REFUSED) && arm_fits(properties, word) &&
               arm_read_registers(row, word, decoded);
    }
    return false;
}
