// Private to results/: one field of 128 consecutive tests. Equal strips are stored once, which is how nights
// share all that did not change.
#ifndef RESULTS_STRIP_H
#define RESULTS_STRIP_H

#include "results/database.h"
#include "results/fields.h"

enum { STRIP_LENGTH = 128, STRIP_FIRST_MARK = 128 };

typedef struct Strip {
    bool known[STRIP_LENGTH];
    int64_t values[STRIP_LENGTH]; // 0 unless known
} Strip;

static inline Measure strip_measure(const Strip *strip, size_t slot) {
    return (Measure){strip->known[slot], strip->values[slot]};
}

// Its id; 0 if it has no value.
int64_t strip_store(Store *store, Field field, const Strip *strip);
// Id 0 gives the empty strip.
void strip_load(Store *store, DatabaseSchema schema, Field field, int64_t id, Strip *strip);

#endif
