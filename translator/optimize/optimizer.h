// What the parts of the optimiser share. While it works, each block is a linked list, so that instructions
// can be added to any of them.
//
//   optimize.c   walks the function, and lays it out afresh
//   repeat.c     finds instructions that have been made before
//   simplify.c   rewrites integer arithmetic and shuffles
//   hoist.c      moves what does not change out of innermost loops
#ifndef TRANSLATOR_OPTIMIZE_OPTIMIZER_H
#define TRANSLATOR_OPTIMIZE_OPTIMIZER_H

#include "translator/ir/builder.h"
#include "translator/optimize/optimize.h"

enum { LARGEST_SCALE = 3 }; // the longest shift that every addressing mode can do

typedef struct ValueNote {
    Value replacement;  // what its users get: itself, or an equal value
    Value next;         // in its block
    uint32_t position;  // of its block in the flow's order
    uint8_t low_zeros;  // bits that are known to be zero
    uint8_t invariance; // 0, or the depth of the expression over values from outside its loop
    bool feeds_phi;
} ValueNote;

// All of a block but its terminator.
typedef struct ValueChain {
    Value first, last;
} ValueChain;

// Instructions are shared only within one scope, which keeps their values from living long.
typedef struct Scope {
    uint32_t position, number;
} Scope;

typedef struct Repeat {
    Value value;
    uint32_t scope;
} Repeat;

typedef struct Optimizer {
    Builder builder;
    Arena *scratch; // owns the notes, chains and repeats
    IrFunction *function;
    const Flow *flow;
    Value first_added;
    VECTOR(ValueNote) notes;
    ValueChain *chains, constants; // the former by position
    Repeat *repeats;
    uint32_t repeat_mask, scope_count;
    Scope scope;
    bool is_reducible;
    const Loop *loop; // the latest innermost one
    Scope preheader;  // its number is 0 if nothing may be hoisted from `loop`
} Optimizer;

// Valid until a value is added.
static inline ValueNote *optimizer_note(const Optimizer *optimizer, Value value) {
    return &optimizer->notes.items[value];
}

static inline bool optimizer_is_constant(const Optimizer *optimizer, Value value) {
    return ir_has_property(ir_at(optimizer->function, value), IR_FLOATING);
}

// optimize.c. The results are in no block yet.
Value optimizer_new(Optimizer *optimizer, IrInstruction instruction);
Value optimizer_number(Optimizer *optimizer, Type type, uint64_t bits);
void optimizer_append(Optimizer *optimizer, Value value, uint32_t position);
// Simplifies, hoists or shares a pure instruction, and returns what stands for it.
Value optimizer_settle(Optimizer *optimizer, Value value);
// A new, settled instruction of the type of `a`.
Value optimizer_binary(Optimizer *optimizer, IrOpcode opcode, Value a, Value b);

// repeat.c
bool repeat_is_possible(const IrInstruction *instruction);
// An equal value of the scope, or VALUE_NONE.
Value repeat_find(const Optimizer *optimizer, const IrInstruction *instruction, uint32_t scope);
// An equal value of the scope; or `value`, which then joins it.
Value repeat_share(Optimizer *optimizer, Value value, uint32_t scope);

// simplify.c
void simplify_phi(Optimizer *optimizer, uint32_t block, Value phi);
// An equal, settled value, or VALUE_NONE. May also change the instruction where it is.
Value simplify_integer(Optimizer *optimizer, Value value);
// Restores what build_shuffle promises, once two inputs have become one. True if it then moves nothing.
bool simplify_shuffle(Optimizer *optimizer, Value value);
void simplify_note_low_zeros(Optimizer *optimizer, Value value);

// hoist.c
bool hoist_is_reducible(const IrFunction *function, const Flow *flow);
void hoist_enter_block(Optimizer *optimizer);
// An equal, settled value that does less in the loop, or VALUE_NONE.
Value hoist_integer(Optimizer *optimizer, Value value);

#endif
