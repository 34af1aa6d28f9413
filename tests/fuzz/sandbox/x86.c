// x86 code. Whatever the validator accepts is decoded again by Zydis, and run on what is known of each
// register, from every place where control can arrive. This shares neither tables nor patterns with the
// validator: it asks only whether an access or a branch could leave the sandbox.
#include "runtime/sandbox/validator/x86.h"
#include "runtime/sandbox/abi.h"
#include "tests/fuzz/fuzz.h"

#include <Zydis/Zydis.h>

// What is known of a register.
enum { NARROW = 1, INSIDE = 2, ALIGNED = 4, IS_BASE = 8 };
enum { RSP = 4, RBP = 5, R15 = 15, NO_REGISTER, CODE_LIMIT = 4 * X86_BUNDLE_BYTES };

typedef struct Walk {
    Bytes code;
    bool is_64_bit;
    ZydisDecoder decoder;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    unsigned known[NO_REGISTER + 1];
    bool is_reached[CODE_LIMIT];
    VECTOR(uint32_t) arrivals;
    Arena *arena;
} Walk;

static unsigned number_of(ZydisRegister name) {
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64 ? (unsigned)ZydisRegisterGetId(whole)
                                                                : NO_REGISTER;
}

static unsigned known_of(const Walk *walk, const ZydisDecodedOperand *operand) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? walk->known[number_of(operand->reg.value)] : 0;
}

static void arrive(Walk *walk, uint32_t offset) {
    if (!walk->is_reached[offset])
        VECTOR_PUSH(walk->arena, &walk->arrivals, offset);
    walk->is_reached[offset] = true;
}

static void check_leaving(const Walk *walk) {
    fuzz_require(!walk->is_64_bit ||
                     (walk->known[RSP] & walk->known[RBP] & INSIDE && walk->known[R15] & IS_BASE),
                 "rsp, rbp and r15 are sound wherever control leaves a bundle");
}

static void check_operand(const Walk *walk, const ZydisDecodedOperand *operand) {
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        fuzz_require(ZydisRegisterGetClass(operand->reg.value) != ZYDIS_REGCLASS_SEGMENT,
                     "no segment register is named");
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN ||
        walk->instruction.mnemonic == ZYDIS_MNEMONIC_NOP)
        return;
    ZydisRegister segment = operand->mem.segment, base = operand->mem.base, index = operand->mem.index;
    fuzz_require(segment == ZYDIS_REGISTER_DS || segment == ZYDIS_REGISTER_ES || segment == ZYDIS_REGISTER_SS,
                 "an access is in the sandbox's segment");
    if (!walk->is_64_bit)
        return;
    fuzz_require(walk->instruction.address_width == 64, "an address is not truncated");
    fuzz_require(base == ZYDIS_REGISTER_RIP || walk->known[number_of(base)] & INSIDE, "a base is inside");
    fuzz_require(index == ZYDIS_REGISTER_NONE || walk->known[number_of(index)] & NARROW,
                 "an index is narrow");
}

static void check_branch(Walk *walk, uint32_t end) {
    const ZydisDecodedOperand *target = &walk->operands[0];
    ZydisInstructionCategory kind = walk->instruction.meta.category;
    fuzz_require(kind == ZYDIS_CATEGORY_CALL || kind == ZYDIS_CATEGORY_COND_BR ||
                     kind == ZYDIS_CATEGORY_UNCOND_BR,
                 "only jumps and calls transfer control");
    fuzz_require(kind != ZYDIS_CATEGORY_CALL || end % X86_BUNDLE_BYTES == 0, "a call ends its bundle");
    check_leaving(walk);
    if (target->type != ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        unsigned needed = ALIGNED | (walk->is_64_bit ? INSIDE : 0);
        fuzz_require((known_of(walk, target) & needed) == needed, "an indirect branch reaches a bundle");
        return;
    }
    int64_t offset = end + target->imm.value.s;
    if (offset >= 0 && offset < (int64_t)walk->code.size)
        arrive(walk, (uint32_t)offset);
    else
        fuzz_require(offset < 0 && offset >= SANDBOX_TRAMPOLINES - SANDBOX_TEXT &&
                         offset % SANDBOX_TRAMPOLINE_BYTES == 0,
                     "a direct branch reaches the code or a trampoline");
}

static unsigned known_of_sum(unsigned first, unsigned second) {
    unsigned offset = first & IS_BASE ? second : second & IS_BASE ? first : 0;
    return offset & NARROW ? INSIDE | (offset & ALIGNED) : 0;
}

// Of the first operand, after an instruction that always writes it.
static unsigned known_of_result(const Walk *walk) {
    const ZydisDecodedOperand *result = &walk->operands[0], *source = &walk->operands[1];
    ZydisMnemonic name = walk->instruction.mnemonic;
    bool is_mask = name == ZYDIS_MNEMONIC_AND && source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    if (result->size == 32) // bsf and bsr write nothing if they find no bit
        return name == ZYDIS_MNEMONIC_BSF || name == ZYDIS_MNEMONIC_BSR
                   ? 0
                   : NARROW | (is_mask && source->imm.value.u % X86_BUNDLE_BYTES == 0 ? ALIGNED : 0);
    if (result->size != 64)
        return 0;
    if (is_mask) // the base's low half is 0
        return source->imm.value.s < 0 ? known_of(walk, result) & INSIDE : 0;
    if (name == ZYDIS_MNEMONIC_MOV)
        return known_of(walk, source);
    if (name == ZYDIS_MNEMONIC_ADD)
        return known_of_sum(known_of(walk, result), known_of(walk, source));
    if (name == ZYDIS_MNEMONIC_LEA && source->mem.scale == 1 && !source->mem.disp.value)
        return known_of_sum(walk->known[number_of(source->mem.base)],
                            walk->known[number_of(source->mem.index)]);
    return 0;
}

// A push, a pop or a call faults before it moves rsp far from the inside.
static bool steps_stack(const Walk *walk, const ZydisDecodedOperand *operand) {
    ZydisMnemonic name = walk->instruction.mnemonic;
    return operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN && number_of(operand->reg.value) == RSP &&
           (name == ZYDIS_MNEMONIC_PUSH || name == ZYDIS_MNEMONIC_POP || name == ZYDIS_MNEMONIC_CALL);
}

static void step(Walk *walk, uint32_t end) {
    const ZydisDecodedOperand *first = walk->operands, *last = first + walk->instruction.operand_count;
    for (const ZydisDecodedOperand *operand = first; operand < last; operand++)
        check_operand(walk, operand);
    unsigned result = first < last && first->actions & ZYDIS_OPERAND_ACTION_WRITE ? known_of_result(walk) : 0;
    for (const ZydisDecodedOperand *operand = first; operand < last; operand++) {
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
            !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        if (ZydisRegisterGetClass(operand->reg.value) == ZYDIS_REGCLASS_IP)
            check_branch(walk, end);
        else if (number_of(operand->reg.value) != NO_REGISTER && !steps_stack(walk, operand))
            walk->known[number_of(operand->reg.value)] = operand == first ? result : 0;
    }
}

static void walk_from(Walk *walk, uint32_t offset) {
    uint32_t end = MINIMUM((offset | (X86_BUNDLE_BYTES - 1)) + 1, (uint32_t)walk->code.size);
    for (unsigned i = 0; i < COUNT_OF(walk->known); i++)
        walk->known[i] = i == R15 ? IS_BASE | INSIDE : i == RSP || i == RBP ? INSIDE : 0;
    while (offset < end) {
        fuzz_require(ZYAN_SUCCESS(ZydisDecoderDecodeFull(&walk->decoder, walk->code.data + offset,
                                                         end - offset, &walk->instruction, walk->operands)),
                     "an instruction is defined, and within its bundle");
        offset += walk->instruction.length;
        step(walk, offset);
    }
    check_leaving(walk);
}

static void try_mode(Arena *arena, Bytes input, bool is_64_bit) {
    Refusal refusal;
    Code code = code_start(arena, (const uint8_t *)input.data, (uint32_t)input.size, &refusal);
    if (!x86_check(&code, is_64_bit) || !code_check_branches(&code))
        return;
    Walk walk = {input, is_64_bit, .arena = arena};
    ZydisDecoderInit(&walk.decoder,
                     is_64_bit ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LONG_COMPAT_32,
                     is_64_bit ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
    for (uint32_t start = 0; start < input.size; start += X86_BUNDLE_BYTES)
        arrive(&walk, start);
    for (size_t i = 0; i < walk.arrivals.count; i++)
        walk_from(&walk, walk.arrivals.items[i]);
}

void fuzz_one(Arena *arena, Bytes input) {
    input.size = MINIMUM(input.size, (size_t)CODE_LIMIT);
    try_mode(arena, input, false);
    try_mode(arena, input, true);
}
