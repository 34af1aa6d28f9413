// Private to results/: the results that one step has for 128 consecutive test ids. A sheet reads the same
// whether its run is packed or still lies in rows.
#ifndef RESULTS_SHEET_H
#define RESULTS_SHEET_H

#include "results/flags.h"
#include "results/strip.h"

// Below this number, a sheet's test ids cannot overflow.
#define SHEET_NUMBER_LIMIT (INT64_MAX / STRIP_LENGTH - 1)

// It keeps the strips that it has read, so it must not outlast its transaction.
typedef struct Sheet {
    Store *store;
    DatabaseSchema schema;
    int64_t run_id, step_id, number;
    int64_t strip_ids[FIELD_COUNT]; // all 0 if it lies in rows
    int64_t loaded_ids[FIELD_COUNT];
    bool has_loaded_rows;
    Strip strips[FIELD_COUNT];
} Sheet;

static inline int64_t sheet_test_id(const Sheet *sheet, size_t slot) {
    return sheet->number * STRIP_LENGTH + (int64_t)slot;
}

// Reading.

void sheet_begin(Sheet *sheet, Store *store, DatabaseSchema schema);
// One of the main schema.
Sheet *sheet_new(Arena *arena, Store *store);
// Goes to the step's first sheet from that number up. False if there is none.
bool sheet_seek(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t number);
// The same, but goes on into the run's later steps.
bool sheet_seek_in_run(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t number);
// Goes to the sheet that has this result. False if there is none.
bool sheet_find(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t test_id);

// Verdicts and phases are within their ranges.
const Strip *sheet_strip(Sheet *sheet, Field field);

typedef struct SheetFlags {
    const Strip *reused, *timings, *spelling;
} SheetFlags;

SheetFlags sheet_flags(Sheet *sheet);

// All the times of a reused result are usually reused. They are stored as the difference from that, so that a
// check without measurements needs no entry.
static inline unsigned sheet_usual_timings(bool reused) {
    return reused ? FLAGS_ALL_TIMES_REUSED : 0;
}

// See flags.h.
static inline unsigned sheet_flags_at(SheetFlags flags, size_t slot) {
    bool reused = flags.reused->known[slot];
    return reused | ((unsigned)flags.timings->values[slot] ^ sheet_usual_timings(reused)) |
           (unsigned)flags.spelling->values[slot] << FLAGS_REPEAT_BIT;
}

#define SHEET_EACH(sheet, run_id, step_id) \
    for (int64_t sheet_lowest = 0; sheet_seek(sheet, run_id, step_id, sheet_lowest); \
         sheet_lowest = (sheet)->number + 1)

// Writing.

void sheet_clear(Sheet *sheet, int64_t run_id, int64_t step_id, int64_t number);
void sheet_set_row(Sheet *sheet, const Row *row);
// Sets the rows that the table `results` has for it.
void sheet_load_rows(Sheet *sheet);
// Stores what was set, packed.
void sheet_store(Sheet *sheet);

#endif
