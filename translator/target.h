// All that the shared passes know of a target.
#ifndef TRANSLATOR_TARGET_H
#define TRANSLATOR_TARGET_H

#include "translator/codegen/selector.h"
#include "translator/emit/object.h"
#include "translator/legalize/legalize.h"

typedef struct Target Target;

// Lists end with NULL.
struct Target {
    const char *const *names; // for -target; the first is the usual one
    const char *const *triple_prefixes;
    const char *triple_suffix;     // or NULL for any
    const char *const *attributes; // for -mattr
    unsigned pointer_bits;
    bool has_sandbox;
    LegalTarget legal;
    const SelectorHooks *selector;
    FunctionCode *(*emit)(MachineFunction *function);
    const char *const *form_names; // for dumps, by form; may be NULL
    ObjectTarget object;
    // Adapts a copy of the target to the options. May be NULL.
    void (*configure)(Target *target, const CodeOptions *options);
};

extern const Target target_x86_32, target_x86_64, target_arm32;

#endif
