// The latest observations of one series. When the window fills, the changes in its older part are settled for
// good, and that part is dropped. So a new night costs the same however long the history is.
#ifndef RESULTS_TREND_WINDOW_H
#define RESULTS_TREND_WINDOW_H

#include "results/trend/detector.h"
#include "results/trend/tape.h"
#include "results/trend/trend.h"

// A change is settled only with a margin of observations after it, and was looked for with as many before it.
enum { WINDOW_LENGTH = 96, WINDOW_MARGIN = 24 };

// It is empty if `count` is 0, whatever the rest holds.
typedef struct Window {
    uint32_t count;
    int64_t code_hash; // of the last
    int64_t values[WINDOW_LENGTH];
    uint32_t positions[WINDOW_LENGTH];
    Observation observations[WINDOW_LENGTH];
} Window;

typedef struct WindowEntry {
    int64_t value; // above 0
    double logarithm;
    int64_t code_hash; // 0 if unknown
    uint32_t position;
} WindowEntry;

// These two append to `changes`, without a track or a test. `arena` holds those, and working storage.
void window_add(Window *window, Arena *arena, Metric metric, WindowEntry entry, ChangeList *changes);
// Those that are not settled yet.
void window_find_changes(const Window *window, Arena *arena, Metric metric, ChangeList *changes);

// Its positions are below `run_count`.
void window_transfer(Window *window, Tape *tape, size_t run_count);

#endif
