// Finds which of many suspects a failure needs, by trying subsets of them.
#ifndef RUNNER_TOOLS_TRIAGE_BISECT_H
#define RUNNER_TOOLS_TRIAGE_BISECT_H

#include "support/arena.h"

#include <stdbool.h>

enum { BISECT_CULPRIT_LIMIT = 8 };

typedef enum Answer { ANSWER_PASSES, ANSWER_FAILS, ANSWER_NONE } Answer;

typedef struct Bisection {
    size_t count; // of suspects; at least 1
    size_t limit; // of culprits
    void *self;
    // Never asked the same twice. ANSWER_NONE ends the search.
    Answer (*ask)(void *self, const bool *chosen);
} Bisection;

typedef enum BisectEnd {
    BISECT_FOUND,
    BISECT_UNANSWERED,
    BISECT_ALL_PASS,
    BISECT_NONE_FAILS, // the empty set does
    BISECT_TOO_MANY,
} BisectEnd;

// The caller expects all suspects together to fail, and none to pass. After BISECT_FOUND, `culprits` is a set
// that was seen to fail; each set with one member fewer was seen to pass, or for a lone culprit, some set
// was. One culprit costs about log2(count) + 1/2 questions, and k of them about (k + 1) log2(count).
BisectEnd bisect_culprits(Arena *arena, Bisection bisection, bool *culprits);

#endif
