// What history says: changes of level in every metric, failures and when they began, and flaky tests.
#ifndef RESULTS_TREND_TREND_H
#define RESULTS_TREND_TREND_H

#include "results/history.h"

// Positions are indices into the runs of a track, and so into the points of a series.
typedef struct Change {
    const Track *track;
    const char *test;
    Metric metric;
    uint32_t previous, position; // the last point at the old level, and the first at the new
    double before, after;        // the levels, in the stored unit
} Change;

// A test whose newest result is FAIL, TIMEOUT or ERROR.
typedef struct Failure {
    const Track *track;
    const char *test;
    Verdict verdict;
    uint32_t position; // the first of the unbroken failures
    uint32_t count;
    // In this track; failing that, with another compiler, other flags or on another machine; else zero.
    LastPass last_pass;
} Failure;

typedef struct Flake {
    const Track *track;
    const char *test;
    uint32_t flakes; // FLAKY verdicts, and failures that came and went for no reason in the code
    uint32_t count;  // of results
} Flake;

typedef VECTOR(Change) ChangeList;

// One run of a track, over all its tests.
typedef struct TrackTotal {
    Tally tally;
    // The geometric mean of the passing tests, relative to the track's first; 0 if nothing was measured. Each
    // test is set against its own earlier values, so tests that come and go do not move it.
    double means[METRIC_COUNT];
} TrackTotal;

typedef struct TrackTrend {
    TrackTotal *totals; // one for each run of the track
    ChangeList changes; // of the means; their `test` is NULL
} TrackTrend;

typedef struct Trend {
    RunRecordList runs;
    TrackList tracks;                       // those that were wanted
    TrackTrend *track_trends;               // one for each track
    ChangeList changes;                     // newest first, then largest first; at most TREND_CHANGE_LIMIT
    size_t change_count, size_change_count; // with those beyond the limit
    ChangeList mean_changes;                // of all tracks, in the same order
    VECTOR(Failure) failures;               // newest first
    VECTOR(Flake) flakes;                   // flakiest first
} Trend;

enum { TREND_CHANGE_LIMIT = 250000, TREND_MINIMUM_RUNS = 6 };
// More would slow the analysis of the runs since the last, and fewer would slow recording.
enum { TREND_RUNS_BETWEEN_CHECKPOINTS = 16 };

// One test in one track.
typedef struct TestTrend {
    const Track *track;
    const char *test;
    ChangeList changes; // all, by metric and position
    uint32_t position;  // of its latest result
    Verdict verdict;
    bool is_reused; // the track's newest run took its run time from the cache
} TestTrend;

// A zeroed query covers all history.
typedef struct TrendQuery {
    bool (*wants_track)(void *self, const Track *track);
    bool (*wants_test)(void *self, const char *test); // slow, as no checkpoint can help
    // Sees each test, track by track. It lasts only for the call, which must not use the store.
    void (*visit)(void *self, const TestTrend *test);
    void *self;
} TrendQuery;

// What is returned lives in `arena`. The runs and tracks are filled in before the first visit.
bool trend_analyze(Store *store, Arena *arena, const TrendQuery *query, Trend *trend, Error *error);

// Call it after changing runs, so that the next analysis need read only the last few. It changes no answer,
// and so gives up in silence if it cannot write.
void trend_save_progress(Store *store);

#endif
