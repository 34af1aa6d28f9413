// The operands of an inline assembly statement. Everything here belongs to the function's arena.
#ifndef TRANSLATOR_LEGALIZE_ASSEMBLY_H
#define TRANSLATOR_LEGALIZE_ASSEMBLY_H

#include "translator/legalize/legalizer.h"

typedef struct AssemblyOutput {
    const char *constraint; // without its modifiers
    Value address;          // for an output in memory
    Lowered value;          // what its register holds; no parts if nothing is tied to it
} AssemblyOutput;

// The text numbers the outputs first, and then the inputs.
typedef struct AssemblyOperands {
    VECTOR(AssemblyOutput) outputs;
    VECTOR(Value) inputs; // VALUE_NONE for one in memory
    const char *constraints;
} AssemblyOperands;

struct AssemblyTarget {
    // What all names of the register in a constraint such as "{name}" have in common. May be NULL.
    const char *(*register_of)(const char *constraint);
    // Registers whose contents an empty statement cannot be asked for, as register_of gives them; ended by
    // NULL.
    const char *const *special_registers;
    // Gives the outputs the values that the text leaves in them. False if it is no known idiom. May be NULL.
    bool (*lower_idiom)(Legalizer *legalizer, const char *text, AssemblyOperands *operands);
};

#endif
