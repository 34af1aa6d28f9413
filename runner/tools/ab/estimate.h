// Robust estimates from paired samples, with intervals that hold whenever the sampling stops. A sample is the
// logarithm of B over A.
#ifndef RUNNER_TOOLS_AB_ESTIMATE_H
#define RUNNER_TOOLS_AB_ESTIMATE_H

#include <stddef.h>

typedef struct Estimate {
    double centre;
    double error;   // the standard error
    double degrees; // of freedom; 0 if the error is not known
    double length;  // how many samples each of its series has, which bounds how often it was looked at
} Estimate;

// From one test's samples, which it sorts.
Estimate estimate_of_samples(double *samples, size_t count);

// The mean over some tests. Those with no sample must have been left out by chance.
Estimate estimate_of_mean(const Estimate *tests, size_t count);

// Half the width of the interval; infinite if the samples are too few. `risk` is the chance that the interval
// misses the truth at any time while samples are added.
double estimate_radius(Estimate estimate, double risk);

#endif
