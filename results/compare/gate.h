// What counts as a regression, where the user says so: --fail-on.
#ifndef RESULTS_COMPARE_GATE_H
#define RESULTS_COMPARE_GATE_H

#include "results/compare/compare.h"

// Ratios of after to before, which may be reached but not passed; 0 for no limit.
typedef struct GateLimit {
    double test, mean;
} GateLimit;

// A zeroed one lets everything through.
typedef struct Gate {
    bool verdicts;
    GateLimit limits[METRIC_COUNT];
} Gate;

// Adds "verdicts", "METRIC=PERCENT" or "mean:METRIC=PERCENT".
bool gate_add(Arena *arena, Gate *gate, const char *rule, Error *error);

// Replaces what the comparison calls regressions; an unfinished step stays one. Fails if none is left, and
// something that the gate asks about was not compared.
bool gate_apply(Arena *arena, const Gate *gate, Comparison *comparison, Error *error);

#endif
