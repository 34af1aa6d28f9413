// The two sides of a pair run one after the other, so that a drift in the machine's speed cancels. A coin
// says which goes first, so that between equal sides a ratio is as likely as its inverse, whatever the noise.
#include "runner/tools/ab/sampling.h"

#include "runner/tools/ab/figure.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLING_EVEN_ROUNDS = 2,   // which every subject has first: one for the means, and one for their noise
    SAMPLING_TURN_SHARE = 4,    // a later round takes one in so many of the subjects that are not tight
    SAMPLING_GROWTH_SHARE = 16, // a turn adds one pair, and one for so many that the subject has
    // A test that looks changed is followed up until it can be named, unless it has this many regular pairs.
    SAMPLING_AMPLE_PAIRS = 30,
};

// Of the time.
static const double SAMPLING_FOLLOW_UP_SHARE = 0.25;

typedef struct Turn {
    Subject *subject;
    double rank; // the least goes first
} Turn;

typedef VECTOR(Turn) TurnList;

typedef struct Sampling {
    Study *study;
    Sampler sampler;
    double budget_seconds, follow_up_seconds;
    unsigned short random[3];
    TurnList regular, follow_ups;    // of the round in hand
    bool is_loose[METRIC_COUNT];     // its mean, then
    bool is_unbounded[METRIC_COUNT]; // likewise; a mean lacks the follow-ups that made its tests tight
} Sampling;

static void sampling_add_pair(Study *study, Series *series, Metric metric, const Sample *samples,
                              bool is_follow_up) {
    if (samples[STUDY_A].values[metric] <= 0 || samples[STUDY_B].values[metric] <= 0) {
        series->standing = STANDING_TOO_SMALL;
        return;
    }
    if (!is_follow_up)
        VECTOR_PUSH(study->arena, &series->regular, series->values->count);
    for (size_t side = 0; side < STUDY_SIDES; side++) {
        (samples[side].instructions[metric] > 0 ? study->has_counts : study->lacks_counts)[metric] = true;
        VECTOR_PUSH(study->arena, &series->values[side], samples[side].values[metric]);
        if (!study->lacks_counts[metric])
            VECTOR_PUSH(study->arena, &series->instructions[side], samples[side].instructions[metric]);
    }
}

static void sampling_note_failure(Study *study, StudyTest *test, size_t side, const Result *failure) {
    VerdictDifference difference = {test->pair, failure->test, {VERDICT_PASS, VERDICT_PASS}, failure->reason};
    difference.verdicts[side] = failure->verdict;
    VECTOR_PUSH(study->arena, &study->differences, difference);
    study->errors += failure->verdict == VERDICT_ERROR;
    test->failure = failure;
    test->failed_side = side;
}

static bool sampling_take_pair(Sampling *sampling, Subject *subject, bool is_follow_up) {
    Study *study = sampling->study;
    Sample samples[STUDY_SIDES] = {0};
    size_t first = erand48(sampling->random) < 0.5;
    for (size_t i = 0; i < STUDY_SIDES && !subject->test->failure; i++) {
        size_t side = first ^ i;
        if (!sampling->sampler.take(sampling->sampler.self, subject, side, &samples[side]))
            return false;
        subject->seconds += samples[side].seconds;
        study->seconds += samples[side].seconds;
        if (samples[side].failure)
            sampling_note_failure(study, subject->test, side, samples[side].failure);
    }
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (subject_has(subject, metric) && study_standing(subject->test, metric) == STANDING_SAMPLED)
            sampling_add_pair(study, subject->test->series[metric], metric, samples, is_follow_up);
    subject->pairs++;
    subject->follow_ups += is_follow_up;
    study->samples += !subject->test->failure;
    return true;
}

static bool sampling_take_pairs(Sampling *sampling, Subject *subject, size_t count, bool is_follow_up) {
    for (; count && !subject->test->failure; count--) {
        sampling->study->is_out_of_time = sampling->study->seconds >= sampling->budget_seconds;
        if (sampling->study->is_out_of_time || !sampling_take_pair(sampling, subject, is_follow_up))
            return false;
    }
    return true;
}

// Large changes that cancel are soon tight one by one, though their mean is not.
static void sampling_find_loose_means(Sampling *sampling) {
    Arena arena = {0};
    Findings findings = figure_findings(&arena, sampling->study);
    VECTOR_EACH (mean, &findings.means) {
        sampling->is_loose[mean->figure.metric] = !figure_is_tight(&mean->figure);
        sampling->is_unbounded[mean->figure.metric] = !isfinite(mean->figure.radius);
    }
    arena_release(&arena);
}

// Memory is only taken along with the times. For a given time, a mean is tightest if each test's samples go
// as the inverse square root of their cost.
static void sampling_consider(Sampling *sampling, Subject *subject, double risk) {
    const Study *study = sampling->study;
    size_t regular = subject->pairs - subject->follow_ups;
    bool is_tight = true;
    double excess = 0; // of a change that is not yet real, over what noise often does
    for (Metric metric = 0; metric <= METRIC_RUN; metric++) {
        if (!subject_has(subject, metric) || study_standing(subject->test, metric) != STANDING_SAMPLED)
            continue;
        Figure figure = figure_of_test(study, subject->test, metric, risk);
        is_tight &= sampling->is_loose[metric] ? figure.radius <= figure.bias : figure_is_tight(&figure);
        is_tight &= !sampling->is_unbounded[metric];
        if (!figure_is_real(&figure))
            excess = fmax(excess, fabs(figure.centre) - figure.bias - 2 * figure.error);
    }
    if (is_tight)
        return;
    double cost = subject->seconds / (double)MAXIMUM(subject->pairs, 1);
    VECTOR_PUSH(study->arena, &sampling->regular, (Turn){subject, (double)regular * sqrt(cost)});
    if (excess > 0 && regular >= SAMPLING_EVEN_ROUNDS && regular < SAMPLING_AMPLE_PAIRS)
        VECTOR_PUSH(study->arena, &sampling->follow_ups, (Turn){subject, sqrt(cost) / excess});
}

static int sampling_compare_turns(const void *a, const void *b) {
    double first = ((const Turn *)a)->rank, second = ((const Turn *)b)->rank;
    return (first > second) - (first < second);
}

static void sampling_sort(TurnList *turns) {
    if (turns->count)
        qsort(turns->items, turns->count, sizeof(Turn), sampling_compare_turns);
}

static bool sampling_follow_up(Sampling *sampling) {
    const Study *study = sampling->study;
    sampling_sort(&sampling->follow_ups);
    VECTOR_EACH (turn, &sampling->follow_ups) {
        double start = study->seconds;
        if (sampling->follow_up_seconds >= SAMPLING_FOLLOW_UP_SHARE * start)
            break;
        if (!sampling_take_pairs(sampling, turn->subject, 1 + turn->subject->pairs / 2, true))
            return false;
        sampling->follow_up_seconds += study->seconds - start;
    }
    return true;
}

// In random order, so that the tests which a short budget reaches are a fair sample of all.
static bool sampling_take_turns(Sampling *sampling, size_t share) {
    TurnList *turns = &sampling->regular;
    sampling_sort(turns);
    for (size_t count = (turns->count + share - 1) / share; count; count--) {
        Turn *turn = &turns->items[(size_t)(erand48(sampling->random) * (double)count)];
        size_t regular = turn->subject->pairs - turn->subject->follow_ups;
        if (!sampling_take_pairs(sampling, turn->subject, 1 + regular / SAMPLING_GROWTH_SHARE, false))
            return false;
        *turn = turns->items[count - 1];
    }
    return true;
}

void sampling_run(Study *study, Sampler sampler, double budget_seconds, uint64_t seed) {
    Sampling sampling = {
        study, sampler, budget_seconds,
        .random = {(unsigned short)(seed >> 32), (unsigned short)(seed >> 16), (unsigned short)seed}};
    for (size_t round = 0;; round++) {
        double risk = figure_risk(study);
        sampling.regular.count = sampling.follow_ups.count = 0;
        sampling_find_loose_means(&sampling);
        VECTOR_EACH (subject, &study->subjects)
            sampling_consider(&sampling, subject, risk);
        if (!sampling.regular.count || !sampling_follow_up(&sampling) ||
            !sampling_take_turns(&sampling, round < SAMPLING_EVEN_ROUNDS ? 1 : SAMPLING_TURN_SHARE))
            return;
    }
}
