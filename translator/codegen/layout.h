// The final order of the code, after allocation. Label b is block b, and label block_count + e is the stub
// that holds the moves of edge e. A plain jump needs no stub: its moves go before it.
#ifndef TRANSLATOR_CODEGEN_LAYOUT_H
#define TRANSLATOR_CODEGEN_LAYOUT_H

#include "translator/codegen/machine.h"

typedef struct Layout {
    VECTOR(uint32_t) labels;   // in the order of emission, starting with the entry
    uint32_t *destinations;    // for each block, itself or the block that it does nothing but jump to
    uint32_t *loop_lengths;    // for each label, how many make the hot innermost loop that it starts, or 0
    bool has_conditional_runs; // the target replaces a short forward branch with conditional instructions
    const bool *is_marked; // for each label, whether an indirect jump or the unwinder goes there; NULL unless
                           // the function marks such places
} Layout;

Layout layout_arrange(const MachineFunction *function, bool has_conditional_runs);

// Where a terminator goes for this edge.
uint32_t layout_edge_label(const MachineFunction *function, const Layout *layout, uint32_t edge);

// Whether a jump to the label should be a copy of its code: a short way to a computed jump, such as an
// interpreter's. A processor predicts a jump in each handler far better than one that they share.
bool layout_is_worth_copying(const MachineFunction *function, const Layout *layout, uint32_t label);

// Fills in the code's block_offsets, and turns the labels that its fixups name into offsets in the text.
void layout_resolve_labels(const MachineFunction *function, const Layout *layout, FunctionCode *code,
                           const uint32_t *labels);

#endif
