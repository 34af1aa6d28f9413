// When a kept pass expires, and the instructions that make a program nondeterministic.
#include "runner/cache/expiry.h"
#include "runner/cache/trace/instruction.h"
#include "tests/unit/unit.h"

#include <Zydis/Zydis.h>
#include <elf.h>
#include <stdlib.h>

enum { SUITE_SIZE = 1600 };

static Fingerprint key_of(size_t number) {
    Fingerprint key = {0};
    fingerprint_number(&key, number);
    return key;
}

// One run of `count` tests from `first` on. Gives how many programs ran; `ages` are in runs of theirs.
static size_t run_suite(Storage *storage, size_t first, size_t count, uint64_t *turns, unsigned *ages) {
    Expiry expiry = {.storage = storage};
    size_t ran = 0;
    for (size_t i = first; i < first + count; i++) {
        Fingerprint key = key_of(i);
        if (++ages[i] > EXPIRY_PERIOD)
            ck_abort_msg("test %zu has waited for more than a period", i);
        if (expiry_is_due(&expiry, &key, turns[i])) {
            turns[i] = expiry_turn(&expiry, &key);
            ages[i] = 0;
            ran++;
        }
    }
    expiry_save(&expiry);
    return ran;
}

// In the second row, another suite runs in between.
UNIT_TEST_ROWS(each_run_takes_a_small_share_and_every_test_comes_round, 2) {
    static uint64_t turns[2 * SUITE_SIZE];
    static unsigned ages[2 * SUITE_SIZE];
    Storage storage;
    Error error;
    ASSERT_SUCCEEDS(storage_open(&storage, unit_path("jobs"), 1 << 20, &error), error);
    for (int run = 0; run < 3 * EXPIRY_PERIOD; run++) {
        size_t ran = run_suite(&storage, 0, SUITE_SIZE, turns, ages);
        ck_assert_uint_gt(ran, 0);
        if (row)
            run_suite(&storage, SUITE_SIZE, SUITE_SIZE, turns, ages);
        else
            ck_assert_uint_lt(ran, 2 * SUITE_SIZE / EXPIRY_PERIOD);
    }
    storage_close(&storage);
}

UNIT_TEST_ROWS(x86_lengths_are_those_of_zydis, 2) {
    static const uint8_t STARTS[] = {0x0f, 0x66, 0x67, 0x48, 0xf3, 0xc4, 0xc5, 0x62, 0x8f, 0x38, 0x3a};
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, row ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
                     row ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    unsigned short seed[3] = {1};
    size_t compared = 0, opcode;
    for (int sample = 0; sample < 400000; sample++) {
        uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
        for (int i = 0; i < (int)sizeof bytes; i++)
            bytes[i] = i < sample % 4 ? STARTS[nrand48(seed) % sizeof STARTS] : (uint8_t)nrand48(seed);
        ZydisDecodedInstruction theirs;
        if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, bytes, sizeof bytes, &theirs)) ||
            text_starts_with(ZydisISAExtGetString(theirs.meta.isa_ext), "KNC")) // only the Xeon Phi has these
            continue;
        size_t length = instruction_x86_length((Bytes){(char *)bytes, sizeof bytes}, row, &opcode);
        if (length != theirs.length)
            ck_abort_msg("%s, from %02x %02x %02x %02x: %zu bytes, not %u",
                         ZydisMnemonicGetString(theirs.mnemonic), bytes[0], bytes[1], bytes[2], bytes[3],
                         length, theirs.length);
        compared++;
    }
    ck_assert_uint_gt(compared, 100000);
}

static const struct {
    unsigned machine;
    const char *code; // four bytes
    unsigned kinds;
} SURVEYS[] = {
    {EM_X86_64, "\x90\x0f\x01\xf9", INSTRUCTION_READS_CLOCK},  // nop; rdtscp
    {EM_X86_64, "\x48\x0f\xc7\xf8", INSTRUCTION_READS_RANDOM}, // rdseed rax
    {EM_X86_64, "\x48\x0f\xc7\x0f", 0},                        // cmpxchg16b [rdi]
    {EM_386, "\x75\x0f\x31\xc0", 0},                           // jne; xor eax, eax
    {EM_386, "\x89\xeb\x0f\x31", INSTRUCTION_READS_CLOCK},     // mov ebx, ebp; rdtsc
    {EM_386, "\x31\xc0\xcd\x80", INSTRUCTION_CALLS_KERNEL},    // xor eax, eax; int 0x80
    {EM_ARM, "\x1e\x0f\x51\xec", INSTRUCTION_READS_CLOCK},     // mrrc p15, 1, r0, r1, c14
    {EM_ARM, "\x51\xec\x1e\x0f", INSTRUCTION_READS_CLOCK},     // the same in Thumb
    {EM_ARM, "\x1d\x0f\x19\xee", INSTRUCTION_READS_CLOCK},     // mrc p15, 0, r0, c9, c13, 0
    {EM_ARM, "\x70\x0f\x1d\xee", 0},                        // mrc p15, 0, r0, c13, c0, 3: the thread pointer
    {EM_ARM, "\x00\x00\x00\xef", INSTRUCTION_CALLS_KERNEL}, // svc 0
    {EM_AARCH64, "\x40\xe0\x3b\xd5", INSTRUCTION_READS_CLOCK},  // mrs x0, cntvct_el0
    {EM_AARCH64, "\x00\x24\x3b\xd5", INSTRUCTION_READS_RANDOM}, // mrs x0, rndr
    {EM_AARCH64, "\x40\xd0\x3b\xd5", 0},                        // mrs x0, tpidr_el0
    {EM_RISCV, "\x73\x25\x10\xc0", INSTRUCTION_READS_CLOCK},    // rdtime a0
    {EM_RISCV, "\x73\x25\x10\x00", 0},                          // frflags a0
    {EM_ARM, "\x56\x34\x12\xef", INSTRUCTION_CALLS_HOST},       // svc 0x123456
    {EM_ARM, "\x00\xbf\xab\xbe", INSTRUCTION_CALLS_HOST},       // nop; bkpt 0xab
    {EM_RISCV, "\x13\x10\xf0\x01", INSTRUCTION_CALLS_HOST},     // slli zero, zero, 31
    {EM_PPC64, "\x00\x00\x00\x60", INSTRUCTION_UNKNOWN_MACHINE},
};

UNIT_TEST_ROWS(instructions_are_known_by_their_kind, COUNT_OF(SURVEYS)) {
    ck_assert_uint_eq(instruction_survey(SURVEYS[row].machine, (Bytes){SURVEYS[row].code, 4}),
                      SURVEYS[row].kinds);
}
