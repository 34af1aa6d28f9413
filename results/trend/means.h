// Private to results/trend/: the geometric means of one track, gathered a series at a time.
#ifndef RESULTS_TREND_MEANS_H
#define RESULTS_TREND_MEANS_H

#include "results/trend/tape.h"
#include "results/trend/trend.h"

// One metric in one run.
typedef struct MeanLink {
    double movement;   // the sum of the logarithms by which tests moved since they were last measured
    uint32_t members;  // tests that were measured before, and still belong to the track
    uint32_t measured; // tests that this run measured
    bool code_changed; // or is not known, in any of them
} MeanLink;

// One metric of one test, as it was last measured.
typedef struct MeanMember {
    int64_t value; // 0 if it never was
    double logarithm;
    int64_t code_hash;
    unsigned timing;
} MeanMember;

// Zero it, and call means_begin.
typedef struct Means {
    const Track *track;
    MeanLink *links[METRIC_COUNT];
    bool *whole; // by position: the run left no test out
} Means;

void means_begin(Means *means, Arena *arena, const Track *track);

// For each run, before any means_add.
static inline void means_count_member(Means *means, const MeanMember *member, Metric metric,
                                      const Point *point, size_t position) {
    means->links[metric][position].members += member->value && (point->present || !means->whole[position]);
}

// For each run that has a usable value, whose logarithm is given.
void means_add(Means *means, MeanMember *member, Metric metric, const Point *point, size_t position,
               double logarithm);
void means_transfer_member(MeanMember *member, Tape *tape);
void means_transfer_links(Means *means, Tape *tape, size_t position);
// Fills in the means of the totals, and their changes.
void means_end(const Means *means, Arena *arena, TrackTrend *trend);

#endif
