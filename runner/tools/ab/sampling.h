// Decides what to measure next, and when to stop.
#ifndef RUNNER_TOOLS_AB_SAMPLING_H
#define RUNNER_TOOLS_AB_SAMPLING_H

#include "runner/tools/ab/study.h"

// One side of one subject, once. What could not be measured is 0.
typedef struct Sample {
    int64_t values[METRIC_COUNT], instructions[METRIC_COUNT];
    double seconds;        // on the wall clock, with all that led up to it
    const Result *failure; // if the test did not pass; it must outlast the study
} Sample;

typedef struct Sampler {
    void *self;
    // False ends the sampling.
    bool (*take)(void *self, const Subject *subject, size_t side, Sample *sample);
} Sampler;

// Samples the study's subjects until their figures are tight. No pair is begun once the budget is spent.
void sampling_run(Study *study, Sampler sampler, double budget_seconds, uint64_t seed);

#endif
