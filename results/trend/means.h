// Private to results/trend/: the geometric means of one track, gathered a series at a time.
#ifndef RESULTS_TREND_MEANS_H
#define RESULTS_TREND_MEANS_H

#include "results/trend/trend.h"

// One metric in one run.
typedef struct MeanLink {
    double movement;   // the sum of the logarithms by which tests moved since they were last measured
    uint32_t members;  // tests that were measured before, and still belong to the track
    uint32_t measured; // tests that this run measured
    bool code_changed; // or is not known, in any of them
} MeanLink;

// Zero it, and call means_begin.
typedef struct Means {
    const Track *track;
    MeanLink *links[METRIC_COUNT];
    bool *whole; // by position: the run left no test out
} Means;

void means_begin(Means *means, Arena *arena, const Track *track);
// `logarithms` has one for each point, NAN where there is no usable value.
void means_add(Means *means, const Series *series, Metric metric, const double *logarithms);
// Fills in the means of the totals, and their changes.
void means_end(const Means *means, Arena *arena, TrackTrend *trend);

#endif
