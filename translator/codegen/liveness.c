// Liveness, one value at a time: walk up from each use until the definition. Unlike bit sets for every block,
// the cost is only that of the ranges found. That is still a square where thousands of values are live across
// thousands of blocks, so the walks have a budget. Once it is spent, a value gets one range without holes.
#include "translator/codegen/liveness.h"

#include <stdlib.h>

enum { LEAST_BUDGET = 1 << 20, BUDGET_PER_INSTRUCTION = 64, WIDENING_ROUNDS = 8 };

typedef struct Walker {
    const MachineFunction *function;
    Liveness liveness;
    uint32_t *definitions;  // positions
    uint32_t *calls_before; // by instruction
    // By block, for the value at hand.
    uint32_t *live_until; // 0 if it is not live there
    uint32_t *touched, touched_count;
    int64_t budget; // edges that may still be followed
    // Once it is spent, a tree of maxima: leaf block_count + N holds the last block with an edge to block N.
    uint32_t *last_sources;
} Walker;

// The first pass counts the uses, and the second lists them.
static void liveness_note_use(Walker *walker, Value value, uint32_t position) {
    LiveValue *live = &walker->liveness.values[value];
    if (machine_is_constant(walker->function, value))
        return;
    if (walker->liveness.uses)
        walker->liveness.uses[live->first_use + live->use_count] = position;
    live->use_count++;
}

static void liveness_note_operands(Walker *walker, uint32_t index) {
    const MachineInstruction *instruction = &walker->function->instructions.items[index];
    const MachineOperand *operands = machine_operands(walker->function, instruction);
    for (const MachineOperand *operand = operands; operand < operands + instruction->operand_count;
         operand++) {
        LiveValue *live = &walker->liveness.values[operand->value];
        if (operand->role == ROLE_DEFINE)
            walker->definitions[operand->value] = index * 2 + 1;
        else
            liveness_note_use(walker, operand->value, index * 2);
        if (live->preferred & operand->allowed)
            live->preferred &= operand->allowed;
    }
    walker->calls_before[index + 1] =
        walker->calls_before[index] + ((instruction->properties & MACHINE_CALLS) != 0);
}

static void liveness_note_function(Walker *walker) {
    const MachineFunction *function = walker->function;
    for (uint32_t number = 0; number < function->block_count; number++) {
        const MachineBlock *block = &function->blocks[number];
        for (uint32_t i = 0; i < block->phi_count; i++)
            walker->definitions[block->phis[i]] = block->first * 2;
        for (uint32_t index = block->first; index < block->end; index++) {
            walker->liveness.block_at[index] = number;
            liveness_note_operands(walker, index);
        }
        for (const MachineEdge *edge = function->edges + block->first_edge;
             edge < function->edges + block->first_edge + block->edge_count; edge++)
            for (uint32_t i = 0; i < function->blocks[edge->to].phi_count; i++)
                liveness_note_use(walker, edge->arguments[i], block->end * 2 - 1);
    }
}

static void liveness_list_uses(Walker *walker) {
    const MachineFunction *function = walker->function;
    for (Value value = 0; value < function->values.count; value++) {
        walker->liveness.values[value] =
            (LiveValue){.web = value, .preferred = machine_registers_for(function, value)};
        walker->definitions[value] = function->values.items[value].kind == VALUE_INCOMING ? 0 : INDEX_NONE;
    }
    liveness_note_function(walker);
    uint32_t total = 0;
    for (LiveValue *live = walker->liveness.values; live < walker->liveness.values + function->values.count;
         live++) {
        live->first_use = total;
        total += live->use_count;
        live->use_count = 0;
    }
    walker->liveness.uses = ARENA_ARRAY(function->scratch, uint32_t, total);
    liveness_note_function(walker);
}

static void liveness_reach(Walker *walker, uint32_t block, uint32_t until) {
    if (!walker->live_until[block])
        walker->touched[walker->touched_count++] = block;
    walker->live_until[block] = MAXIMUM(walker->live_until[block], until);
}

static int liveness_order_blocks(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

// Most values fill a good part of the stretch that they span, and then reading it beats sorting.
static void liveness_sort_touched(Walker *walker, uint32_t lowest) {
    uint32_t highest = lowest, count = 0;
    for (uint32_t i = 0; i < walker->touched_count; i++)
        highest = MAXIMUM(highest, walker->touched[i]);
    if ((highest - lowest) / 32 > walker->touched_count) {
        qsort(walker->touched, walker->touched_count, sizeof(uint32_t), liveness_order_blocks);
        return;
    }
    for (uint32_t block = lowest; block <= highest; block++)
        if (walker->live_until[block])
            walker->touched[count++] = block;
}

// Dominators come first in the order, so reaching a block before the definition's means invalid SSA.
static void liveness_walk(Walker *walker, const LiveValue *live, uint32_t definition) {
    const MachineFunction *function = walker->function;
    uint32_t home = walker->liveness.block_at[definition / 2];
    walker->touched_count = 0;
    liveness_reach(walker, home, definition + 1);
    for (const uint32_t *use = walker->liveness.uses + live->first_use;
         use < walker->liveness.uses + live->first_use + live->use_count; use++)
        liveness_reach(walker, walker->liveness.block_at[*use / 2], *use + 1);
    for (uint32_t i = 1; i < walker->touched_count; i++) {
        if (walker->touched[i] < home)
            failure_invalid(function->failure, "a definition does not dominate its uses");
        EdgeList edges = machine_edges_into(function, walker->touched[i]);
        walker->budget -= edges.count;
        for (uint32_t n = 0; n < edges.count; n++) {
            uint32_t from = function->edges[edges.numbers[n]].from;
            liveness_reach(walker, from, function->blocks[from].end * 2);
        }
    }
    liveness_sort_touched(walker, home);
}

static void liveness_build_ranges(Walker *walker, LiveValue *live, uint32_t definition) {
    const MachineBlock *blocks = walker->function->blocks;
    uint32_t count = 1;
    for (uint32_t i = 1; i < walker->touched_count; i++)
        count += walker->live_until[walker->touched[i - 1]] != blocks[walker->touched[i]].first * 2;
    Range *ranges = arena_allocate_uninitialized(walker->function->scratch, count * sizeof(Range));
    live->ranges = ranges;
    live->range_count = count;
    *ranges = (Range){definition, definition};
    for (uint32_t i = 0; i < walker->touched_count; i++) {
        uint32_t block = walker->touched[i];
        if (i && ranges->to != blocks[block].first * 2)
            (++ranges)->from = blocks[block].first * 2;
        ranges->to = walker->live_until[block];
        walker->live_until[block] = 0;
    }
}

static uint32_t *liveness_find_last_sources(const MachineFunction *function) {
    uint32_t *tree = ARENA_ARRAY(function->scratch, uint32_t, 2 * (size_t)function->block_count);
    for (const MachineEdge *edge = function->edges; edge < function->edges + function->ir->edges.count;
         edge++)
        tree[function->block_count + edge->to] = MAXIMUM(tree[function->block_count + edge->to], edge->from);
    for (size_t node = function->block_count; --node;)
        tree[node] = MAXIMUM(tree[2 * node], tree[2 * node + 1]);
    return tree;
}

// The last block with an edge to one from `first` to `last`; 0 if there is none.
static uint32_t liveness_last_source(const Walker *walker, uint32_t first, uint32_t last) {
    uint32_t found = 0, leaves = walker->function->block_count;
    for (uint32_t low = leaves + first, high = leaves + last + 1; low < high; low = (low + 1) / 2, high /= 2)
        found = MAXIMUM(found, MAXIMUM(walker->last_sources[low], walker->last_sources[high - 1]));
    return found;
}

// From the definition to the last use, and on to the last edge that leads back between them.
static void liveness_estimate_range(Walker *walker, LiveValue *live, uint32_t definition) {
    const MachineFunction *function = walker->function;
    const uint32_t *uses = walker->liveness.uses + live->first_use, *block_at = walker->liveness.block_at;
    uint32_t home = block_at[definition / 2], end = definition + 1;
    if (live->use_count && block_at[uses[0] / 2] < home)
        failure_invalid(function->failure, "a definition does not dominate its uses");
    if (live->use_count)
        end = MAXIMUM(end, uses[live->use_count - 1] + 1);
    if (!walker->last_sources)
        walker->last_sources = liveness_find_last_sources(function);
    for (int round = 0;; round++) {
        uint32_t source = liveness_last_source(walker, home + 1, block_at[(end - 1) / 2]);
        if (source <= home || function->blocks[source].end * 2 <= end)
            break;
        end = function->blocks[round < WIDENING_ROUNDS ? source : function->block_count - 1].end * 2;
    }
    live->ranges = arena_copy(function->scratch, &(Range){definition, end}, sizeof(Range));
    live->range_count = 1;
}

// Most values never leave their block, and need no walk.
static bool liveness_find_local_range(Walker *walker, LiveValue *live, uint32_t definition) {
    const uint32_t *uses = walker->liveness.uses + live->first_use, *block_at = walker->liveness.block_at;
    uint32_t first = live->use_count ? uses[0] : definition,
             last = live->use_count ? uses[live->use_count - 1] : definition;
    if (block_at[first / 2] != block_at[definition / 2] || block_at[last / 2] != block_at[definition / 2])
        return false;
    Range *range = arena_allocate_uninitialized(walker->function->scratch, sizeof *range);
    *range = (Range){definition, MAXIMUM(definition, last) + 1};
    live->ranges = range;
    live->range_count = 1;
    return true;
}

static void liveness_find_ranges(Walker *walker, LiveValue *live, uint32_t definition) {
    if (walker->budget <= 0) {
        liveness_estimate_range(walker, live, definition);
    } else if (!liveness_find_local_range(walker, live, definition)) {
        liveness_walk(walker, live, definition);
        liveness_build_ranges(walker, live, definition);
    }
    for (const Range *range = live->ranges; range < live->ranges + live->range_count; range++)
        live->crosses_call |=
            walker->calls_before[range->to / 2] > walker->calls_before[(range->from + 1) / 2];
}

Liveness liveness_analyze(const MachineFunction *function) {
    Arena *arena = function->scratch;
    size_t values = function->values.count, instructions = function->instructions.count;
    Walker walker = {
        .function = function,
        .liveness = {.values = arena_allocate_uninitialized(arena, values * sizeof(LiveValue)),
                     .block_at = ARENA_ARRAY(arena, uint32_t, instructions)},
        .definitions = ARENA_ARRAY(arena, uint32_t, values),
        .calls_before = ARENA_ARRAY(arena, uint32_t, instructions + 1),
        .live_until = ARENA_ARRAY(arena, uint32_t, function->block_count),
        .touched = ARENA_ARRAY(arena, uint32_t, function->block_count),
        .budget = LEAST_BUDGET + BUDGET_PER_INSTRUCTION * (int64_t)instructions,
    };
    liveness_list_uses(&walker);
    for (Value value = 1; value < values; value++)
        if (walker.definitions[value] != INDEX_NONE)
            liveness_find_ranges(&walker, &walker.liveness.values[value], walker.definitions[value]);
    return walker.liveness;
}

uint32_t liveness_next_use(const Liveness *liveness, Value value, uint32_t position) {
    const uint32_t *uses = liveness->uses + liveness->values[value].first_use;
    uint32_t low = 0, total = liveness->values[value].use_count;
    for (uint32_t high = total; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (uses[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < total ? uses[low] : INDEX_NONE;
}
