// rand and random, as the additive generator x[n] = x[n - 3] + x[n - 31]. That is glibc's sequence, which
// programs' reference outputs often depend on.
#include <stdint.h>
#include <stdlib.h>

enum { RANDOM_LONG_LAG = 31, RANDOM_SHORT_LAG = 3, RANDOM_DISCARDED = 10 * RANDOM_LONG_LAG };

static struct {
    uint32_t words[RANDOM_LONG_LAG];
    unsigned recent; // the index of x[n - 3]
    _Bool is_seeded;
} random_state;

static uint32_t random_step(void) {
    unsigned recent = random_state.recent, oldest = recent + RANDOM_SHORT_LAG;
    oldest -= oldest >= RANDOM_LONG_LAG ? RANDOM_LONG_LAG : 0;
    random_state.recent = recent + 1 < RANDOM_LONG_LAG ? recent + 1 : 0;
    return random_state.words[oldest] += random_state.words[recent];
}

static void random_seed(unsigned seed) {
    int32_t word = seed ? (int32_t)seed : 1;
    for (int i = 0; i < RANDOM_LONG_LAG; i++) {
        random_state.words[i] = (uint32_t)word;
        word = (int32_t)((int64_t)word * 16807 % INT32_MAX);
        word += word < 0 ? INT32_MAX : 0;
    }
    random_state.recent = 0;
    random_state.is_seeded = 1;
    for (int i = 0; i < RANDOM_DISCARDED; i++)
        random_step();
}

static int random_next(void) {
    if (!random_state.is_seeded)
        random_seed(1);
    return (int)(random_step() >> 1);
}

// None calls another, since a program may define any of these names for itself.
int rand(void) {
    return random_next();
}

long random(void) {
    return random_next();
}

void srand(unsigned seed) {
    random_seed(seed);
}

void srandom(unsigned seed) {
    random_seed(seed);
}
