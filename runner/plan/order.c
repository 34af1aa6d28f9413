// Costs come from the database. It only decides an order, so one that cannot be read is no error here.
#include "runner/plan/order.h"

#include "suites/common/tests.h"

#include <stdlib.h>
#include <string.h>

typedef struct OrderEntry {
    int64_t cost; // 0 if unknown
    size_t position;
    const char *name;
} OrderEntry;

// A worker goes back in its harness's order only at a cost, so only tests that take long enough leave it.
static int64_t order_class(int64_t cost) {
    static const int64_t LEAST[] = {5000000, 60000000};
    return 1 + (cost >= LEAST[0]) + (cost >= LEAST[1]);
}

static int order_compare(const void *left, const void *right) {
    const OrderEntry *a = left, *b = right;
    if (a->cost == b->cost)
        return a->position < b->position ? -1 : 1;
    return !a->cost || (b->cost && a->cost > b->cost) ? -1 : 1;
}

// Back ends run side by side, so the longest chain is what can hold up the end.
static void order_read_costs(Store *store, const StepRecord *step, OrderEntry *entries, size_t count) {
    Arena arena = {0};
    Table costs = {0};
    store_read_costs(store, &arena, step, &costs, &(Error){""});
    for (OrderEntry *entry = entries; entry < entries + count; entry++) {
        const Cost *cost = table_get(&costs, entry->name);
        int64_t total = 1;
        for (size_t i = 0; cost && i < METRIC_TIME_COUNT; i++)
            total += cost->times[i];
        if (cost)
            entry->cost = MAXIMUM(entry->cost, total);
    }
    arena_release(&arena);
}

// In place, one cycle of the permutation at a time: the list may be most of the runner's memory.
static void order_arrange(TestList *tests, OrderEntry *entries) {
    for (size_t start = 0; start < tests->count; start++) {
        Test first = tests->items[start];
        for (size_t to = start, from; (from = entries[to].position) != to; to = from) {
            tests->items[to] = from == start ? first : tests->items[from];
            entries[to].position = to;
        }
    }
}

void order_longest_first(Store *store, const StepRecord *steps, size_t step_count, TestList *tests) {
    Arena arena = {0};
    OrderEntry *entries = ARENA_ARRAY(&arena, OrderEntry, tests->count);
    for (size_t i = 0; i < tests->count; i++)
        entries[i] = (OrderEntry){
            0, i, tests_origin(&tests->items[i]) ? tests->items[i].extras->origin : tests->items[i].name};
    for (size_t i = 0; i < step_count; i++)
        order_read_costs(store, &steps[i], entries, tests->count);
    for (size_t i = 0; i < tests->count; i++)
        if (tests_origin(&tests->items[i]))
            entries[i].cost =
                entries[i].cost || strchr(entries[i].name, '=') ? order_class(entries[i].cost) : 0;
    qsort(entries, tests->count, sizeof *entries, order_compare);
    order_arrange(tests, entries);
    arena_release(&arena);
}
