// All results over time, as one series for each machine, configuration and test.
#ifndef RESULTS_HISTORY_H
#define RESULTS_HISTORY_H

#include "results/store.h"

// The runs that have ended, oldest first. Where all the revisions that a machine's runs give are numbers,
// such as 1234, r1234 or 14.0.6, those runs are in order of revision; all else goes by the time it started.
bool history_read_runs(Store *store, Arena *arena, RunRecordList *runs, Error *error);

// One suite in one configuration on one machine.
typedef struct Track {
    const char *machine;
    StepRecord step;                // only its id, suite and configuration
    VECTOR(const RunRecord *) runs; // that have the step, oldest first
    struct PassSearch *search;      // history_find_passes goes on from where it last stopped
} Track;

typedef VECTOR(Track) TrackList;

// The tracks point into `runs`.
bool history_read_tracks(Store *store, Arena *arena, const RunRecordList *runs, TrackList *tracks,
                         Error *error);

// A run in which a test passed.
typedef struct LastPass {
    const Track *track;
    const RunRecord *run;
} LastPass;

typedef VECTOR(LastPass) LastPassList;

// How the pass's track differs from `track`, as " with gcc-12", " without flags" or " on bot2"; else "".
const char *history_describe_pass(Arena *arena, const LastPass *pass, const Track *track);

// The test's latest pass in each of the tracks that differ from `step` on `machine` at most in the compiler,
// the flags and the machine. Those with the same flags come first, then those of the same machine, then the
// later.
bool history_find_passes(Store *store, Arena *arena, const TrackList *tracks, const char *machine,
                         const StepRecord *step, const char *test, LastPassList *passes, Error *error);

// The runs in which the step built the very program that it built in `run_id`, and that program passed.
bool history_find_same_program(Store *store, Arena *arena, int64_t run_id, int64_t step_id, const char *test,
                               RunRecordList *runs, Error *error);

enum { POINT_UNKNOWN = -1 };

// What one run says about one test.
typedef struct Point {
    int64_t values[METRIC_COUNT]; // POINT_UNKNOWN unless that run measured it
    int64_t code_hash;            // 0 if unknown
    uint8_t timings[METRIC_TIME_COUNT];
    uint8_t verdict;
    bool present; // if not, the rest is zero
} Point;

static inline unsigned point_timing(const Point *point, Metric metric) {
    return metric_timing(point->timings, metric);
}

static inline bool point_same_code(const Point *a, const Point *b) {
    return a->code_hash && a->code_hash == b->code_hash;
}

#endif
