// Turns source IR into legal IR, the same way for every target. Wide integers, aggregates, odd vectors,
// intrinsics, constant expressions, undef and poison all end here, so no back end ever sees them.
#ifndef TRANSLATOR_LEGALIZE_LEGALIZE_H
#define TRANSLATOR_LEGALIZE_LEGALIZE_H

#include "translator/ir/module.h"

// What the legaliser must know of a target.
typedef struct LegalTarget {
    Type word;
    uint32_t stack_alignment, va_list_size;
    // For operations that not every vector unit has, on a 128-bit type. Without, it is done lane by lane.
    bool (*has_vector_operation)(IrOpcode opcode, Type type);
    // If not, the results go through memory at a hidden first parameter.
    bool (*returns_in_registers)(const IrSignature *signature);
} LegalTarget;

typedef struct Intrinsic Intrinsic;

// Shared by all functions of a module, and constant.
typedef struct LegalModule {
    const Module *module;
    const LegalTarget *target;
    const Intrinsic **intrinsics; // for each global, or NULL
} LegalModule;

LegalModule legalize_module(Arena *arena, const Module *module, const LegalTarget *target);

// The result lives in `arena`. Branches of `source` that can go only one way become jumps.
IrFunction *legalize_function(const LegalModule *shared, Arena *arena, Failure *failure, IrFunction *source);

#endif
