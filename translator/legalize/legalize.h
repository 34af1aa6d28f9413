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
    // NULL if there are no vector registers, and then every vector is a list of scalars.
    bool (*has_vector_operation)(IrOpcode opcode, Type type);
    // If not, the results go through memory at a hidden first parameter.
    bool (*returns_in_registers)(const IrSignature *signature);
    bool shifts_by_vector; // the amount for all lanes may be the low 64 bits of a vector, not only a constant
    bool copies_by_halves; // a short copy goes in pieces of 8 bytes, not whole vector registers
    bool lacks_divide;     // then even words are divided by the library
    bool converts_unsigned;    // IR_FPTOUI and IR_UITOFP are legal for i32
    bool converts_pairs;       // IR_PAIR_TO_FLOAT is legal for float and double
    bool moves_float_words;    // IR_FLOAT_TO_WORDS and IR_FLOAT_FROM_WORDS are legal
    bool needs_aligned_floats; // to 4 bytes, for loads and stores of scalars
    bool has_ordered_loads;    // a plain load of up to a word serves as an atomic one
    bool rounds_floats;        // IR_FROUND is legal for float, double and their vectors
    bool has_x87;              // x86_fp80 is legal, with loads and stores of its 10 bytes
    bool has_fp128;            // in libgcc, and in a vector register
    bool has_gnu_half_helpers; // libgcc converts half with __gnu_h2f_ieee and the like, in integer registers
    bool makes_tail_calls;     // so a shared return is worth copying to the calls before it
    const char *cleanup_end;   // if set, C++ resumes by calling this without arguments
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
