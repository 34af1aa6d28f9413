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

typedef enum StatementKind {
    STATEMENT_REGISTER,
    STATEMENT_MEMORY,
    STATEMENT_NUMBER,
    STATEMENT_TEXT,
    STATEMENT_LOCAL,   // memory at the offset `value` in the local `number`
    STATEMENT_STACKED, // on a stack of registers, where `number` is its depth
} StatementKind;

// What the text of a statement may name.
typedef struct StatementOperand {
    StatementKind kind;
    unsigned number; // of the register, which for memory holds the address
    Type type;       // of what the register holds
    int64_t value;
    const char *text; // a symbol with its offset, or a label
} StatementOperand;

typedef VECTOR(StatementOperand) StatementOperands;

enum { STAGED_SIZE = 64 };

// A value in a register that the allocator does not know. It passes through memory, from which instructions
// before the text load it, and to which those after the text store it.
typedef struct StagedOperand {
    StatementOperand *shown;
    const char *constraint;
    Type input, output; // or TYPE_VOID
} StagedOperand;

// Operand i has the STAGED_SIZE bytes at i * STAGED_SIZE from the address in the register `base`.
typedef struct Staging {
    VECTOR(StagedOperand) operands;
    unsigned base;
    const char *constraints;    // of the whole statement
    const char *before, *after; // from the target
} Staging;

// The numbers that a constraint's letter takes.
typedef struct ConstantRange {
    char letter;
    int64_t least, most;
} ConstantRange;

// Intrinsics that are written as inline assembly.
typedef struct IntrinsicStatement {
    const char *prefix, *names; // after "llvm."; the latter are joined by spaces
    const char *constraints;
    const char *text;      // in which ? stands for the name, up to any dot
    unsigned pointer_bits; // of the modules that it is for, or 0 for all
} IntrinsicStatement;

// Sets of registers go by the allocator's numbers.
struct AssemblyTarget {
    // What all names of the register in a constraint such as "{name}" have in common. May be NULL.
    const char *(*register_of)(const char *constraint);
    // Registers whose contents an empty statement cannot be asked for, as register_of gives them; ended by
    // NULL.
    const char *const *special_registers;
    // Gives the outputs the values that the text leaves in them. False if it is no known idiom. May be NULL.
    bool (*lower_idiom)(Legalizer *legalizer, const char *text, AssemblyOperands *operands);
    const char *memory_letters; // constraints
    char vector_letter;
    uint64_t vector_registers, cheap_registers; // the latter need not be saved
    // The registers that a constraint's letter allows for this part of a value; none for another kind of
    // letter.
    uint64_t (*registers_of_letter)(const Module *module, char letter, Type type, unsigned part);
    // The set is empty for a register in which we keep nothing. False if the name is unknown, or the register
    // cannot serve as an operand or a clobber.
    bool (*registers_named)(const Module *module, const char *name, bool is_operand, uint64_t *set);
    // The modifier may be 0. NULL if it does not fit the operand.
    const char *(*print_operand)(Arena *arena, const Module *module, const StatementOperand *operand,
                                 char modifier);
    // Instructions, in which $0 is a register and ? a label, a number or a condition. The last may be NULL.
    const char *jump, *set_number, *set_by_condition;
    const char *comment;
    const IntrinsicStatement *intrinsics; // ended by a nameless one

    // The rest may be 0.
    const ConstantRange *ranges; // ended by one without a letter
    bool pairs_registers;        // the second part of a value follows the first
    // Whether a statement with these constraints may name locals, whose places the emitter then fills in.
    bool (*names_locals)(const char *constraints);
    // Registers that the function may need for itself, and an instruction that exchanges $0 and $1.
    uint64_t (*reserved_registers)(const Module *module);
    const char *exchange;
    // The constraints for a stack of registers, ended by NULL. Such operands are staged, and so are vectors
    // that are wider than ours.
    const char *const *stack_constraints;
    // Also gives the stacked operands their depths.
    void (*stage)(Legalizer *legalizer, Staging *staging);
};

// assembly.c: the same register, read as another type.
Lowered assembly_reinterpret(Legalizer *legalizer, Lowered value, Type type);

// statement.c: for text that an assembler must read.
Lowered statement_lower(Legalizer *legalizer, const IrInstruction *call, const InlineAssembly *assembly);
// statement_intrinsic.c: false if the target has no statement for it.
bool statement_lower_intrinsic(Legalizer *legalizer, const IrInstruction *call, const char *name,
                               Lowered *result);
// statement_text.c: puts the operands into the text.
const char *statement_fill_in(Legalizer *legalizer, const char *text, const StatementOperands *operands);
// For targets: whether the name is one of the letters and then a number below the limit.
bool statement_register_number(const char *name, const char *letters, unsigned limit, unsigned *number);

#endif
