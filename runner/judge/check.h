// The results of a test's checks, from what its attempt has left.
#ifndef RUNNER_JUDGE_CHECK_H
#define RUNNER_JUDGE_CHECK_H

#include "runner/judge/attempt.h"

// The test's own result, then one for each of Test.checks, then those that its run has reported.
typedef struct AttemptResults {
    VECTOR(Result) rows;
    bool output_differs;  // from what a check asks, even if that was expected
    bool has_listed_pass; // of a hosted test, once it is settled
} AttemptResults;

// The attempt's files must still exist. No list of known failures is applied.
AttemptResults check_judge(Arena *arena, const Attempt *attempt, const Result *own);

// A copy of the name that is not yet in the table, numbered if it comes again, as in "NAME #2". The arena
// owns both.
const char *check_take_name(Arena *arena, Table *taken, const char *name);

// Whether the cache may stand in for this run of the program.
static inline bool check_all_passed(const AttemptResults *results) {
    return results->rows.items[0].verdict == VERDICT_PASS && !results->output_differs;
}

#endif
