// Private to results/trend/: what the verdicts of one series say, gathered a run at a time.
#ifndef RESULTS_TREND_VERDICTS_H
#define RESULTS_TREND_VERDICTS_H

#include "results/trend/tape.h"
#include "results/trend/trend.h"

// Zero it to begin.
typedef struct VerdictHistory {
    uint32_t count;    // of results
    uint32_t position; // of the latest
    Verdict verdict;
    bool is_reused; // its run time

    uint32_t failing_position, failing_count; // of the unbroken failures up to the latest, expected or not
    bool has_passed;
    uint32_t pass_position;

    uint32_t flakes, suspected_flakes;
    uint32_t streak; // of FAIL and TIMEOUT since the last pass
    int64_t pass_hash, failure_hash;
} VerdictHistory;

// The point is present.
void verdicts_add(VerdictHistory *history, const Point *point, uint32_t position);
// Its positions are below `run_count`.
void verdicts_transfer(VerdictHistory *history, Tape *tape, size_t run_count);

// A whole run has lacked the test since its latest result.
bool verdicts_is_gone(const VerdictHistory *history, const Track *track);
// These two do not fill in the test's name. False unless the test is still there, and still fails.
bool verdicts_find_failure(const VerdictHistory *history, const Track *track, Failure *failure);
// False unless the test is flaky.
bool verdicts_find_flake(const VerdictHistory *history, const Track *track, Flake *flake);

#endif
