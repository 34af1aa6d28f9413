// ARM code. Whatever the validator accepts is run on what is known of each register, from every place where
// control can arrive, to see whether an access or a branch could leave the sandbox. The decoder is the
// validator's, which the unit tests compare with Capstone.
#include "runtime/sandbox/validator/arm.h"
#include "runtime/sandbox/abi.h"
#include "runtime/sandbox/validator/arm_decode.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

#define BREAKPOINT 0xe125be70
#define OUTSIDE_BITS 0xc0000000

enum { WORD = 4, CODE_LIMIT = 8 * ARM_BUNDLE_BYTES, ALWAYS = 0xffff };

// A set of the sixteen values of the flags.
typedef uint16_t FlagSet;

typedef struct Walk {
    Bytes code;
    const ArmDecoder *decoder;
    FlagSet inside[ARM_NONE], aligned[ARM_NONE]; // when each register is known to be so
    bool is_reached[CODE_LIMIT];
    VECTOR(uint32_t) arrivals;
    Arena *arena;
} Walk;

static FlagSet flags_that_meet(unsigned condition) {
    enum { N = 0xff00, Z = 0xf0f0, C = 0xcccc, V = 0xaaaa, SAME_SIGN = ALWAYS & ~(N ^ V) };
    static const FlagSet EVEN[] = {Z, C, N, V, C & ~Z, SAME_SIGN, SAME_SIGN & ~Z, ALWAYS};
    return condition % 2 ? (FlagSet)~EVEN[condition / 2] : EVEN[condition / 2];
}

static void arrive(Walk *walk, uint32_t offset) {
    if (!walk->is_reached[offset])
        VECTOR_PUSH(walk->arena, &walk->arrivals, offset);
    walk->is_reached[offset] = true;
}

static void check_branch(Walk *walk, const ArmDecoded *branch, uint32_t offset, FlagSet runs) {
    ArmOperation operation = branch->operation;
    fuzz_require(!(runs & ~walk->inside[ARM_STACK]), "sp is inside at a branch");
    fuzz_require(operation == ARM_DIRECT_JUMP || operation == ARM_INDIRECT_JUMP ||
                     (offset + WORD) % ARM_BUNDLE_BYTES == 0,
                 "a call ends its bundle");
    int64_t target = (int64_t)offset + (int32_t)branch->immediate;
    if (operation == ARM_INDIRECT_JUMP || operation == ARM_INDIRECT_CALL)
        fuzz_require(!(runs & ~(walk->inside[branch->base] & walk->aligned[branch->base])),
                     "an indirect branch reaches a bundle");
    else if (target >= 0 && target < (int64_t)walk->code.size)
        arrive(walk, (uint32_t)target);
    else
        fuzz_require(target < 0 && target >= SANDBOX_TRAMPOLINES - SANDBOX_TEXT &&
                         target % SANDBOX_TRAMPOLINE_BYTES == 0,
                     "a direct branch reaches the code or a trampoline");
}

static void learn(FlagSet *known, FlagSet runs, bool holds, bool may_set_flags) {
    *known = holds ? *known | runs : *known & ~runs;
    if (may_set_flags && *known != ALWAYS)
        *known = 0;
}

static void step(Walk *walk, const ArmDecoded *instruction, uint32_t offset) {
    ArmOperation operation = instruction->operation;
    FlagSet runs = flags_that_meet(instruction->condition);
    fuzz_require(!(instruction->named & 1 << ARM_R9) && !(instruction->written & 1 << ARM_COUNTER),
                 "r9 is not named, nor pc written");
    if (operation == ARM_LOAD || operation == ARM_STORE)
        fuzz_require(!instruction->adds_register && !(runs & ~walk->inside[instruction->base]),
                     "an address is inside");
    if (operation >= ARM_DIRECT_JUMP)
        check_branch(walk, instruction, offset, runs);
    uint32_t cleared = operation == ARM_CLEAR_BITS ? instruction->immediate : 0;
    bool may_set_flags = operation == ARM_OTHER && (instruction->result_sets_flags || !instruction->written);
    unsigned changed = instruction->written;
    // Write-back leaves sp near a place that was accessible, which the guards allow for.
    if (instruction->writes_back && instruction->base != ARM_STACK)
        changed |= 1U << instruction->base;
    for (unsigned i = 0; i < ARM_NONE; i++) {
        FlagSet when = changed >> i & 1 ? runs : 0;
        learn(&walk->inside[i], when, !(OUTSIDE_BITS & ~cleared), may_set_flags);
        learn(&walk->aligned[i], when, !((ARM_BUNDLE_BYTES - 1) & ~cleared), may_set_flags);
    }
}

static void walk_from(Walk *walk, uint32_t offset) {
    uint32_t end = MINIMUM((offset | (ARM_BUNDLE_BYTES - 1)) + 1, (uint32_t)walk->code.size), word;
    for (unsigned i = 0; i < ARM_NONE; i++) {
        walk->inside[i] = i == ARM_STACK || i == ARM_COUNTER ? ALWAYS : 0;
        walk->aligned[i] = 0;
    }
    for (; offset < end; offset += WORD) {
        ArmDecoded instruction;
        memcpy(&word, walk->code.data + offset, sizeof word);
        if (word == BREAKPOINT)
            return;
        fuzz_require(arm_decode(walk->decoder, word, &instruction), "only listed instructions are reached");
        step(walk, &instruction, offset);
    }
    fuzz_require(walk->inside[ARM_STACK] == ALWAYS, "sp is inside at the end of a bundle");
}

void fuzz_one(Arena *arena, Bytes input) {
    Refusal refusal;
    input.size = MINIMUM(input.size, (size_t)CODE_LIMIT);
    Code code = code_start(arena, (const uint8_t *)input.data, (uint32_t)input.size, &refusal);
    if (!arm_check(&code) || !code_check_branches(&code))
        return;
    fuzz_require(input.size % WORD == 0, "the halts after the code are aligned");
    Walk walk = {input, arm_decoder_new(arena), .arena = arena};
    for (uint32_t start = 0; start < input.size; start += ARM_BUNDLE_BYTES)
        arrive(&walk, start);
    for (size_t i = 0; i < walk.arrivals.count; i++)
        walk_from(&walk, walk.arrivals.items[i]);
}
