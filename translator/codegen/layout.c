#include "translator/codegen/layout.h"

// Blocks that run less often than this, for each run of their loop or function, go to the end.
#define COLD_SHARE (1.0F / 512)

enum {
    COPY_LIMIT = 12, // instructions and moves
    TIGHT_LOOP = 24, // instructions; in a longer loop, one more taken branch is hidden by the work
};

static bool layout_ends_in_jump(const MachineFunction *function, uint32_t block) {
    return function->instructions.items[function->blocks[block].end - 1].properties & MACHINE_PLAIN_JUMP;
}

static bool layout_has_stub(const MachineFunction *function, uint32_t edge) {
    return function->edges[edge].move_count && !layout_ends_in_jump(function, function->edges[edge].from);
}

// The target of an indirect jump stays, so that different blocks have different addresses.
static bool layout_only_jumps(const MachineFunction *function, uint32_t number) {
    const MachineBlock *block = &function->blocks[number];
    if (number == 0 || block->end - block->first > 1 || block->end_move > block->first_move ||
        !layout_ends_in_jump(function, number))
        return false;
    const MachineEdge *arrival = &function->edges[machine_edges_into(function, number).numbers[0]];
    return !function->edges[block->first_edge].move_count &&
           function->blocks[arrival->from].terminator->opcode != IR_INDIRECT_JUMP;
}

// Going backwards resolves chains. A jump back is only bypassed to a block that stays, so there are no
// cycles.
static uint32_t *layout_find_destinations(const MachineFunction *function) {
    uint32_t *destinations = ARENA_ARRAY(function->arena, uint32_t, function->block_count);
    for (uint32_t block = function->block_count; block--;) {
        destinations[block] = block;
        if (!layout_only_jumps(function, block))
            continue;
        uint32_t target = function->edges[function->blocks[block].first_edge].to;
        if (target > block)
            destinations[block] = destinations[target];
        else if (!layout_only_jumps(function, target))
            destinations[block] = target;
    }
    return destinations;
}

static bool layout_is_cold(const MachineFunction *function, uint32_t block) {
    uint32_t loop = function->flow.loop_at[block];
    float usual = function->flow.frequency_at[loop == INDEX_NONE ? 0 : function->flow.loops[loop].first];
    return function->flow.frequency_at[block] < usual * COLD_SHARE;
}

typedef VECTOR(uint32_t) LabelList;

// A stub goes right after its block if it closes a loop or falls into the next block, and otherwise to the
// end.
static void layout_place_stubs(const MachineFunction *function, Layout *layout, uint32_t number,
                               uint32_t next, LabelList *deferred) {
    const MachineBlock *block = &function->blocks[number];
    uint32_t falling = INDEX_NONE;
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        if (!layout_has_stub(function, edge))
            continue;
        uint32_t destination = layout->destinations[function->edges[edge].to];
        if (destination == next && falling == INDEX_NONE)
            falling = edge;
        else if (destination <= number)
            VECTOR_PUSH(function->arena, &layout->labels, function->block_count + edge);
        else
            VECTOR_PUSH(function->arena, deferred, function->block_count + edge);
    }
    if (falling != INDEX_NONE)
        VECTOR_PUSH(function->arena, &layout->labels, function->block_count + falling);
}

static uint32_t layout_block_of(const MachineFunction *function, uint32_t label) {
    return label < function->block_count ? label : function->edges[label - function->block_count].from;
}

// Where the label's code always goes on to, or INDEX_NONE.
static uint32_t layout_jump_target(const MachineFunction *function, const Layout *layout, uint32_t label) {
    if (label >= function->block_count)
        return layout->destinations[function->edges[label - function->block_count].to];
    return layout_ends_in_jump(function, label)
               ? layout_edge_label(function, layout, function->blocks[label].first_edge)
               : INDEX_NONE;
}

static bool layout_branches_to(const MachineFunction *function, const Layout *layout, uint32_t label,
                               uint32_t target) {
    if (label >= function->block_count || function->blocks[label].terminator->opcode != IR_BRANCH)
        return false;
    uint32_t edge = function->blocks[label].first_edge;
    return layout_edge_label(function, layout, edge) == target ||
           layout_edge_label(function, layout, edge + 1) == target;
}

static void layout_reverse(uint32_t *low, uint32_t *high) {
    for (; low + 1 < high; low++) {
        uint32_t swapped = *low;
        *low = *--high;
        *high = swapped;
    }
}

// Whether many rounds of a tight loop take a branch to its last block, only to take another to the header.
static bool layout_ends_in_join(const MachineFunction *function, const Layout *layout, const uint32_t *header,
                                const uint32_t *last) {
    if (layout->has_conditional_runs || last == header ||
        !layout_branches_to(function, layout, *last, *header) ||
        function->blocks[*last].end - function->blocks[*header].first > TIGHT_LOOP)
        return false;
    EdgeList incoming = machine_edges_into(function, *last);
    float branching = 0;
    for (uint32_t i = 0; i < incoming.count; i++) {
        const MachineEdge *edge = &function->edges[incoming.numbers[i]];
        branching += edge->from == layout_block_of(function, last[-1]) ? 0 : edge->frequency;
    }
    return 3 * branching >= function->flow.frequency_at[*last];
}

// A loop that ends in a jump to its header is turned so that it ends in the branch that leaves it. Then each
// round does without the jump, and only the entry has one. One that ends in a join starts with it, and so
// takes one branch in each round. Returns the end of its labels.
static uint32_t *layout_rotate_loop(const MachineFunction *function, const Layout *layout, uint32_t *header) {
    const Loop *loop = &function->flow.loops[function->flow.loop_at[*header]];
    uint32_t *end = header, *limit = layout->labels.items + layout->labels.count;
    while (end < limit && layout_block_of(function, *end) - loop->first < loop->end - loop->first &&
           (*end < function->block_count || layout_jump_target(function, layout, *end) < loop->end))
        end++;
    uint32_t *top = end - 1;
    if (end < limit && layout_jump_target(function, layout, *top) == *header)
        while (top > header && !layout_branches_to(function, layout, top[-1], *end))
            top--;
    else if (!layout_ends_in_join(function, layout, header, top))
        return end;
    layout_reverse(header, top);
    layout_reverse(top, end);
    layout_reverse(header, end);
    return end;
}

static void layout_arrange_loops(const MachineFunction *function, Layout *layout) {
    const Flow *flow = &function->flow;
    layout->loop_lengths =
        ARENA_ARRAY(function->arena, uint32_t, function->block_count + function->ir->edges.count);
    for (uint32_t *label = layout->labels.items + 1; label < layout->labels.items + layout->labels.count;) {
        uint32_t loop = *label < function->block_count ? flow->loop_at[*label] : INDEX_NONE, *top = label++;
        if (loop == INDEX_NONE || flow->loops[loop].first != *top || !flow->loops[loop].is_innermost)
            continue;
        bool is_cold = flow->frequency_at[*top] < flow->frequency_at[0] * COLD_SHARE;
        label = layout_rotate_loop(function, layout, top);
        layout->loop_lengths[*top] = is_cold ? 0 : (uint32_t)(label - top);
    }
}

static const bool *layout_find_marked(const MachineFunction *function, const Layout *layout) {
    if (!(function->ir->signature.flags & IR_FUNCTION_MARKS_TARGETS))
        return NULL;
    bool *is_marked = ARENA_ARRAY(function->arena, bool, function->block_count + function->ir->edges.count);
    for (uint32_t edge = 0; edge < function->ir->edges.count; edge++) {
        IrOpcode way = function->blocks[function->edges[edge].from].terminator->opcode;
        is_marked[layout_edge_label(function, layout, edge)] |=
            way == IR_JUMP_TABLE || way == IR_INDIRECT_JUMP;
    }
    VECTOR_EACH (handler, &function->ir->exceptions.handlers)
        is_marked[function->flow.order.positions[handler->block]] = true;
    return is_marked;
}

Layout layout_arrange(const MachineFunction *function, bool has_conditional_runs) {
    Layout layout = {.destinations = layout_find_destinations(function),
                     .has_conditional_runs = has_conditional_runs};
    LabelList blocks = {0}, deferred = {0};
    VECTOR_RESERVE(function->arena, &blocks, function->block_count);
    VECTOR_RESERVE(function->arena, &layout.labels, function->block_count + function->block_count / 2);
    for (int is_cold = 0; is_cold < 2; is_cold++)
        for (uint32_t block = 0; block < function->block_count; block++)
            if (layout.destinations[block] == block && layout_is_cold(function, block) == is_cold)
                VECTOR_PUSH(function->arena, &blocks, block);
    for (size_t i = 0; i < blocks.count; i++) {
        VECTOR_PUSH(function->arena, &layout.labels, blocks.items[i]);
        layout_place_stubs(function, &layout, blocks.items[i],
                           i + 1 < blocks.count ? blocks.items[i + 1] : INDEX_NONE, &deferred);
    }
    VECTOR_EACH (label, &deferred)
        VECTOR_PUSH(function->arena, &layout.labels, *label);
    layout_arrange_loops(function, &layout);
    layout.is_marked = layout_find_marked(function, &layout);
    return layout;
}

uint32_t layout_edge_label(const MachineFunction *function, const Layout *layout, uint32_t edge) {
    return layout_has_stub(function, edge) ? function->block_count + edge
                                           : layout->destinations[function->edges[edge].to];
}

bool layout_is_worth_copying(const MachineFunction *function, const Layout *layout, uint32_t label) {
    if (function->ir->signature.flags & IR_FUNCTION_UNIQUE_CALLS)
        return false;
    for (uint32_t size = 0; function->is_optimized && label < function->block_count;) {
        const MachineBlock *block = &function->blocks[label];
        size += block->end - block->first + block->end_move - block->first_move;
        if (size > COPY_LIMIT)
            return false;
        // A switch outside any loop runs too seldom for its copies to pay.
        if (!layout_ends_in_jump(function, label))
            return block->terminator->opcode == IR_INDIRECT_JUMP ||
                   (block->terminator->opcode == IR_JUMP_TABLE &&
                    function->flow.loop_at[label] != INDEX_NONE);
        size += function->edges[block->first_edge].move_count;
        label = layout_edge_label(function, layout, block->first_edge);
    }
    return false;
}

void layout_resolve_labels(const MachineFunction *function, const Layout *layout, FunctionCode *code,
                           const uint32_t *labels) {
    const IrFunction *ir = function->ir;
    VECTOR_EACH (fixup, &code->fixups)
        if (fixup->target.kind == REFERENCE_LABEL)
            fixup->target =
                (Reference){.kind = REFERENCE_TEXT, .offset = (int32_t)labels[fixup->target.index]};
    code->block_offsets = ARENA_ARRAY(function->arena, uint32_t, ir->source_block_count);
    for (uint32_t i = 0; i < ir->source_block_count; i++)
        if (ir->address_blocks[i] != INDEX_NONE)
            code->block_offsets[i] =
                labels[layout->destinations[function->flow.order.positions[ir->address_blocks[i]]]];
}
