// Private to results/: which of two runs is the later.
#ifndef RESULTS_ORDER_H
#define RESULTS_ORDER_H

#include "results/store.h"

// Such as 1234, r1234 or 14.0.6. Accepts NULL.
bool order_is_number(const char *revision);
// Of two such revisions, as strcmp.
int order_compare_numbers(const char *a, const char *b);

// Runs go by their start. But where all of a machine's revisions are numbers, some go by those.
typedef enum Order {
    ORDER_OF_EVENTS,    // only imported runs do: a file's date is often that of a copy
    ORDER_OF_REVISIONS, // all do, and runs that are still going are left out
} Order;

// Oldest first.
RunRecordList order_read_runs(Store *store, Arena *arena, Order order);

#endif
