// The x86 allow-list against Zydis: whatever we accept must have the same length, and be what we take it for.
#include "runtime/sandbox/validator/x86_decode.h"
#include "tests/unit/unit.h"

#include <Zydis/Zydis.h>
#include <stdlib.h>

typedef struct Sample {
    uint8_t bytes[X86_DECODE_WINDOW];
    bool is_64_bit;
    X86Decoded ours;
    ZydisDecodedInstruction theirs;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Sample;

// Check's own assertions cost a system call each.
#define REQUIRE(condition) ((condition) ? (void)0 : reject(sample, #condition))

static void reject(const Sample *sample, const char *condition) {
    const char *bytes = "";
    for (int i = 0; i < sample->ours.length; i++)
        bytes = text_format(unit_arena(), "%s %02x", bytes, sample->bytes[i]);
    ck_abort_msg("%d bits:%s (%s): %s", sample->is_64_bit ? 64 : 32, bytes,
                 ZydisMnemonicGetString(sample->theirs.mnemonic), condition);
}

static unsigned number_of(ZydisRegister name) {
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return name == ZYDIS_REGISTER_RIP                             ? X86_RIP
           : ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64 ? (unsigned)ZydisRegisterGetId(whole)
                                                                  : X86_NONE;
}

static bool uses_stack(const Sample *sample) {
    ZydisMnemonic name = sample->theirs.mnemonic;
    return name == ZYDIS_MNEMONIC_PUSH || name == ZYDIS_MNEMONIC_POP || name == ZYDIS_MNEMONIC_CALL ||
           (name == ZYDIS_MNEMONIC_LEAVE && !sample->is_64_bit);
}

static void check_kind(const Sample *sample) {
    const ZydisDecodedInstruction *theirs = &sample->theirs;
    REQUIRE(theirs->length == sample->ours.length);
    REQUIRE(theirs->encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY);
    REQUIRE(theirs->address_width == (sample->is_64_bit ? 64 : 32));
    REQUIRE(!(theirs->attributes & ZYDIS_ATTRIB_IS_PRIVILEGED) || theirs->mnemonic == ZYDIS_MNEMONIC_HLT);
    REQUIRE(!uses_stack(sample) || theirs->operand_width == theirs->address_width);
    switch (theirs->meta.isa_ext) {
    case ZYDIS_ISA_EXT_BASE:
    case ZYDIS_ISA_EXT_LONGMODE:
    case ZYDIS_ISA_EXT_PAUSE:
    case ZYDIS_ISA_EXT_X87:
    case ZYDIS_ISA_EXT_SSE:
    case ZYDIS_ISA_EXT_SSE2:
    case ZYDIS_ISA_EXT_SSE3:
    case ZYDIS_ISA_EXT_SSSE3:
    case ZYDIS_ISA_EXT_SSE4:
    case ZYDIS_ISA_EXT_LZCNT: break;
    default: REQUIRE(theirs->mnemonic == ZYDIS_MNEMONIC_TZCNT);
    }
    switch (theirs->meta.category) {
    case ZYDIS_CATEGORY_RET:
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSRET:
    case ZYDIS_CATEGORY_SYSTEM:
    case ZYDIS_CATEGORY_IO:
    case ZYDIS_CATEGORY_IOSTRINGOP:
    case ZYDIS_CATEGORY_SEGOP: REQUIRE(theirs->mnemonic == ZYDIS_MNEMONIC_HLT); break;
    default: break;
    }
}

static void check_results(const Sample *sample) {
    const X86Decoded *ours = &sample->ours;
    unsigned named = 0, unnamed = 0;
    for (const ZydisDecodedOperand *operand = sample->operands;
         operand < sample->operands + sample->theirs.operand_count; operand++) {
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
            continue;
        ZydisRegisterClass kind = ZydisRegisterGetClass(operand->reg.value);
        unsigned number = number_of(operand->reg.value);
        REQUIRE(kind != ZYDIS_REGCLASS_SEGMENT && kind != ZYDIS_REGCLASS_MMX &&
                kind != ZYDIS_REGCLASS_CONTROL && kind != ZYDIS_REGCLASS_DEBUG);
        if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        if (kind == ZYDIS_REGCLASS_IP)
            REQUIRE(ours->operation >= X86_DIRECT_JUMP && ours->operation <= X86_INDIRECT_CALL);
        else if (number < X86_RIP)
            *(operand->visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT ? &named : &unnamed) |= 1U << number;
    }
    unsigned harmless =
        0x7 | 1 << X86_RSI | 1 << X86_RDI | (uses_stack(sample) ? 1 << X86_RSP | 1 << X86_RBP : 0);
    REQUIRE(!(named & ~ours->written) && !(unnamed & ~harmless));
    REQUIRE(!(ours->written & ~(named | unnamed)) || sample->theirs.opcode == 0x90);
    if (ours->clears_top_half) {
        const ZydisDecodedOperand *result = &sample->operands[0];
        REQUIRE(result->type == ZYDIS_OPERAND_TYPE_REGISTER && result->size == 32);
        REQUIRE(result->actions & ZYDIS_OPERAND_ACTION_WRITE &&
                number_of(result->reg.value) == ours->destination);
        REQUIRE((named | unnamed) == 1U << ours->destination);
    }
}

static void check_memory(const Sample *sample) {
    const X86Decoded *ours = &sample->ours;
    bool accesses = false;
    for (const ZydisDecodedOperand *operand = sample->operands;
         operand < sample->operands + sample->theirs.operand_count; operand++) {
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || sample->theirs.mnemonic == ZYDIS_MNEMONIC_NOP)
            continue;
        unsigned base = number_of(operand->mem.base), index = number_of(operand->mem.index);
        ZydisRegister segment = operand->mem.segment;
        REQUIRE(segment == ZYDIS_REGISTER_DS || segment == ZYDIS_REGISTER_SS || segment == ZYDIS_REGISTER_ES);
        // Nothing saves a whole state, which would hold the host's last x87 addresses.
        REQUIRE(operand->size <= 128 && (operand->size != 112 || operand->mem.type != ZYDIS_MEMOP_TYPE_MEM));
        if (operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN) {
            REQUIRE(uses_stack(sample) || (ours->operation == X86_FILL_STRING && base == X86_RDI) ||
                    (ours->operation == X86_COPY_STRING && (base == X86_RDI || base == X86_RSI)));
        } else if (sample->theirs.attributes & ZYDIS_ATTRIB_HAS_MODRM) {
            REQUIRE(sample->theirs.meta.category != ZYDIS_CATEGORY_BITBYTE || operand->size == 8 ||
                    sample->theirs.mnemonic == ZYDIS_MNEMONIC_BSF ||
                    sample->theirs.mnemonic == ZYDIS_MNEMONIC_BSR);
            REQUIRE(base == ours->base && index == ours->index &&
                    operand->mem.disp.value == ours->displacement);
            REQUIRE(index == X86_NONE || operand->mem.scale == ours->scale);
            accesses = operand->mem.type == ZYDIS_MEMOP_TYPE_MEM;
        } else {
            REQUIRE(!sample->is_64_bit);
        }
    }
    REQUIRE(accesses == ours->accesses_memory);
}

static unsigned register_in(const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? number_of(operand->reg.value) : X86_NONE;
}

static void check_arithmetic(const Sample *sample, ZydisMnemonic name) {
    const X86Decoded *ours = &sample->ours;
    const ZydisDecodedOperand *operands = sample->operands;
    REQUIRE(sample->theirs.mnemonic == name && operands[0].size == 8 * ours->operand_bytes);
    REQUIRE(register_in(&operands[0]) == ours->destination);
    REQUIRE(ours->operand_bytes == 1 || register_in(&operands[1]) == ours->source);
    REQUIRE(ours->has_immediate == (operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE));
    REQUIRE(!ours->has_immediate || ours->operand_bytes < 4 ||
            (int32_t)operands[1].imm.value.s == ours->immediate);
}

static void check_operation(const Sample *sample) {
    const X86Decoded *ours = &sample->ours;
    const ZydisDecodedInstruction *theirs = &sample->theirs;
    const ZydisDecodedOperand *first = &sample->operands[0];
    bool is_call = ours->operation == X86_DIRECT_CALL || ours->operation == X86_INDIRECT_CALL;
    REQUIRE(is_call == (theirs->mnemonic == ZYDIS_MNEMONIC_CALL));
    REQUIRE(theirs->meta.branch_type != ZYDIS_BRANCH_TYPE_FAR);
    switch (ours->operation) {
    case X86_MOVE: check_arithmetic(sample, ZYDIS_MNEMONIC_MOV); break;
    case X86_ADD: check_arithmetic(sample, ZYDIS_MNEMONIC_ADD); break;
    case X86_AND: check_arithmetic(sample, ZYDIS_MNEMONIC_AND); break;
    case X86_LOAD_ADDRESS: check_arithmetic(sample, ZYDIS_MNEMONIC_LEA); break;
    case X86_NO_OPERATION: REQUIRE(theirs->mnemonic == ZYDIS_MNEMONIC_NOP); break;
    case X86_DIRECT_JUMP:
    case X86_DIRECT_CALL:
        REQUIRE(first->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && first->imm.is_relative);
        REQUIRE(first->imm.value.s == ours->immediate && theirs->operand_width == theirs->address_width);
        break;
    case X86_INDIRECT_JUMP:
    case X86_INDIRECT_CALL:
        REQUIRE(is_call || theirs->mnemonic == ZYDIS_MNEMONIC_JMP);
        REQUIRE(register_in(first) == ours->source && first->size == theirs->address_width);
        break;
    case X86_FILL_STRING:
    case X86_COPY_STRING: REQUIRE(theirs->meta.category == ZYDIS_CATEGORY_STRINGOP); break;
    case X86_OTHER: break;
    }
}

// Random bytes, behind random prefixes and escapes so that every table is reached.
static void pick_bytes(unsigned *seed, Sample *sample) {
    static const uint8_t PREFIXES[] = {0x66, 0x66, 0x66, 0x66, 0xf3, 0xf3,
                                       0xf2, 0xf2, 0xf0, 0xf0, 0x2e, 0x67};
    static const char *const ESCAPES[] = {"", "", "", "\x0f", "\x0f", "\x0f", "\x0f\x38", "\x0f\x3a"};
    uint8_t *next = sample->bytes;
    for (int i = 0; i < 20; i++)
        next[i] = (uint8_t)rand_r(seed);
    for (int i = 0; i < 8 && rand_r(seed) % (i ? 4 : 2) == 0; i++)
        *next++ = PREFIXES[(unsigned)rand_r(seed) % sizeof PREFIXES];
    if (sample->is_64_bit && rand_r(seed) % 2)
        *next++ = (uint8_t)(0x40 | rand_r(seed) % 16);
    for (const char *escape = ESCAPES[(unsigned)rand_r(seed) % COUNT_OF(ESCAPES)]; *escape; escape++)
        *next++ = (uint8_t)*escape;
}

static bool compare(Sample *sample) {
    if (!x86_decode(sample->bytes, sample->is_64_bit, &sample->ours))
        return false;
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder,
                     sample->is_64_bit ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LONG_COMPAT_32,
                     sample->is_64_bit ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    REQUIRE(ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, sample->bytes, sizeof sample->bytes,
                                                &sample->theirs, sample->operands)));
    check_kind(sample);
    check_results(sample);
    check_memory(sample);
    check_operation(sample);
    return true;
}

UNIT_TEST_ROWS(agrees_with_zydis_on_random_bytes, 2) {
    const char *rounds = getenv("ROUNDS");
    long count = rounds ? strtol(rounds, NULL, 10) : 400000, accepted = 0;
    unsigned seed = 1;
    Sample sample = {.is_64_bit = row};
    for (long i = 0; i < count; i++) {
        pick_bytes(&seed, &sample);
        accepted += compare(&sample);
    }
    ck_assert_int_gt(accepted, count / 5);
}

// The forms that hang on one ModRM byte are too rare for chance.
UNIT_TEST_ROWS(agrees_with_zydis_on_every_opcode_and_modrm, 2) {
    int accepted = 0;
    for (unsigned pair = 0; pair < 0x10000; pair++) {
        accepted += compare(&(Sample){.bytes = {pair >> 8, pair & 0xff}, .is_64_bit = row});
        accepted += compare(&(Sample){.bytes = {0x0f, pair >> 8, pair & 0xff}, .is_64_bit = row});
    }
    ck_assert_int_gt(accepted, 60000);
}
