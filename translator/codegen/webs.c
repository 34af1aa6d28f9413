// Joins phis with their inputs, hottest edges first, as long as the members of a web are never live together.
#include "translator/codegen/liveness.h"

#include <stdlib.h>

// The ranges of a web are in sorted runs, each more than twice as long as the one before it. With only one,
// a phi with thousands of inputs would shift them all for each.
typedef struct RangeList {
    Range *items;
    size_t count, capacity;
    struct RangeList *longer;
} RangeList;

typedef struct WebJoiner {
    const MachineFunction *function;
    LiveValue *values;
    RangeList **runs; // of each web; NULL until they are first needed
} WebJoiner;

static Value webs_find(LiveValue *values, Value value) {
    while (values[value].web != value)
        value = values[value].web = values[values[value].web].web;
    return value;
}

static size_t webs_count_ranges(WebJoiner *joiner, Value web) {
    // With no capacity, the list is copied before it is changed.
    if (!joiner->runs[web]) {
        joiner->runs[web] = ARENA_NEW(joiner->function->scratch, RangeList);
        joiner->runs[web]->items = (Range *)joiner->values[web].ranges;
        joiner->runs[web]->count = joiner->values[web].range_count;
    }
    size_t count = 0;
    for (const RangeList *run = joiner->runs[web]; run; run = run->longer)
        count += run->count;
    return count;
}

static bool webs_meet(const RangeList *few, const RangeList *many) {
    for (; many; many = many->longer) {
        VECTOR_EACH (range, few) {
            uint32_t index = liveness_search(many->items, (uint32_t)many->count, range->from);
            if (index < many->count && many->items[index].from < range->to)
                return true;
        }
    }
    return false;
}

static void webs_merge(Arena *arena, RangeList *into, const RangeList *added) {
    size_t own = into->count, other = added->count;
    VECTOR_RESERVE(arena, into, own + other);
    into->count += other;
    for (size_t next = into->count; other;)
        into->items[--next] = own && into->items[own - 1].from > added->items[other - 1].from
                                  ? into->items[--own]
                                  : added->items[--other];
}

// Returns the shortest run of the whole.
static RangeList *webs_add_run(Arena *arena, RangeList *runs, RangeList *added) {
    for (; runs && runs->count <= 2 * added->count; added = runs, runs = runs->longer)
        webs_merge(arena, runs, added);
    added->longer = runs;
    return added;
}

static void webs_join(WebJoiner *joiner, Value phi, Value input) {
    Value larger = webs_find(joiner->values, phi), smaller = webs_find(joiner->values, input);
    if (larger == smaller || joiner->function->values.items[input].kind != VALUE_ORDINARY)
        return;
    if (webs_count_ranges(joiner, larger) < webs_count_ranges(joiner, smaller)) {
        Value swapped = larger;
        larger = smaller;
        smaller = swapped;
    }
    for (const RangeList *run = joiner->runs[smaller]; run; run = run->longer)
        if (webs_meet(run, joiner->runs[larger]))
            return;
    for (RangeList *run = joiner->runs[smaller], *next; run; run = next) {
        next = run->longer;
        joiner->runs[larger] = webs_add_run(joiner->function->scratch, joiner->runs[larger], run);
    }
    joiner->values[smaller].web = larger;
}

static int webs_order_edges(const void *first, const void *second) {
    const MachineEdge *a = *(const MachineEdge *const *)first, *b = *(const MachineEdge *const *)second;
    return a->frequency != b->frequency ? (a->frequency < b->frequency) - (a->frequency > b->frequency)
                                        : (a > b) - (a < b);
}

void liveness_join_webs(const MachineFunction *function, Liveness *liveness) {
    VECTOR(const MachineEdge *) edges = {0};
    for (const MachineEdge *edge = function->edges; edge < function->edges + function->ir->edges.count;
         edge++)
        if (function->blocks[edge->to].phi_count)
            VECTOR_PUSH(function->scratch, &edges, edge);
    if (!edges.count || function->may_resume)
        return;
    qsort(edges.items, edges.count, sizeof(const MachineEdge *), webs_order_edges);
    WebJoiner joiner = {function, liveness->values,
                        ARENA_ARRAY(function->scratch, RangeList *, function->values.count)};
    VECTOR_EACH (edge, &edges) {
        const MachineBlock *target = &function->blocks[(*edge)->to];
        for (uint32_t i = 0; i < target->phi_count; i++)
            webs_join(&joiner, target->phis[i], (*edge)->arguments[i]);
    }
    for (Value value = 0; value < function->values.count; value++)
        liveness->values[value].web = webs_find(liveness->values, value);
}
