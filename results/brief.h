// The numbers of a step's results, without names or logs: the quickest way to read a whole step.
// An id stays the same for as long as some run has what it stands for.
#ifndef RESULTS_BRIEF_H
#define RESULTS_BRIEF_H

#include "results/store.h"

// Fewer say nothing of how far a time scatters.
enum { BRIEF_ENOUGH_SAMPLES = 3 };

// The fields that it shares with Result mean the same.
typedef struct BriefResult {
    int64_t test_id;
    Verdict verdict;
    Phase phase;
    bool reused;
    Measure metrics[METRIC_COUNT];
    uint8_t timings[METRIC_TIME_COUNT];
    Measure code_hash;
    int64_t reason_id, origin_id;          // 0 for none
    int64_t largest_samples[METRIC_COUNT]; // 0 without enough samples
} BriefResult;

// Both go in order of id. Of the store, a visitor may use only the two functions below them.
bool brief_visit_step(Store *store, int64_t run_id, int64_t step_id,
                      void (*visit)(void *self, const BriefResult *result), void *self, Error *error);
bool brief_visit_names(Store *store, int64_t lowest_id,
                       void (*visit)(void *self, int64_t id, const char *name), void *self, Error *error);

// A failure gives "", and is reported by the visit in hand, or else by the next call that takes an Error.
const char *brief_name(Store *store, Arena *arena, int64_t test_id);
// NULL for id 0. It hides no secret, which the reason of a result without an origin may hold.
const char *brief_message(Store *store, Arena *arena, int64_t id);

#endif
