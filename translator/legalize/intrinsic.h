// Intrinsics. Each group of them has a file with its table.
#ifndef TRANSLATOR_LEGALIZE_INTRINSIC_H
#define TRANSLATOR_LEGALIZE_INTRINSIC_H

#include "translator/legalize/legalizer.h"

enum { INTRINSIC_ARGUMENT_LIMIT = 4 };

typedef struct IntrinsicCall {
    const Intrinsic *intrinsic;
    const Value *operands; // of the source
    uint32_t count;
    const char *trap_function;
    Type type;
    Lowered arguments[INTRINSIC_ARGUMENT_LIMIT];
} IntrinsicCall;

typedef Lowered (*IntrinsicLowering)(Legalizer *legalizer, const IntrinsicCall *call);

struct Intrinsic {
    const char *name; // between "llvm." and the types; a final * stands for anything
    // A letter for the result, then one for each argument that is lowered:
    //   I, F  the overloaded type, of integers or of floats; V, W the same, but a vector; e its element
    //   j, b  integers of any width, and i1, with as many lanes as that
    //   i     a scalar integer     p  a pointer     O  {I, i1}     -  void     *  anything
    //   x     any vector
    const char *shape;
    IntrinsicLowering lower; // NULL if it has no effect on the code
    unsigned detail;         // for the lowering: an opcode, a predicate or a flag
    bool is_scalar;          // vectors go through it lane by lane
};

// Each ends with a nameless entry.
extern const Intrinsic integer_intrinsics[], float_intrinsics[], classify_intrinsics[], system_intrinsics[],
    vector_intrinsics[];

// Whether the name is the base, with any types after it.
bool intrinsic_matches(const char *name, const char *base);
// NULL unless the name starts with "llvm.".
const Intrinsic *intrinsic_find(const LegalTarget *target, const char *name);
Lowered intrinsic_lower(Legalizer *legalizer, const Intrinsic *intrinsic, const char *name,
                        const IrInstruction *instruction);

// For a call whose arguments are lowered and fit the shape.
Lowered intrinsic_apply(Legalizer *legalizer, const IntrinsicCall *call);
// Refuses the call unless the condition holds.
void intrinsic_require(Legalizer *legalizer, const IntrinsicCall *call, bool condition);
// An operand that must be a constant integer from `least` to `most`.
uint64_t intrinsic_number(Legalizer *legalizer, const IntrinsicCall *call, unsigned operand, uint64_t least,
                          uint64_t most);
// IR_NATIVE, or without a result IR_NATIVE_EFFECT. A wide vector comes from one for each of its parts, which
// takes that part of each wide operand.
Lowered intrinsic_native(Legalizer *legalizer, const IntrinsicCall *call, uint32_t index,
                         const Lowered *operands, uint32_t count);
// Calls the intrinsic's lowering for each lane of its vectors.
Lowered intrinsic_each_lane(Legalizer *legalizer, const IntrinsicCall *call);
// `count` lanes from `first`, as a vector.
Lowered intrinsic_lanes(Legalizer *legalizer, Lowered vector, unsigned first, unsigned count);
// Combines the lanes of the only argument in halves. The lowering must take two arguments.
Lowered intrinsic_reduce(Legalizer *legalizer, const IntrinsicCall *call, IntrinsicLowering combine);

#endif
