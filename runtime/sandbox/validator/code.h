// What the instruction sets' validators share: the places that a direct branch may reach.
#ifndef RUNTIME_SANDBOX_VALIDATOR_CODE_H
#define RUNTIME_SANDBOX_VALIDATOR_CODE_H

#include "runtime/sandbox/validator/refusal.h"

typedef struct CodeBranch {
    uint32_t offset;
    int64_t target; // also an offset from the start of the code
} CodeBranch;

// The code at SANDBOX_TEXT, while it is checked. The arena owns the tables.
typedef struct Code {
    Arena *arena;
    const uint8_t *bytes;
    uint32_t size;
    Refusal *refusal;
    uint8_t *targets; // a bit for each byte
    VECTOR(CodeBranch) branches;
} Code;

Code code_start(Arena *arena, const uint8_t *bytes, uint32_t size, Refusal *refusal);

static inline void code_allow_target(Code *code, uint32_t offset) {
    code->targets[offset / 8] |= 1U << offset % 8;
}

static inline void code_forbid_target(Code *code, uint32_t offset) {
    code->targets[offset / 8] &= ~(1U << offset % 8);
}

bool code_is_target(const Code *code, int64_t offset);
void code_note_branch(Code *code, uint32_t offset, int64_t target);
// Once all targets are known.
bool code_check_branches(const Code *code);
// Returns false.
bool code_refuse(const Code *code, Rule rule, uint32_t offset, const char *reason);

#endif
