// What -timing and -szstats report. Each function keeps its own, and they are summed afterwards.
#ifndef TRANSLATOR_STATISTICS_H
#define TRANSLATOR_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum Stage {
    STAGE_READ_MODULE,
    STAGE_READ,
    STAGE_LEGALIZE,
    STAGE_SELECT,
    STAGE_ALLOCATE,
    STAGE_ENCODE,
    STAGE_PLACE,
    STAGE_VARIABLES,
    STAGE_WRITE,
    STAGE_COUNT
} Stage;

typedef enum Counter {
    COUNTER_FUNCTIONS,
    COUNTER_SOURCE,
    COUNTER_LEGAL,
    COUNTER_MACHINE,
    COUNTER_MOVES,
    COUNTER_CODE_BYTES,
    COUNTER_COUNT
} Counter;

typedef struct Statistics {
    bool is_timing; // reading the clock costs as much as translating an instruction
    int64_t mark, nanoseconds[STAGE_COUNT];
    uint64_t counters[COUNTER_COUNT];
} Statistics;

// The clock is the calling thread's CPU time. A stage is charged with the time since the last start or
// charge.
void statistics_start(Statistics *statistics);
void statistics_charge(Statistics *statistics, Stage stage);
void statistics_add(Statistics *total, const Statistics *part);

void statistics_print_times(FILE *stream, const Statistics *statistics);
void statistics_print_counters(FILE *stream, const Statistics *statistics);

#endif
