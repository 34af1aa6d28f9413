// From the results of an attempt to their verdicts, by what is expected and by what earlier attempts gave.
#ifndef RUNNER_JUDGE_VERDICT_H
#define RUNNER_JUDGE_VERDICT_H

#include "runner/judge/check.h"
#include "runner/judge/known_failures.h"

typedef struct Expectations {
    const KnownFailureIndex *known_failures;
    Attributes attributes; // of the configuration
    bool by_translator;    // see known_failures_apply
} Expectations;

// `earlier` has the verdicts of the attempts so far, and no rows at first. True if another attempt could
// change something.
bool verdict_settle(Arena *arena, const Attempt *attempt, const Expectations *expectations,
                    const AttemptResults *earlier, AttemptResults *results);

#endif
