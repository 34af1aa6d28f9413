// The final order of the code, after allocation. Label b is block b, and label block_count + e is the stub
// that holds the moves of edge e. A plain jump needs no stub: its moves go before it.
#ifndef TRANSLATOR_CODEGEN_LAYOUT_H
#define TRANSLATOR_CODEGEN_LAYOUT_H

#include "translator/codegen/machine.h"

typedef struct Layout {
    VECTOR(uint32_t) labels; // in the order of emission, starting with the entry
    uint32_t *destinations;  // for each block, itself or the block that it does nothing but jump to
    bool *is_loop_top;       // for each label: the first of an innermost loop
} Layout;

Layout layout_arrange(const MachineFunction *function);

// Where a terminator goes for this edge.
uint32_t layout_edge_label(const MachineFunction *function, const Layout *layout, uint32_t edge);

// From the offsets of the labels, those of the source blocks, for FunctionCode.
uint32_t *layout_block_offsets(const MachineFunction *function, const Layout *layout,
                               const uint32_t *offsets);

#endif
