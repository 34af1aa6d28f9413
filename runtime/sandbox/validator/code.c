#include "runtime/sandbox/validator/code.h"

#include "runtime/sandbox/abi.h"

#include <inttypes.h>

Code code_start(Arena *arena, const uint8_t *bytes, uint32_t size, Refusal *refusal) {
    return (Code){arena, bytes, size, refusal, .targets = arena_allocate(arena, size / 8 + 1)};
}

bool code_is_target(const Code *code, int64_t offset) {
    return offset >= 0 && offset < code->size && code->targets[offset / 8] >> offset % 8 & 1;
}

static bool code_is_trampoline(int64_t address) {
    return address >= SANDBOX_TRAMPOLINES && address < SANDBOX_TEXT &&
           address % SANDBOX_TRAMPOLINE_BYTES == 0;
}

void code_note_branch(Code *code, uint32_t offset, int64_t target) {
    VECTOR_PUSH(code->arena, &code->branches, (CodeBranch){offset, target});
}

bool code_check_branches(const Code *code) {
    VECTOR_EACH (branch, &code->branches) {
        int64_t address = SANDBOX_TEXT + branch->target;
        if (code_is_target(code, branch->target) || code_is_trampoline(address))
            continue;
        bool is_inside = branch->target >= 0 && branch->target < code->size;
        return refusal_set(code->refusal, RULE_BRANCH_TARGET, SANDBOX_TEXT + branch->offset,
                           "the target, 0x%" PRIx32 ", is %s", (uint32_t)address,
                           is_inside ? "inside an instruction, a guarded sequence or literals"
                                     : "neither in the code nor a trampoline");
    }
    return true;
}

bool code_refuse(const Code *code, Rule rule, uint32_t offset, const char *reason) {
    return refusal_set(code->refusal, rule, SANDBOX_TEXT + offset, "%s", reason);
}
