#include "runner/tools/bisect/first_bad.h"

#include <math.h>
#include <stdbool.h>

enum {
    FIRST_BAD_SAMPLE_FAILURES = 8,  // at the bad end, from which the rate is estimated
    FIRST_BAD_FRUITLESS_TRIES = 60, // after which the bad end is taken not to fail
    FIRST_BAD_TRY_LIMIT = 500,      // for one revision
    FIRST_BAD_OTHER_FAILURES = 3,   // that make a revision a skip
    FIRST_BAD_SKIP_BERTH = 6,       // a step away from a skip is worth so many towards the middle
};

// The chance of a wrong answer that the search aims to stay under.
static const double FIRST_BAD_RISK = 0.001;

// The chance that a bad revision passes so many times in a row. The rate is known only from `sample`, so this
// is the mean over all rates that could have given it (Laplace's rule of succession).
static double first_bad_chance_of_passes(const Evidence *sample, size_t passes) {
    double chance = 1;
    for (size_t i = 0; i < passes; i++)
        chance *= (double)(sample->tries - sample->failures + 1 + i) / (double)(sample->tries + 2 + i);
    return chance;
}

// Each of the revisions that a search judges gets an equal share of the risk.
static size_t first_bad_passes_needed(const Evidence *sample, size_t count) {
    double share = FIRST_BAD_RISK / (ceil(log2((double)count)) + 2);
    size_t passes = 1;
    while (passes < FIRST_BAD_TRY_LIMIT && first_bad_chance_of_passes(sample, passes) > share)
        passes++;
    return passes;
}

// Tries until there are that many failures, or that many passes and no failure. False if it was halted.
static bool first_bad_judge(const FirstBadSearch *search, FirstBad *result, size_t revision, size_t failures,
                            size_t passes) {
    Evidence *evidence = &result->evidence[revision];
    while (!evidence->standing) {
        Trial trial = search->try_once(search->self, revision);
        if (trial == TRIAL_HALTED)
            return false;
        evidence->tries += trial != TRIAL_UNTESTABLE;
        evidence->passes += trial == TRIAL_PASSES;
        evidence->failures += trial == TRIAL_FAILS;
        bool is_last = trial == TRIAL_UNTESTABLE;
        if (evidence->failures) {
            if (is_last || evidence->failures == failures || evidence->tries >= FIRST_BAD_TRY_LIMIT)
                evidence->standing = STANDING_BAD;
        } else if (is_last || evidence->tries - evidence->passes == FIRST_BAD_OTHER_FAILURES) {
            evidence->standing = STANDING_SKIPPED;
        } else if (evidence->passes == passes) {
            evidence->standing = STANDING_GOOD;
        }
    }
    search->judged(search->self, revision, evidence);
    return true;
}

static size_t first_bad_distance_to_skip(const FirstBad *result, size_t revision, size_t limit) {
    for (size_t distance = 0; distance < limit; distance++)
        if (result->evidence[revision - distance].standing == STANDING_SKIPPED ||
            result->evidence[revision + distance].standing == STANDING_SKIPPED)
            return distance;
    return limit;
}

// The middle, but not beside a skip, as a broken build tends to stay broken for a while. 0 if none is left.
static size_t first_bad_choose(const FirstBad *result) {
    size_t best = 0, best_score = 0, middle = result->good + (result->bad - result->good) / 2;
    // From the middle outwards, so that most revisions are ruled out at a glance.
    for (size_t offset = 0; middle + offset < result->bad; offset++) {
        size_t sides[] = {middle - offset, middle + offset};
        for (size_t i = offset > middle - result->good; i < COUNT_OF(sides); i++) {
            size_t room = MINIMUM(sides[i] - result->good, result->bad - sides[i]);
            if (room <= best_score)
                continue;
            size_t distance = first_bad_distance_to_skip(result, sides[i], room);
            size_t score = MINIMUM(room, distance * FIRST_BAD_SKIP_BERTH);
            if (score > best_score) {
                best = sides[i];
                best_score = score;
            }
        }
    }
    return best;
}

FirstBad first_bad_search(Arena *arena, FirstBadSearch search) {
    FirstBad result = {FIRST_BAD_HALTED, ARENA_ARRAY(arena, Evidence, search.count), 0, search.count - 1, 0};
    const Evidence *sample = &result.evidence[result.bad];
    if (!first_bad_judge(&search, &result, result.bad, FIRST_BAD_SAMPLE_FAILURES, FIRST_BAD_FRUITLESS_TRIES))
        return result;
    if (sample->standing != STANDING_BAD)
        return (FirstBad){FIRST_BAD_LAST_IS_NOT_BAD, .evidence = result.evidence};
    size_t passes = first_bad_passes_needed(sample, search.count), judged = 1;
    if (!first_bad_judge(&search, &result, 0, 1, passes))
        return result;
    if (result.evidence[0].standing != STANDING_GOOD)
        return (FirstBad){FIRST_BAD_FIRST_IS_NOT_GOOD, .evidence = result.evidence};
    for (size_t next; (next = first_bad_choose(&result));) {
        if (!first_bad_judge(&search, &result, next, 1, passes))
            return result;
        Standing standing = result.evidence[next].standing;
        result.good = standing == STANDING_GOOD ? next : result.good;
        result.bad = standing == STANDING_BAD ? next : result.bad;
        judged += standing != STANDING_SKIPPED;
    }
    result.end = FIRST_BAD_NARROWED;
    result.confidence = fmax(0, 1 - (double)judged * first_bad_chance_of_passes(sample, passes));
    return result;
}
