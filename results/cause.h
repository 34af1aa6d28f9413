// Failures grouped by cause: their phase, and their reason without what belongs to one test alone.
#ifndef RESULTS_CAUSE_H
#define RESULTS_CAUSE_H

#include "results/store.h"

// The reason with "..." for quoted text and paths, N for numbers, and no source position. Accepts NULL.
const char *cause_message(Arena *arena, const char *reason);
// The longest stretch of the reason that cause_message leaves as it is.
const char *cause_core(Arena *arena, const char *reason);

typedef struct Cause {
    Phase phase;
    const char *message;
    const char *reason; // if all its failures have the same; else the message
    size_t count;
    TextList tests; // each once
    VECTOR(const StepRecord *) steps;
    Table known_tests;
} Cause;

// Zero it and set `arena`, which owns the rest.
typedef struct Causes {
    Arena *arena;
    VECTOR(Cause *) list;
    Table by_key;
    size_t failures;
} Causes;

// Counts a result if it is a FAIL, a TIMEOUT or an ERROR. The step must outlast the causes, and its results
// must come together.
void causes_add(Causes *causes, const StepRecord *step, const Result *result);
// Adds the results of the steps, and sorts the list: the commonest first.
bool causes_read(Causes *causes, Store *store, int64_t run_id, const StepRecordList *steps, Error *error);
// NULL if the result was not counted.
const Cause *causes_find(const Causes *causes, const Result *result);

#endif
