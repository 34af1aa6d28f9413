// The search for the first bad one in a line of revisions, of which some cannot be tested, with a test that
// may fail only now and then. One failure proves a revision bad; it takes several passes to call one good.
#ifndef RUNNER_TOOLS_BISECT_FIRST_BAD_H
#define RUNNER_TOOLS_BISECT_FIRST_BAD_H

#include "support/arena.h"

// What one try of the test at one revision gave.
typedef enum Trial {
    TRIAL_PASSES,
    TRIAL_FAILS, // in the way that is sought
    TRIAL_FAILS_OTHERWISE,
    TRIAL_UNTESTABLE, // and it is not tried again
    TRIAL_HALTED,     // ends the search
} Trial;

typedef enum Standing { STANDING_UNKNOWN, STANDING_GOOD, STANDING_BAD, STANDING_SKIPPED } Standing;

typedef struct Evidence {
    Standing standing;
    size_t tries, passes, failures; // the other tries failed otherwise
} Evidence;

typedef struct FirstBadSearch {
    size_t count; // at least 2: the first is said to be good, and the last bad
    void *self;
    // All the tries of one revision come in a row, and `judged` follows them unless the search halts.
    Trial (*try_once)(void *self, size_t revision);
    void (*judged)(void *self, size_t revision, const Evidence *evidence);
} FirstBadSearch;

typedef enum FirstBadEnd {
    FIRST_BAD_NARROWED,
    FIRST_BAD_HALTED,
    FIRST_BAD_LAST_IS_NOT_BAD,
    FIRST_BAD_FIRST_IS_NOT_GOOD,
} FirstBadEnd;

typedef struct FirstBad {
    FirstBadEnd end;
    Evidence *evidence; // by revision; the arena owns it
    // Once narrowed, the first bad revision is after `good` and no later than `bad`. All between were
    // skipped.
    size_t good, bad;
    // That no bad revision passed by chance, if all of them fail as often as the last does.
    double confidence;
} FirstBad;

// Equal verdicts lead to the same revisions, so a second search needs no builds beyond those of the first.
FirstBad first_bad_search(Arena *arena, FirstBadSearch search);

#endif
