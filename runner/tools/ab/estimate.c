// A test's estimate is a trimmed mean, with Tukey and McLaughlin's standard error. The interval is a
// confidence sequence: Student's likelihood ratio, averaged over a normal prior on the effect, is a
// martingale, and so by Ville's inequality it ever reaches 1 / risk with no more than that chance. That is
// exact for one untrimmed normal series; for trimming and for means, the unit tests count the misses.
#include "runner/tools/ab/estimate.h"

#include "support/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

// A fifth, rounded, goes from each end, as long as two are left.
enum { ESTIMATE_TRIMMED_SHARE = 5, ESTIMATE_LEAST_TRIMMED_COUNT = 4 };

// The prior's variance, in units of a sample's. Any value is sound. A wide one lets a few samples show a
// large change, and costs long series little.
static const double ESTIMATE_PRIOR_VARIANCE = 25;

static double estimate_square(double value) {
    return value * value;
}

static int estimate_compare(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

Estimate estimate_of_samples(double *samples, size_t count) {
    if (count < 2)
        return (Estimate){count ? *samples : 0, .length = (double)count};
    qsort(samples, count, sizeof *samples, estimate_compare);
    size_t cut = count < ESTIMATE_LEAST_TRIMMED_COUNT
                     ? 0
                     : (count + ESTIMATE_TRIMMED_SHARE / 2) / ESTIMATE_TRIMMED_SHARE;
    double low = samples[cut], high = samples[count - 1 - cut], kept = (double)(count - 2 * cut);
    double sum = 0, squares = 0;
    for (size_t i = cut; i < count - cut; i++)
        sum += samples[i];
    double winsorized = (sum + (double)cut * (low + high)) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += estimate_square(fmin(fmax(samples[i], low), high) - winsorized);
    return (Estimate){sum / kept, sqrt(squares / (kept * (kept - 1))), kept - 1, kept};
}

// The tests themselves are the samples. Their scatter holds the noise, and also how much they truly differ.
static Estimate estimate_between(const Estimate *tests, size_t count) {
    double sum = 0, squares = 0, sampled = 0;
    for (size_t i = 0; i < count; i++)
        sum += tests[i].centre, sampled += tests[i].length > 0;
    if (sampled < 2)
        return (Estimate){sum, .length = sampled};
    for (size_t i = 0; i < count; i++)
        squares += tests[i].length > 0 ? estimate_square(tests[i].centre - sum / sampled) : 0;
    return (Estimate){sum / sampled, sqrt(squares / (sampled * (sampled - 1))), sampled - 1, sampled};
}

// The degrees of freedom are Satterthwaite's, in Welch's form for short series.
static Estimate estimate_within(const Estimate *tests, size_t count) {
    double sum = 0, variance = 0, doubt = 0, degrees = 0, length = 0, total = (double)count;
    for (size_t i = 0; i < count; i++) {
        sum += tests[i].centre;
        variance += estimate_square(tests[i].error);
        doubt += pow(tests[i].error, 4) / (tests[i].degrees + 2);
        degrees += tests[i].degrees;
        length += tests[i].length;
    }
    degrees = doubt > 0 ? fmin(estimate_square(variance) / doubt - 2, degrees) : degrees;
    return (Estimate){sum / total, sqrt(variance) / total, degrees, length / total};
}

Estimate estimate_of_mean(const Estimate *tests, size_t count) {
    bool knows_errors = count > 0;
    for (size_t i = 0; i < count; i++)
        knows_errors &= tests[i].degrees > 0;
    return (knows_errors ? estimate_within : estimate_between)(tests, count);
}

double estimate_radius(Estimate estimate, double risk) {
    if (estimate.degrees <= 0)
        return INFINITY;
    double shrinkage = 1 / (1 + ESTIMATE_PRIOR_VARIANCE * estimate.length);
    double bound = pow(estimate_square(risk) * shrinkage, 1 / (estimate.degrees + 1));
    return bound > shrinkage ? estimate.error * sqrt(estimate.degrees * (1 - bound) / (bound - shrinkage))
                             : INFINITY;
}
