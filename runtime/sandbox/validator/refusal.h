// The validator's rules, and which of them a program breaks.
#ifndef RUNTIME_SANDBOX_VALIDATOR_REFUSAL_H
#define RUNTIME_SANDBOX_VALIDATOR_REFUSAL_H

#include "support/text.h"

#include <stdint.h>

#define RULES(X) \
    X(FORMAT, "format") \
    X(WRITABLE_CODE, "writable-code") \
    X(SEGMENT_PLACE, "segment-place") \
    X(SEGMENT_OVERLAP, "segment-overlap") \
    X(ENTRY, "entry") \
    X(INSTRUCTION, "instruction") \
    X(BUNDLE, "bundle") \
    X(BRANCH_TARGET, "branch-target") \
    X(INDIRECT_BRANCH, "indirect-branch") \
    X(CALL_POSITION, "call-position") \
    X(MEMORY, "memory") \
    X(RESERVED_REGISTER, "reserved-register") \
    X(STACK, "stack")

#define RULE_CONSTANT(name, text) RULE_##name,
typedef enum Rule { RULES(RULE_CONSTANT) RULE_COUNT } Rule;

typedef struct Refusal {
    Rule rule;
    uint64_t address; // in the sandbox; for RULE_FORMAT, in the file
    char reason[160];
} Refusal;

// Returns false, so that a check can end with `return refusal_set(...)`.
bool refusal_set(Refusal *refusal, Rule rule, uint64_t address, const char *format, ...) PRINTF_LIKE(4);

// "0x20040: rule NAME: REASON"
char *refusal_describe(Arena *arena, const Refusal *refusal);

#endif
