// All that the shared passes know of a target.
#ifndef TRANSLATOR_TARGET_H
#define TRANSLATOR_TARGET_H

#include "translator/codegen/selector.h"
#include "translator/emit/object.h"
#include "translator/legalize/legalize.h"

// Lists end with NULL.
typedef struct Target {
    const char *const *names; // for -target; the first is the usual one
    const char *const *triple_prefixes;
    const char *const *attributes; // for -mattr
    unsigned pointer_bits;
    LegalTarget legal;
    const SelectorHooks *selector;
    FunctionCode *(*emit)(MachineFunction *function);
    ObjectTarget object;
} Target;

extern const Target target_x86_32;

#endif
