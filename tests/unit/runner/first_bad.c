// The search for the first bad revision, against random histories whose answer is known.
#include "runner/tools/bisect/first_bad.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

enum { REVISION_LIMIT = 200, HISTORIES = 2000 };

typedef struct Line {
    unsigned short seed[3];
    size_t count, first_bad;
    double rate;
    Trial faults[REVISION_LIMIT]; // TRIAL_PASSES for none
    size_t builds, tries, patience;
} Line;

static size_t below(Line *line, size_t limit) {
    return (size_t)nrand48(line->seed) % limit;
}

static Trial try_once(void *self, size_t revision) {
    Line *line = self;
    if (++line->tries == line->patience)
        return TRIAL_HALTED;
    if (line->faults[revision])
        return line->faults[revision];
    return revision >= line->first_bad && erand48(line->seed) < line->rate ? TRIAL_FAILS : TRIAL_PASSES;
}

static void judged(void *self, size_t revision, const Evidence *evidence) {
    (void)revision, (void)evidence;
    ((Line *)self)->builds++;
}

static FirstBad search(Line *line) {
    return first_bad_search(unit_arena(), (FirstBadSearch){line->count, line, try_once, judged});
}

// Breaks some stretches between the ends.
static Line random_line(size_t seed, double rate, size_t stretches) {
    Line line = {{1, (unsigned short)seed, (unsigned short)(seed * 40503)}, .rate = rate};
    line.count = 2 + below(&line, REVISION_LIMIT - 1);
    line.first_bad = 1 + below(&line, line.count - 1);
    while (stretches--) {
        Trial fault = below(&line, 2) ? TRIAL_UNTESTABLE : TRIAL_FAILS_OTHERWISE;
        size_t start = 1 + below(&line, line.count), end = start + 1 + below(&line, 8);
        for (size_t i = start; i < MINIMUM(end, line.count - 1); i++)
            line.faults[i] = fault;
    }
    return line;
}

// The candidates must be just those that no search could tell apart.
static bool is_right(const Line *line, const FirstBad *found) {
    size_t good = line->first_bad - 1, bad = line->first_bad;
    while (line->faults[good])
        good--;
    while (line->faults[bad])
        bad++;
    return found->end == FIRST_BAD_NARROWED && found->good == good && found->bad == bad;
}

UNIT_TEST(a_steady_failure_costs_a_logarithm_of_builds) {
    for (size_t seed = 0; seed < HISTORIES; seed++) {
        Line line = random_line(seed, 1, 0);
        FirstBad found = search(&line);
        ck_assert_msg(is_right(&line, &found) &&
                          line.builds <= 2 + (size_t)ceil(log2((double)line.count - 1)) &&
                          found.confidence >= 0.999,
                      "seed %zu", seed);
    }
}

UNIT_TEST(skips_leave_just_the_candidates_that_they_hide) {
    size_t unclear = 0;
    for (size_t seed = 0; seed < HISTORIES; seed++) {
        Line line = random_line(seed, 1, seed % 12);
        FirstBad found = search(&line);
        ck_assert_msg(is_right(&line, &found), "seed %zu", seed);
        unclear += found.bad > found.good + 1;
    }
    ck_assert_uint_gt(unclear, HISTORIES / 10);
}

// With a risk of one in a thousand, two wrong answers are to be expected at most, and seven are beyond
// chance.
UNIT_TEST_ROWS(a_flaky_test_misleads_no_more_often_than_stated, 3) {
    static const double RATES[] = {0.9, 1 / 3.0, 0.15};
    size_t wrong = 0;
    for (size_t seed = 0; seed < HISTORIES; seed++) {
        Line line = random_line(seed, RATES[row], seed % 3);
        FirstBad found = search(&line);
        wrong += !is_right(&line, &found);
    }
    ck_assert_uint_lt(wrong, 7);
}

UNIT_TEST(a_rare_failure_lowers_the_confidence) {
    Line line = {{1, 2, 3}, 64, 40, .rate = 0.01};
    FirstBad found;
    do
        found = search(&line);
    while (found.end != FIRST_BAD_NARROWED);
    ck_assert_double_lt(found.confidence, 0.999);
}

UNIT_TEST(nothing_is_blamed_unless_both_ends_hold) {
    ck_assert_int_eq(search(&(Line){.count = 9, 9, 1}).end, FIRST_BAD_LAST_IS_NOT_BAD);
    ck_assert_int_eq(search(&(Line){.count = 9, 4, 1, {[8] = TRIAL_FAILS_OTHERWISE}}).end,
                     FIRST_BAD_LAST_IS_NOT_BAD);
    ck_assert_int_eq(search(&(Line){.count = 9, 0, 1}).end, FIRST_BAD_FIRST_IS_NOT_GOOD);
    ck_assert_int_eq(search(&(Line){.count = 9, 4, 1, {TRIAL_UNTESTABLE}}).end, FIRST_BAD_FIRST_IS_NOT_GOOD);
    for (size_t patience = 1; patience < 18; patience++)
        ck_assert_int_eq(search(&(Line){.count = 9, 4, 1, .patience = patience}).end, FIRST_BAD_HALTED);
}
