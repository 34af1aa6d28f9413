// The ARM allow-list against Capstone: whatever we accept must be what we take it for. The comparison goes by
// the assembly text, since Capstone 4's lists of registers have gaps.
#include "runtime/sandbox/validator/arm_decode.h"
#include "tests/unit/unit.h"

#include <capstone/capstone.h>
#include <ctype.h>
#include <stdlib.h>

typedef struct Sample {
    uint32_t word;
    ArmDecoded ours;
    cs_insn *theirs;
    const char *name;       // without condition or type
    unsigned registers[20]; // the core registers in the text, in order
    int register_count;
    unsigned named;
} Sample;

enum { ADDRESS = 0x10000000 };

// Check's own assertions cost a system call each.
#define REQUIRE(condition) \
    ((condition) ? (void)0 \
                 : ck_abort_msg("%08x (%s %s): %s", sample->word, sample->theirs->mnemonic, \
                                sample->theirs->op_str, #condition))

static bool starts_with_any(const char *text, const char *prefixes) {
    for (size_t length; *prefixes; prefixes += length + (prefixes[length] == ' ')) {
        length = strcspn(prefixes, " ");
        if (strncmp(text, prefixes, length) == 0)
            return true;
    }
    return false;
}

static void read_registers(Sample *sample) {
    static const char *const NAMES[] = {"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7",
                                        "r8", "sb", "sl", "fp", "ip", "sp", "lr", "pc"};
    const char *text = sample->theirs->op_str;
    sample->register_count = 0;
    sample->named = starts_with_any(sample->name, "push pop vpush vpop") ? 1 << ARM_STACK : 0;
    for (const char *word = text; *word; word++)
        for (unsigned i = 0; i < COUNT_OF(NAMES) && (word == text || !isalnum(word[-1])); i++)
            if (strncmp(word, NAMES[i], 2) == 0 && !isalnum(word[2])) {
                sample->registers[sample->register_count++] = i;
                sample->named |= 1U << i;
            }
}

// Results come first in the text, but for a list.
static unsigned expected_results(const Sample *sample) {
    const char *name = sample->name, *text = sample->theirs->op_str;
    int first = 0, count = 1;
    if (starts_with_any(name, "ldm pop")) {
        first = *name == 'l';
        count = sample->register_count - first;
    } else if (starts_with_any(name, "umull umlal umaal smull smlal ldrd ldrexd vmov") &&
               !starts_with_any(name, "smulb smult")) {
        count = 2;
    }
    bool starts_with_core = *text != 'd' && *text != 'q' && !(*text == 's' && isdigit(text[1]));
    if ((starts_with_any(name, "cmp cmn tst teq st push bx blx msr vmsr vst vld vpush vpop pld") &&
         !starts_with_any(name, "strex")) ||
        !starts_with_core)
        count = 0;
    unsigned results = 0;
    for (int i = first; i < first + count && i < sample->register_count; i++)
        results |= 1U << sample->registers[i];
    return results;
}

static void check_memory(const Sample *sample) {
    const ArmDecoded *ours = &sample->ours;
    const char *name = sample->name, *text = sample->theirs->op_str;
    REQUIRE((ours->operation == ARM_LOAD) == starts_with_any(name, "ld pop vld vpop"));
    REQUIRE((ours->operation == ARM_STORE) == starts_with_any(name, "st push vst vpush"));
    if (ours->operation != ARM_LOAD && ours->operation != ARM_STORE)
        return;
    REQUIRE(!strchr(text, '^') && !starts_with_any(name, "ldrt ldrbt ldrht ldrsbt ldrsht strt strbt strht"));
    if (starts_with_any(name, "push pop vpush vpop")) {
        REQUIRE(ours->base == ARM_STACK && ours->writes_back && !ours->adds_register);
        return;
    }
    bool has_list = starts_with_any(name, "ldm stm vldm vstm");
    const char *address = has_list ? text : strrchr(text, '[');
    REQUIRE(ours->writes_back == (strchr(address, '!') || strstr(address, "], ")));
    int base = has_list ? 0 : sample->register_count - 1 - ours->adds_register;
    REQUIRE(base >= 0 && sample->registers[base] == ours->base);
    const char *comma = has_list ? NULL : strchr(address, ',');
    REQUIRE(ours->adds_register == (comma && comma[2] != '#'));
}

static void check_control(const Sample *sample) {
    const ArmDecoded *ours = &sample->ours;
    const cs_arm *detail = &sample->theirs->detail->arm;
    unsigned id = sample->theirs->id;
    REQUIRE((ours->operation == ARM_DIRECT_JUMP) == (id == ARM_INS_B));
    REQUIRE((ours->operation == ARM_DIRECT_CALL) == (id == ARM_INS_BL));
    REQUIRE((ours->operation == ARM_INDIRECT_JUMP) == (id == ARM_INS_BX));
    REQUIRE((ours->operation == ARM_INDIRECT_CALL) == (id == ARM_INS_BLX));
    if (id == ARM_INS_B || id == ARM_INS_BL)
        REQUIRE((uint32_t)detail->operands[0].imm == ADDRESS + ours->immediate);
    if (id == ARM_INS_BX || id == ARM_INS_BLX)
        REQUIRE(sample->register_count == 1 && sample->registers[0] == ours->base);
    REQUIRE(ours->condition == (detail->cc == ARM_CC_INVALID ? ARM_CC_AL : detail->cc) - ARM_CC_EQ);
    REQUIRE(!starts_with_any(sample->name,
                             "svc smc hvc bxj cps setend swp mcr mrc mrrc cdp ldc stc rfe srs eret"));
}

static void check_results(const Sample *sample) {
    const ArmDecoded *ours = &sample->ours;
    const cs_arm *detail = &sample->theirs->detail->arm;
    // In these, pc stands for no register.
    unsigned absent = starts_with_any(sample->name, "bfc sxtb sxth uxtb uxth") ? 1 << ARM_COUNTER : 0;
    REQUIRE((sample->named | absent) == (ours->named | absent));
    REQUIRE(expected_results(sample) == ours->written);
    if (ours->operation == ARM_CLEAR_BITS) {
        REQUIRE(sample->theirs->id == ARM_INS_BIC && !detail->update_flags);
        // Capstone gives an unusual rotation as an operand of its own.
        uint32_t value = (uint32_t)detail->operands[2].imm;
        int rotation = detail->op_count == 4 ? detail->operands[3].imm : 0;
        REQUIRE(ours->immediate == (value >> rotation | value << (32 - rotation) % 32));
    }
    // It takes the instructions that read the carry for setting the flags.
    if (ours->written && !starts_with_any(sample->name, "adc sbc rsc"))
        REQUIRE(ours->result_sets_flags == detail->update_flags);
}

// Undefined encodings among these are allowed, since they can only trap.
static bool is_in_vector_class(uint32_t word) {
    return (word & 0xfe000000) == 0xf2000000 || (word & 0xff100000) == 0xf4000000 ||
           (word & 0x0f000e00) == 0x0e000a00;
}

// Many instructions have fields of all zeros or ones, which uniform bits would seldom hit.
static uint32_t pick_word(unsigned *seed) {
    uint32_t word = 0;
    for (int i = 0; i < 8; i++) {
        unsigned choice = (unsigned)rand_r(seed) % (i < 3 || i == 6 ? 18 : 32);
        word = word << 4 | (choice < 16 ? choice : choice % 2 * 15);
    }
    return word;
}

UNIT_TEST(agrees_with_capstone_on_random_words) {
    csh capstone;
    ck_assert_int_eq(cs_open(CS_ARCH_ARM, CS_MODE_ARM, &capstone), CS_ERR_OK);
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    const ArmDecoder *decoder = arm_decoder_new(unit_arena());
    Sample *sample = &(Sample){.theirs = cs_malloc(capstone)};
    const char *rounds = getenv("ROUNDS");
    long count = rounds ? strtol(rounds, NULL, 10) : 300000, compared = 0;
    unsigned seed = 1;
    for (long i = 0; i < count; i++) {
        sample->word = pick_word(&seed);
        if (!arm_decode(decoder, sample->word, &sample->ours))
            continue;
        const uint8_t *bytes = (const uint8_t *)&sample->word;
        if (!cs_disasm_iter(capstone, &bytes, &(size_t){sizeof sample->word}, &(uint64_t){ADDRESS},
                            sample->theirs)) {
            REQUIRE(is_in_vector_class(sample->word));
            continue;
        }
        sample->name = cs_insn_name(capstone, sample->theirs->id);
        read_registers(sample);
        check_results(sample);
        check_memory(sample);
        check_control(sample);
        compared++;
    }
    ck_assert_int_gt(compared, count / 4);
    cs_free(sample->theirs, 1);
    cs_close(&capstone);
}
