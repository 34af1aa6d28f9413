// The shape of a function's control flow. Results live in the arena that is passed in.
#ifndef TRANSLATOR_IR_FLOW_H
#define TRANSLATOR_IR_FLOW_H

#include "translator/ir/function.h"

// The edges into block b are edges[starts[b]] up to edges[starts[b + 1]].
typedef struct Predecessors {
    uint32_t *starts, *edges;
} Predecessors;

typedef struct BlockOrder {
    uint32_t count;
    uint32_t *blocks;
    uint32_t *positions; // of each block in `blocks`; INDEX_NONE if it is unreachable
} BlockOrder;

// A contiguous run of the order that begins with the loop's header.
typedef struct Loop {
    uint32_t first, end; // positions
    uint32_t parent;     // or INDEX_NONE
    bool is_innermost;
} Loop;

typedef struct Flow {
    Predecessors predecessors;
    bool has_loops_found;
    BlockOrder order;
    Loop *loops;
    uint32_t *loop_at;   // the innermost loop at each position, or INDEX_NONE
    float *frequency_at; // estimated executions of each position for one call
    float *edge_frequencies;
} Flow;

Predecessors flow_predecessors(Arena *arena, const IrFunction *function);

// Reverse postorder, as close to the numbering of the blocks as it can be.
BlockOrder flow_reverse_postorder(Arena *arena, const IrFunction *function);

// An order of legal IR in which dominators come first and each block after one of its predecessors.
// With `find_loops`, loops are contiguous and frequencies are estimated; without, all are 1.
Flow flow_analyze(Arena *arena, const IrFunction *function, bool find_loops);

// How often each legal value is used by instructions that matter, directly or through phis.
uint32_t *flow_count_uses(Arena *arena, const IrFunction *function, const Predecessors *predecessors,
                          const BlockOrder *order);

#endif
