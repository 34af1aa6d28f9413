// Costs come from the database. It only decides an order and an estimate, so one that cannot be read is no
// error here.
#include "runner/plan/order.h"

#include "suites/common/tests.h"

#include <stdlib.h>
#include <string.h>

typedef struct OrderEntry {
    int64_t cost; // 0 if unknown
    size_t position;
    int64_t microseconds;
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

static const char *order_name(const Test *test) {
    return tests_origin(test) ? test->extras->origin : test->name;
}

// Back ends run side by side, so the longest chain is what can hold up the end.
int64_t *order_read_costs(Store *store, Arena *arena, const StepRecord *steps, size_t step_count,
                          const TestList *tests) {
    int64_t *longest = ARENA_ARRAY(arena, int64_t, tests->count);
    for (const StepRecord *step = steps; step < steps + step_count; step++) {
        Arena scratch = {0};
        Table costs = {0};
        store_read_costs(store, &scratch, step, &costs, &(Error){""});
        for (size_t i = 0; i < tests->count; i++) {
            const Cost *cost = table_get(&costs, order_name(&tests->items[i]));
            int64_t total = cost != NULL;
            for (size_t metric = 0; cost && metric < METRIC_TIME_COUNT; metric++)
                total += cost->times[metric];
            longest[i] = MAXIMUM(longest[i], total);
        }
        arena_release(&scratch);
    }
    return longest;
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

void order_longest_first(TestList *tests, int64_t *costs) {
    Arena arena = {0};
    OrderEntry *entries = ARENA_ARRAY(&arena, OrderEntry, tests->count);
    for (size_t i = 0; i < tests->count; i++) {
        const Test *test = &tests->items[i];
        bool has_class = tests_origin(test) && (costs[i] || strchr(order_name(test), '='));
        entries[i] = (OrderEntry){has_class ? order_class(costs[i]) : costs[i], i, costs[i]};
    }
    qsort(entries, tests->count, sizeof *entries, order_compare);
    for (size_t i = 0; i < tests->count; i++)
        costs[i] = entries[i].microseconds;
    order_arrange(tests, entries);
    arena_release(&arena);
}
