// Finding where a series of measurements moves from one level to another.
#ifndef RESULTS_TREND_DETECTOR_H
#define RESULTS_TREND_DETECTOR_H

#include "results/result.h"

typedef struct Observation {
    double logarithm; // of the value: noise is relative, so a 4 ms test is treated as a 4 s one is
    bool same_code;   // as the observation before, so that a shift here is the machine's doing
} Observation;

typedef struct Shift {
    size_t index;         // the first observation at the new level
    double before, after; // as logarithms
} Shift;

typedef VECTOR(Shift) ShiftList;

// The shifts, in order, in a metric that has noise. They live in `arena`, with the working storage.
ShiftList detector_find_shifts(Arena *arena, Metric metric, const Observation *observations, size_t count);

#endif
