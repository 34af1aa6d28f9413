// Private to results/: the column results.flags. Bit 0 is Result.reused. Then come four bits, one for each
// time, for each TIMING_ flag in turn, so that a result that was timed afresh needs one byte. Above
// those are Result.is_repeat and Result.trailing_spaces.
#ifndef RESULTS_FLAGS_H
#define RESULTS_FLAGS_H

#include "results/result.h"

enum {
    FLAGS_REPEAT_BIT = 13,
    FLAGS_SPACES_BIT = 14,
    FLAGS_TIMINGS = 0x1ffe,
    FLAGS_ALL_TIMES_REUSED = 0x1e00
};

static inline unsigned flags_pack(const Result *result) {
    unsigned flags = result->reused | (unsigned)result->is_repeat << FLAGS_REPEAT_BIT |
                     (unsigned)result->trailing_spaces << FLAGS_SPACES_BIT;
    for (unsigned metric = 0; metric < METRIC_TIME_COUNT; metric++) {
        unsigned timing = result_timing(result, metric);
        flags |= ((timing & TIMING_WARM) | (timing & TIMING_ALONE) << 3 | (timing & TIMING_REUSED) << 6)
                 << (1 + metric);
    }
    return flags;
}

static inline uint8_t flags_timing(unsigned flags, unsigned metric) {
    unsigned bits = flags >> (1 + metric);
    return (uint8_t)((bits & TIMING_WARM) | (bits >> 3 & TIMING_ALONE) | (bits >> 6 & TIMING_REUSED));
}

static inline void flags_unpack(unsigned flags, Result *result) {
    result->reused = flags & 1;
    result->is_repeat = flags >> FLAGS_REPEAT_BIT & 1;
    result->trailing_spaces = (uint8_t)(flags >> FLAGS_SPACES_BIT);
    for (unsigned metric = 0; metric < METRIC_TIME_COUNT; metric++)
        result->timings[metric] = flags_timing(flags, metric);
}

#endif
