// Runs that go by revision change places only with others of their machine, so the rest keep theirs.
#include "results/order.h"

#include "results/query.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *order_digits(const char *revision) {
    return revision + (*revision == 'r' || *revision == 'v');
}

bool order_is_number(const char *revision) {
    const char *digits = order_digits(revision ? revision : "");
    return isdigit((unsigned char)*digits) && !digits[strspn(digits, "0123456789.")];
}

int order_compare_numbers(const char *a, const char *b) {
    return strverscmp(order_digits(a), order_digits(b));
}

static int order_compare_runs(const void *left, const void *right) {
    const RunRecord *a = left, *b = right;
    int order = order_compare_numbers(a->revision, b->revision);
    order = order ? order : strcmp(a->started, b->started);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static bool order_may_move(const RunRecord *run, const char *machine, Order order) {
    return run->revision && (run->imported || order == ORDER_OF_REVISIONS) &&
           text_equal(run->machine, machine);
}

static void order_by_revision(Arena *arena, RunRecordList *runs, const char *machine, Order order) {
    RunRecordList numbered = {0};
    VECTOR_EACH (run, runs) {
        if (!order_may_move(run, machine, order))
            continue;
        if (!order_is_number(run->revision))
            return;
        VECTOR_PUSH(arena, &numbered, *run);
    }
    if (!numbered.count)
        return;
    qsort(numbered.items, numbered.count, sizeof *numbered.items, order_compare_runs);
    const RunRecord *next = numbered.items;
    VECTOR_EACH (run, runs)
        if (order_may_move(run, machine, order))
            *run = *next++;
}

RunRecordList order_read_runs(Store *store, Arena *arena, Order order) {
    RunRecordList runs = {0};
    TextList machines = {0};
    sqlite3_stmt *row = database_query(store, QUERY_RUNS " WHERE status != ? OR ? ORDER BY started, id", "ii",
                                       (int64_t)RUN_RUNNING, (int64_t)(order == ORDER_OF_EVENTS));
    while (database_next(store, row)) {
        VECTOR_PUSH(arena, &runs, query_run(store, arena, row));
        if (!text_list_contains(&machines, VECTOR_LAST(&runs).machine))
            VECTOR_PUSH(&store->scratch, &machines, VECTOR_LAST(&runs).machine);
    }
    VECTOR_EACH (machine, &machines)
        order_by_revision(&store->scratch, &runs, *machine, order);
    return runs;
}
