// Joins phis with their inputs, hottest edges first, as long as the members of a web are never live together.
#include "translator/codegen/liveness.h"

#include <stdlib.h>

typedef VECTOR(Range) RangeList;

typedef struct WebJoiner {
    const MachineFunction *function;
    LiveValue *values;
    RangeList *ranges; // of each web; the value's own until it is first joined
} WebJoiner;

static Value webs_find(LiveValue *values, Value value) {
    while (values[value].web != value)
        value = values[value].web = values[values[value].web].web;
    return value;
}

static RangeList *webs_ranges(WebJoiner *joiner, Value web) {
    RangeList *list = &joiner->ranges[web];
    // With no capacity, the list is copied before it is changed.
    if (!list->items)
        *list = (RangeList){(Range *)joiner->values[web].ranges, joiner->values[web].range_count, 0};
    return list;
}

static bool webs_meet(const RangeList *few, const RangeList *many) {
    VECTOR_EACH (range, few) {
        uint32_t index = liveness_search(many->items, (uint32_t)many->count, range->from);
        if (index < many->count && many->items[index].from < range->to)
            return true;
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

static void webs_join(WebJoiner *joiner, Value phi, Value input) {
    Value larger = webs_find(joiner->values, phi), smaller = webs_find(joiner->values, input);
    if (larger == smaller || joiner->function->values.items[input].kind != VALUE_ORDINARY)
        return;
    if (webs_ranges(joiner, larger)->count < webs_ranges(joiner, smaller)->count) {
        Value swapped = larger;
        larger = smaller;
        smaller = swapped;
    }
    if (webs_meet(&joiner->ranges[smaller], &joiner->ranges[larger]))
        return;
    webs_merge(joiner->function->arena, &joiner->ranges[larger], &joiner->ranges[smaller]);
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
            VECTOR_PUSH(function->arena, &edges, edge);
    if (!edges.count || function->may_resume)
        return;
    qsort(edges.items, edges.count, sizeof(const MachineEdge *), webs_order_edges);
    WebJoiner joiner = {function, liveness->values,
                        ARENA_ARRAY(function->arena, RangeList, function->values.count)};
    VECTOR_EACH (edge, &edges) {
        const MachineBlock *target = &function->blocks[(*edge)->to];
        for (uint32_t i = 0; i < target->phi_count; i++)
            webs_join(&joiner, target->phis[i], (*edge)->arguments[i]);
    }
    for (Value value = 0; value < function->values.count; value++)
        liveness->values[value].web = webs_find(liveness->values, value);
}
