// All that the shared passes know of a target.
#ifndef TRANSLATOR_TARGET_H
#define TRANSLATOR_TARGET_H

#include "translator/bitcode/requests.h"
#include "translator/codegen/selector.h"
#include "translator/emit/object.h"
#include "translator/legalize/legalize.h"

typedef struct Target Target;

// A value of -mattr, and the bit that it sets in CodeOptions.features.
typedef struct TargetFeature {
    const char *name;
    unsigned bit;
} TargetFeature;

// Lists end with NULL.
struct Target {
    const char *const *names; // for -target; the first is the usual one
    const char *const *triple_prefixes;
    const char *triple_suffix;     // or NULL for any
    const TargetFeature *features; // beside "base"
    unsigned pointer_bits;
    const char *sandbox_triple; // that its sandboxed code is compiled for; NULL if it has no sandbox
    const RequestTarget *requests;
    LegalTarget legal;
    const SelectorHooks *selector;
    FunctionCode *(*emit)(MachineFunction *function);
    const char *const *form_names; // for dumps, by form; may be NULL
    ObjectTarget object;
    // Adapts a copy of the target to the options. May be NULL.
    void (*configure)(Target *target, const CodeOptions *options);
};

// targets.c has the table of targets. It ends with NULL.
extern const Target *const targets[];

#endif
