// Private to results/: a stored result is a row of integers. Texts and logs are ids in tables of their own.
#ifndef RESULTS_FIELDS_H
#define RESULTS_FIELDS_H

#include "results/result.h"

typedef enum Field {
    FIELD_VERDICT, // every result has one
    FIELD_PHASE,
    FIELD_REASON,
    FIELD_NOTES,
    FIELD_ORIGIN,
    FIELD_OTHERS,
    FIELD_COMMANDS,
    FIELD_LOG,
    FIELD_CODE_HASH,
    FIELD_METRICS, // plus a Metric
    // A row holds these three in its one column `flags`. A sheet keeps them apart, since each changes for
    // reasons of its own.
    FIELD_REUSED = FIELD_METRICS + METRIC_COUNT,
    FIELD_TIMINGS,
    FIELD_SPELLING,
    FIELD_COUNT
} Field;

enum { FIELD_FLAGS = FIELD_REUSED };

// The columns of the tables `results` and `sheets`, in the order of the fields.
#define FIELDS_COMMON \
    "verdict, phase, reason_id, notes_id, origin_id, others_id, commands_id, log_id, code_hash, compile_us," \
    " translate_us, link_us, run_us, text_bytes, instructions, iteration_ps, peak_memory"
#define FIELDS_OF_ROW FIELDS_COMMON ", flags"
#define FIELDS_OF_SHEET FIELDS_COMMON ", reused, timings, spelling"

typedef struct Row {
    int64_t test_id;
    Measure columns[FIELD_FLAGS + 1];
} Row;

#endif
