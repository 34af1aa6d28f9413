// Seeded timings: 1% of Gaussian noise, and 2% of samples inflated by up to 50%.
#ifndef BENCH_HISTORY_NOISE_H
#define BENCH_HISTORY_NOISE_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct Noise {
    unsigned short state[3];
} Noise;

static inline Noise noise_from_seed(unsigned seed) {
    return (Noise){{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}};
}

// From 0 to below 1.
static inline double noise_uniform(Noise *noise) {
    return erand48(noise->state);
}

// A sample of a time, in whole microseconds as the store keeps it.
static inline int64_t noise_sample(Noise *noise, double microseconds) {
    double radius = sqrt(-2 * log(1 - noise_uniform(noise)));
    double factor = 1 + 0.01 * radius * cos(2 * M_PI * noise_uniform(noise));
    if (noise_uniform(noise) < 0.02)
        factor *= 1 + 0.5 * noise_uniform(noise);
    return llround(microseconds * factor);
}

#endif
