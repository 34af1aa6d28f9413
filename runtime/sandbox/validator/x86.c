// A guarded sequence is recognised at its last instruction, by looking back within the bundle. Its later
// instructions are then no targets, so that it can only run whole.
//
// On x86-32 the segment limits confine memory, and only branches need rules. On x86-64, between sequences,
// r15 is the sandbox's base and rsp and rbp point inside; the guards around it absorb any displacement, and
// any scaled index of 32 bits.
#include "runtime/sandbox/validator/x86.h"

#include "runtime/sandbox/abi.h"
#include "runtime/sandbox/validator/x86_decode.h"

#include <string.h>

enum { X86_STACK_REGISTERS = 1 << X86_RSP | 1 << X86_RBP, X86_WIDEST_STACK_MASK = -128 };

typedef struct X86Bundle {
    Code *code;
    bool is_64_bit;
    X86Decoded instructions[X86_BUNDLE_BYTES];
    uint32_t offsets[X86_BUNDLE_BYTES];
    int last;            // the instruction that is being checked
    unsigned unfinished; // rsp or rbp while it lacks the base; else X86_NONE
} X86Bundle;

// The instruction `distance` before the last. Before the bundle's start, one that guards nothing.
static const X86Decoded *x86_before(const X86Bundle *bundle, int distance) {
    static const X86Decoded NOTHING = {.destination = X86_NONE};
    return distance <= bundle->last ? &bundle->instructions[bundle->last - distance] : &NOTHING;
}

static bool x86_refuse(const X86Bundle *bundle, Rule rule, const char *reason) {
    return code_refuse(bundle->code, rule, bundle->offsets[bundle->last], reason);
}

// Makes one sequence of the last `length` instructions. Returns true.
static bool x86_join(X86Bundle *bundle, int length) {
    for (int i = 0; i < length - 1; i++)
        code_forbid_target(bundle->code, bundle->offsets[bundle->last - i]);
    return true;
}

static bool x86_truncates(const X86Decoded *instruction, unsigned target) {
    return instruction->clears_top_half && instruction->destination == target;
}

static bool x86_aligns(const X86Decoded *instruction, unsigned target) {
    return x86_truncates(instruction, target) && instruction->operation == X86_AND &&
           instruction->has_immediate && instruction->immediate == -X86_BUNDLE_BYTES;
}

static bool x86_adds_base(const X86Decoded *instruction, unsigned target) {
    if (instruction->destination != target || instruction->operand_bytes != 8)
        return false;
    if (instruction->operation == X86_ADD)
        return instruction->source == X86_BASE;
    return instruction->operation == X86_LOAD_ADDRESS && instruction->scale == 1 &&
           instruction->displacement == 0 &&
           ((instruction->base == X86_BASE && instruction->index == target) ||
            (instruction->base == target && instruction->index == X86_BASE));
}

// Whether the two instructions that end `distance` before the last leave `target` inside the sandbox.
static bool x86_confines(const X86Bundle *bundle, int distance, unsigned target) {
    return x86_truncates(x86_before(bundle, distance + 1), target) &&
           x86_adds_base(x86_before(bundle, distance), target);
}

static bool x86_check_indirect_branch(X86Bundle *bundle, const X86Decoded *branch) {
    if (branch->accesses_memory)
        return x86_refuse(bundle, RULE_INDIRECT_BRANCH, "a branch may not take its target from memory");
    if (!bundle->is_64_bit)
        return x86_aligns(x86_before(bundle, 1), branch->source)
                   ? x86_join(bundle, 2)
                   : x86_refuse(bundle, RULE_INDIRECT_BRANCH,
                                "'and $-32' must come just before, in its bundle");
    return x86_aligns(x86_before(bundle, 2), branch->source) && x86_confines(bundle, 1, branch->source)
               ? x86_join(bundle, 3)
               : x86_refuse(bundle, RULE_INDIRECT_BRANCH,
                            "'and $-32' on 32 bits and 'add %r15' must come just before, in its bundle");
}

static bool x86_check_control(X86Bundle *bundle, const X86Decoded *instruction) {
    X86Operation operation = instruction->operation;
    uint32_t offset = bundle->offsets[bundle->last], end = offset + instruction->length;
    if (operation == X86_DIRECT_JUMP || operation == X86_DIRECT_CALL)
        code_note_branch(bundle->code, offset, (int64_t)end + instruction->immediate);
    if ((operation == X86_INDIRECT_JUMP || operation == X86_INDIRECT_CALL) &&
        !x86_check_indirect_branch(bundle, instruction))
        return false;
    if ((operation == X86_DIRECT_CALL || operation == X86_INDIRECT_CALL) && end % X86_BUNDLE_BYTES)
        return x86_refuse(bundle, RULE_CALL_POSITION, "a call must end its bundle");
    return true;
}

static bool x86_check_memory(X86Bundle *bundle, const X86Decoded *instruction) {
    if (instruction->operation == X86_FILL_STRING || instruction->operation == X86_COPY_STRING) {
        bool copies = instruction->operation == X86_COPY_STRING;
        return x86_confines(bundle, 1, X86_RDI) && (!copies || x86_confines(bundle, 3, X86_RSI))
                   ? x86_join(bundle, copies ? 5 : 3)
                   : x86_refuse(
                         bundle, RULE_MEMORY,
                         "a string instruction's rsi and rdi must be truncated and have r15 added, just "
                         "before it and in its bundle");
    }
    if (!instruction->accesses_memory)
        return true;
    unsigned base = instruction->base;
    if (base != X86_BASE && base != X86_RSP && base != X86_RBP && base != X86_RIP)
        return x86_refuse(bundle, RULE_MEMORY, "the base of an address must be r15, rsp, rbp or rip");
    if (instruction->index == X86_NONE)
        return true;
    return x86_truncates(x86_before(bundle, 1), instruction->index)
               ? x86_join(bundle, 2)
               : x86_refuse(bundle, RULE_MEMORY,
                            "an index must be written as 32 bits by the previous instruction of its bundle");
}

static bool x86_keeps_stack_inside(const X86Decoded *instruction) {
    if (instruction->operand_bytes != 8)
        return false;
    if (instruction->operation == X86_MOVE)
        return instruction->source == X86_RSP || instruction->source == X86_RBP;
    return instruction->operation == X86_AND && instruction->destination == X86_RSP &&
           instruction->has_immediate && instruction->immediate < 0 &&
           instruction->immediate >= X86_WIDEST_STACK_MASK;
}

static bool x86_refuse_unfinished(const X86Bundle *bundle, int index) {
    return code_refuse(bundle->code, RULE_STACK, bundle->offsets[index],
                       "after a write to esp or ebp, the next instruction of the bundle must add r15");
}

static bool x86_check_results(X86Bundle *bundle, const X86Decoded *instruction) {
    unsigned unfinished = bundle->unfinished;
    bundle->unfinished = X86_NONE;
    if (unfinished != X86_NONE)
        return x86_adds_base(instruction, unfinished) ? x86_join(bundle, 2)
                                                      : x86_refuse_unfinished(bundle, bundle->last - 1);
    if (instruction->written & 1 << X86_BASE)
        return x86_refuse(bundle, RULE_RESERVED_REGISTER, "r15 may not be written");
    if (!(instruction->written & X86_STACK_REGISTERS) || x86_keeps_stack_inside(instruction))
        return true;
    bundle->unfinished = instruction->destination;
    return instruction->clears_top_half ||
           x86_refuse(bundle, RULE_STACK, "rsp and rbp must be written as 32 bits, and then have r15 added");
}

static bool x86_check_bundle(X86Bundle *bundle, uint32_t start) {
    Code *code = bundle->code;
    uint8_t window[X86_BUNDLE_BYTES + X86_DECODE_WINDOW] = {0};
    memcpy(window, code->bytes + start, MINIMUM(sizeof window, code->size - start));
    uint32_t end = MINIMUM(start + X86_BUNDLE_BYTES, code->size);
    bundle->last = -1;
    for (uint32_t offset = start; offset < end;) {
        X86Decoded *instruction = &bundle->instructions[++bundle->last];
        const uint8_t *bytes = window + (offset - start);
        bundle->offsets[bundle->last] = offset;
        if (!x86_decode(bytes, bundle->is_64_bit, instruction))
            return refusal_set(code->refusal, RULE_INSTRUCTION, SANDBOX_TEXT + offset,
                               "the instruction that starts %02x %02x %02x %02x is not on the allow-list",
                               bytes[0], bytes[1], bytes[2], bytes[3]);
        code_allow_target(code, offset);
        offset += instruction->length;
        if (offset > end)
            return x86_refuse(bundle, RULE_BUNDLE, "the instruction runs past the end of its bundle");
        if (!x86_check_control(bundle, instruction) ||
            (bundle->is_64_bit &&
             !(x86_check_results(bundle, instruction) && x86_check_memory(bundle, instruction))))
            return false;
    }
    return bundle->unfinished == X86_NONE || x86_refuse_unfinished(bundle, bundle->last);
}

bool x86_check(Code *code, bool is_64_bit) {
    X86Bundle bundle = {code, is_64_bit, .unfinished = X86_NONE};
    for (uint32_t start = 0; start < code->size; start += X86_BUNDLE_BYTES)
        if (!x86_check_bundle(&bundle, start))
            return false;
    return true;
}
