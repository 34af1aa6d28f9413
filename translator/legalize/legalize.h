// Turns source IR into legal IR, the same way for every target. Wide integers, aggregates, odd vectors,
// intrinsics, constant expressions, undef and poison all end here, so no back end ever sees them.
#ifndef TRANSLATOR_LEGALIZE_LEGALIZE_H
#define TRANSLATOR_LEGALIZE_LEGALIZE_H

#include "translator/ir/module.h"

typedef struct Intrinsic Intrinsic;
typedef struct AssemblyTarget AssemblyTarget;

// Library functions that convert halves, and take and give all floats in integer registers.
typedef struct HalfHelpers {
    const char *to_float, *from_float, *from_double;
} HalfHelpers;

// What the legaliser must know of a target.
typedef struct LegalTarget {
    Type word;
    uint32_t stack_alignment, va_list_size;
    // For operations that not every vector unit has, on a 128-bit type. Without, it is done lane by lane.
    // NULL if there are no vector registers, and then every vector is a list of scalars.
    bool (*has_vector_operation)(IrOpcode opcode, Type type);
    // If not, the results go through memory at a hidden first parameter.
    bool (*returns_in_registers)(const IrSignature *signature);
    // The operations that are legal only where a target says so. One stands for its family:
    //
    //   IR_SDIV            division and remainders of words
    //   IR_FPTOUI          with IR_UITOFP, for words and i32
    //   IR_PAIR_TO_FLOAT   for float and double
    //   IR_FLOAT_TO_WORDS  with IR_FLOAT_FROM_WORDS
    //   IR_FROUND          for float, double and their vectors
    //   IR_MULTIPLY_ADD    the same
    //   IR_SHL             shifts of all lanes by the low 64 bits of a vector, not only by a constant
    //   IR_TO_HALF         with IR_FPEXT from a half to a float
    //   IR_LOAD            as an atomic load of up to a word
    //   IR_COMPARE_SWAP    with IR_ORDER and atomic stores, of up to a word
    //   IR_FETCH_ADD       with IR_SWAP
    //   IR_STACK_GUARD     else it comes from __stack_chk_guard
    bool has_operation[IR_OPCODE_COUNT];
    // Both travel in a vector register. An x86_fp80 is legal, and libgcc computes with an fp128.
    Type long_double, other_wide_float;
    const HalfHelpers *half_helpers; // or NULL for libgcc's usual ones
    uint32_t float_alignment;        // that loads and stores of scalars need; 0 or 4
    uint32_t short_copy_piece;       // if not 0, the most bytes that a short copy moves at once
    uint32_t common_vector_bits;     // vectors up to this size are passed alike on every processor
    const char *other_vectors;       // the processors that pass the rest elsewhere, for messages
    uint32_t
        without_float_passing;   // the IR_FUNCTION_... that rule out the registers in which floats are passed
    bool makes_tail_calls;       // so a shared return is worth copying to the calls before it
    bool exchanges_pairs;        // llc takes no lock for atomics of two words, where libatomic may
    const char *cleanup_end;     // if set, C++ resumes by calling this without arguments
    const char *thread_helper;   // if set, what code calls to find a library's thread-local variable
    const Intrinsic *intrinsics; // its own, ended by a nameless one; or NULL
    const AssemblyTarget *assembly;
} LegalTarget;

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
