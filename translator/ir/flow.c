// Block orders and loops.
#include "translator/ir/flow.h"

#include <string.h>

static uint32_t *flow_new_indices(Arena *arena, size_t count) {
    size_t size = memory_array_size(count, sizeof(uint32_t));
    return memset(arena_allocate_uninitialized(arena, size), 0xff, size);
}

Predecessors flow_predecessors(Arena *arena, const IrFunction *function) {
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, function->blocks.count + 2);
    uint32_t *edges = ARENA_ARRAY(arena, uint32_t, function->edges.count);
    VECTOR_EACH (edge, &function->edges)
        starts[edge->to + 2]++;
    for (size_t i = 2; i < function->blocks.count + 2; i++)
        starts[i] += starts[i - 1];
    for (uint32_t i = 0; i < function->edges.count; i++)
        edges[starts[function->edges.items[i].to + 1]++] = i;
    return (Predecessors){starts, edges};
}

// A depth-first search. Block d descends from b if entered[b] <= entered[d] < left[b].
typedef struct Search {
    BlockOrder order;
    uint32_t *entered, *left;
} Search;

// The successor that is visited last comes first in the order, so that should be the lowest numbered one. But
// the check of a switch's range should fall into its table.
static uint32_t flow_successor(const IrFunction *function, const IrBlock *block, uint32_t visited) {
    const IrEdge *edges = &function->edges.items[block->first_edge];
    bool descending = block->edge_count == 2 &&
                      (edges[0].to > edges[1].to ||
                       ir_at(function, function->blocks.items[edges[1].to].end - 1)->opcode == IR_JUMP_TABLE);
    return edges[descending ? visited : block->edge_count - 1 - visited].to;
}

static Search flow_search(Arena *arena, const IrFunction *function) {
    uint32_t total = (uint32_t)function->blocks.count, next = total, depth = 0, clock = 0;
    uint32_t *blocks = ARENA_ARRAY(arena, uint32_t, total), *stack = ARENA_ARRAY(arena, uint32_t, total);
    uint32_t *visited = ARENA_ARRAY(arena, uint32_t, total);
    Search search = {.entered = flow_new_indices(arena, total), .left = ARENA_ARRAY(arena, uint32_t, total)};
    search.entered[0] = clock++;
    stack[depth++] = 0;
    while (depth) {
        uint32_t top = stack[depth - 1];
        if (visited[top] == function->blocks.items[top].edge_count) {
            search.left[top] = clock;
            blocks[--next] = stack[--depth];
            continue;
        }
        uint32_t successor = flow_successor(function, &function->blocks.items[top], visited[top]++);
        if (search.entered[successor] == INDEX_NONE) {
            search.entered[successor] = clock++;
            stack[depth++] = successor;
        }
    }
    search.order = (BlockOrder){total - next, blocks + next, flow_new_indices(arena, total)};
    for (uint32_t i = 0; i < search.order.count; i++)
        search.order.positions[search.order.blocks[i]] = i;
    return search;
}

BlockOrder flow_reverse_postorder(Arena *arena, const IrFunction *function) {
    return flow_search(arena, function).order;
}

// Loops are found from the inside out. A finished loop is collapsed into its header, so each block is walked
// once. An edge into the middle of a loop is ignored, which makes irreducible flow merely less well
// estimated.
typedef struct LoopFinder {
    const IrFunction *function;
    const Predecessors *predecessors;
    Search search;
    uint32_t *header;    // of the closest loop around each block, other than its own
    uint32_t *collapsed; // towards the header of the outermost finished loop
    uint32_t *sizes;     // blocks in the loop that each block heads; 0 if it heads none
    uint32_t *pending, pending_count;
} LoopFinder;

static uint32_t flow_representative(LoopFinder *finder, uint32_t block) {
    uint32_t root = block;
    while (finder->collapsed[root] != INDEX_NONE)
        root = finder->collapsed[root];
    while (block != root) {
        uint32_t next = finder->collapsed[block];
        finder->collapsed[block] = root;
        block = next;
    }
    return root;
}

static void flow_absorb_predecessors(LoopFinder *finder, uint32_t header, uint32_t block) {
    const Search *search = &finder->search;
    for (uint32_t i = finder->predecessors->starts[block]; i < finder->predecessors->starts[block + 1]; i++) {
        uint32_t from = finder->function->edges.items[finder->predecessors->edges[i]].from;
        if (search->entered[from] < search->entered[header] || search->entered[from] >= search->left[header])
            continue;
        finder->sizes[header] = MAXIMUM(finder->sizes[header], 1);
        uint32_t member = flow_representative(finder, from);
        if (member == header)
            continue;
        finder->header[member] = finder->collapsed[member] = header;
        finder->sizes[header] += MAXIMUM(finder->sizes[member], 1);
        finder->pending[finder->pending_count++] = member;
    }
}

// Each loop takes the place of its header in the reverse postorder, which keeps forward edges forward.
static void flow_place_loops(Arena *arena, const LoopFinder *finder, Flow *flow) {
    const BlockOrder *source = &finder->search.order;
    uint32_t *next_position = ARENA_ARRAY(arena, uint32_t, finder->function->blocks.count), top_position = 0;
    uint32_t loop_count = 0;
    flow->order = (BlockOrder){source->count, ARENA_ARRAY(arena, uint32_t, source->count), source->positions};
    for (uint32_t i = 0; i < source->count; i++) {
        uint32_t block = source->blocks[i], header = finder->header[block], size = finder->sizes[block];
        uint32_t *cursor = header == INDEX_NONE ? &top_position : &next_position[header], position = *cursor;
        uint32_t loop = header == INDEX_NONE ? INDEX_NONE : flow->loop_at[flow->order.positions[header]];
        *cursor += MAXIMUM(size, 1);
        if (size) {
            if (loop != INDEX_NONE)
                flow->loops[loop].is_innermost = false;
            flow->loops[loop_count] = (Loop){position, position + size, loop, true};
            loop = loop_count++;
            next_position[block] = position + 1;
        }
        flow->order.blocks[position] = block;
        flow->order.positions[block] = position;
        flow->loop_at[position] = loop;
    }
}

static void flow_find_loops(Arena *arena, const IrFunction *function, const Predecessors *predecessors,
                            Flow *flow) {
    size_t total = function->blocks.count;
    LoopFinder finder = {
        .function = function, .predecessors = predecessors, .search = flow_search(arena, function)};
    finder.header = flow_new_indices(arena, total);
    finder.collapsed = flow_new_indices(arena, total);
    finder.sizes = ARENA_ARRAY(arena, uint32_t, total);
    finder.pending = ARENA_ARRAY(arena, uint32_t, total);
    for (uint32_t i = finder.search.order.count; i--;) {
        uint32_t header = finder.search.order.blocks[i];
        flow_absorb_predecessors(&finder, header, header);
        while (finder.pending_count)
            flow_absorb_predecessors(&finder, header, finder.pending[--finder.pending_count]);
    }
    flow_place_loops(arena, &finder, flow);
}

// Relative weights of the edges that leave a block.
static float flow_edge_weight(const IrFunction *function, const Flow *flow, const bool *cold,
                              const IrBlock *block, uint32_t index) {
    const IrEdge *edge = &function->edges.items[block->first_edge + index];
    const IrInstruction *terminator = ir_at(function, block->end - 1);
    uint32_t target = flow->order.positions[edge->to],
             loop = flow->loop_at[flow->order.positions[edge->from]];
    if (cold[target] || (terminator->opcode == IR_INVOKE && index == 1))
        return 1.0F / 1024;
    if (loop != INDEX_NONE && (target < flow->loops[loop].first || target >= flow->loops[loop].end))
        return 1.0F / 16;
    if (terminator->opcode == IR_BRANCH && terminator->is_rarely_true && index == 0)
        return 1.0F / 1024;
    const IrInstruction *test = terminator->opcode == IR_BRANCH ? ir_at(function, terminator->a) : NULL;
    bool on_equality = test && test->opcode == IR_ICMP && test->predicate == (index == 0 ? IR_EQ : IR_NE);
    return on_equality ? 0.6F : 1.0F;
}

// A block is cold if it can only lead to `unreachable`.
static bool *flow_find_cold(Arena *arena, const IrFunction *function, const BlockOrder *order) {
    bool *cold = ARENA_ARRAY(arena, bool, order->count);
    for (uint32_t position = order->count; position--;) {
        const IrBlock *block = &function->blocks.items[order->blocks[position]];
        bool is_cold = ir_at(function, block->end - 1)->opcode != IR_RETURN;
        for (uint32_t i = 0; i < block->edge_count; i++)
            is_cold &= cold[order->positions[function->edges.items[block->first_edge + i].to]];
        cold[position] = is_cold;
    }
    return cold;
}

// What leaves a loop is scaled down to what entered it, or every loop would inflate the code after it.
static float flow_exit_limit(const Flow *flow, uint32_t position, float trips) {
    uint32_t loop = flow->loop_at[position];
    float limit = 1;
    if (loop != INDEX_NONE && flow->loops[loop].first == position)
        loop = flow->loops[loop].parent;
    if (loop != INDEX_NONE)
        limit = flow->frequency_at[flow->loops[loop].first];
    bool is_header = flow->loop_at[position] != loop;
    return is_header ? limit * trips : limit;
}

static void flow_estimate(Arena *arena, const IrFunction *function, Flow *flow) {
    const float trips = 16, lowest = 1e-9F, highest = 1e15F;
    const bool *cold = flow_find_cold(arena, function, &flow->order);
    flow->frequency_at[0] = 1;
    for (uint32_t position = 0; position < flow->order.count; position++) {
        const IrBlock *block = &function->blocks.items[flow->order.blocks[position]];
        uint32_t loop = flow->loop_at[position];
        float frequency = flow->frequency_at[position], total = 0,
              limit = flow_exit_limit(flow, position, trips);
        if (loop != INDEX_NONE && flow->loops[loop].first == position)
            frequency *= trips;
        frequency = flow->frequency_at[position] =
            MAXIMUM(MINIMUM(MINIMUM(frequency, limit), highest), lowest);
        float *shares = &flow->edge_frequencies[block->first_edge];
        for (uint32_t i = 0; i < block->edge_count; i++)
            total += shares[i] = flow_edge_weight(function, flow, cold, block, i);
        for (uint32_t i = 0; i < block->edge_count; i++) {
            uint32_t target = flow->order.positions[function->edges.items[block->first_edge + i].to];
            shares[i] *= frequency / total;
            if (target > position)
                flow->frequency_at[target] += shares[i];
        }
    }
}

Flow flow_analyze(Arena *arena, const IrFunction *function, bool find_loops) {
    size_t total = function->blocks.count;
    Flow flow = {.predecessors = flow_predecessors(arena, function),
                 .has_loops_found = find_loops,
                 .loop_at = flow_new_indices(arena, total),
                 .frequency_at = ARENA_ARRAY(arena, float, total)};
    flow.edge_frequencies = ARENA_ARRAY(arena, float, function->edges.count);
    if (find_loops) {
        flow.loops = ARENA_ARRAY(arena, Loop, total);
        flow_find_loops(arena, function, &flow.predecessors, &flow);
        flow_estimate(arena, function, &flow);
        return flow;
    }
    flow.order =
        (BlockOrder){(uint32_t)function->order.count, function->order.items, flow_new_indices(arena, total)};
    for (uint32_t i = 0; i < flow.order.count; i++) {
        flow.order.positions[flow.order.blocks[i]] = i;
        flow.frequency_at[i] = 1;
    }
    return flow;
}
