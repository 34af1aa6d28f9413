#include "runtime/sandbox/validator/refusal.h"

#include <inttypes.h>
#include <stdio.h>

#define RULE_NAME(name, text) text,
static const char *const RULE_NAMES[RULE_COUNT] = {RULES(RULE_NAME)};

bool refusal_set(Refusal *refusal, Rule rule, uint64_t address, const char *format, ...) {
    refusal->rule = rule;
    refusal->address = address;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->reason, sizeof refusal->reason, format, arguments);
    va_end(arguments);
    return false;
}

char *refusal_describe(Arena *arena, const Refusal *refusal) {
    return text_format(arena, "%s0x%" PRIx64 ": rule %s: %s", refusal->rule == RULE_FORMAT ? "offset " : "",
                       refusal->address, RULE_NAMES[refusal->rule], refusal->reason);
}
