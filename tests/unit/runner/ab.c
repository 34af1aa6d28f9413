// The statistics of `ab`, on a simulated machine: how often they find a change, and how often they invent
// one.
#include "runner/tools/ab/figure.h"
#include "runner/tools/ab/sampling.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>

static const double SAMPLE_SECONDS = 0.025, EXACT = 1e-5;

typedef struct Machine {
    size_t tests;
    double all, first; // what B adds to the logarithm of each test's time, and of the first one's
    double budget_seconds;
    size_t counted_samples; // how many come with a count of instructions, which differs only by `all`
    unsigned short random[3];
    bool is_coarse;
    double drift;
    size_t samples;
    Study study;
} Machine;

static double normal(unsigned short *random) {
    return sqrt(-2 * log(1 - erand48(random))) * cos(2 * M_PI * erand48(random));
}

// As a busy machine times a short compile: a scatter of 2%, a speed that wanders, one sample in ten hit hard,
// and the second of a pair finding the caches warm.
static bool take(void *self, const Subject *subject, size_t side, Sample *sample) {
    Machine *machine = self;
    machine->drift = 0.99 * machine->drift + 0.01 * normal(machine->random);
    double noise = machine->drift + 0.02 * normal(machine->random) - (machine->samples % 2 ? 0.015 : 0);
    noise += erand48(machine->random) < 0.1 ? -0.15 * log(1 - erand48(machine->random)) : 0;
    double effect = machine->all + (subject->test == machine->study.tests.items[0] ? machine->first : 0);
    sample->values[METRIC_COMPILE] = llround(1e6 * SAMPLE_SECONDS * exp(noise + (double)side * effect));
    if (machine->samples++ < machine->counted_samples)
        sample->instructions[METRIC_COMPILE] = llround(1e8 * exp((double)side * machine->all));
    sample->seconds = SAMPLE_SECONDS;
    return true;
}

static StudyTest *add_test(Study *study, Standing standing) {
    StudyTest *test = ARENA_NEW(study->arena, StudyTest);
    test->series[METRIC_COMPILE] = arena_copy(study->arena, &(Series){.standing = standing}, sizeof(Series));
    VECTOR_PUSH(study->arena, &study->tests, test);
    return test;
}

static Findings simulate(Machine *machine, unsigned seed) {
    Study *study = &machine->study;
    *study = (Study){unit_arena(), .allows_instructions = true};
    machine->random[0] = 1, machine->random[1] = (unsigned short)seed,
    machine->random[2] = (unsigned short)(seed * 40503u);
    machine->samples = 0;
    for (size_t i = 0; i < machine->tests; i++)
        VECTOR_PUSH(study->arena, &study->subjects,
                    (Subject){add_test(study, STANDING_SAMPLED), .metrics = 1 << METRIC_COMPILE});
    VECTOR_EACH (test, &study->tests)
        (*test)->series[METRIC_COMPILE]->is_coarse = machine->is_coarse;
    sampling_run(study, (Sampler){machine, take}, machine->budget_seconds,
                 seed * UINT64_C(0x9e3779b97f4a7c15));
    return figure_findings(unit_arena(), study);
}

static const Figure *mean_of(const Findings *findings) {
    return &findings->means.items[0].figure;
}

static bool misses(const Figure *figure, double truth) {
    return fabs(figure->centre - truth) > figure->radius;
}

// Suites from one test to more than the budget reaches. The last three have too little time for 2%.
static const Machine SUITES[] = {{1, .budget_seconds = 30},   {4, .budget_seconds = 30},
                                 {40, .budget_seconds = 40},  {150, .budget_seconds = 80},
                                 {150, .budget_seconds = 20}, {150, .budget_seconds = 10},
                                 {400, .budget_seconds = 10}};

UNIT_TEST(tests_that_are_the_same_do_not_speak_for_those_left_out) {
    Study study = {.arena = unit_arena()};
    add_test(&study, STANDING_SAME);
    ck_assert(mean_is_known(figure_findings(unit_arena(), &study).means.items));
    add_test(&study, STANDING_TOO_SMALL);
    ck_assert(!mean_is_known(figure_findings(unit_arena(), &study).means.items));
}

// The allowance for bias is left aside here, so this is the error rate of the statistics alone.
UNIT_TEST_ROWS(all_intervals_hold_together_19_times_in_20, COUNT_OF(SUITES)) {
    enum { TRIES = 60 };
    Machine machine = SUITES[row];
    machine.all = 0.01;
    size_t wrong = 0;
    for (unsigned seed = 0; seed < TRIES; seed++) {
        Findings findings = simulate(&machine, seed);
        bool is_wrong = misses(mean_of(&findings), machine.all);
        double risk = figure_risk(&machine.study);
        VECTOR_EACH (test, &machine.study.tests) {
            Figure figure = figure_of_test(&machine.study, *test, METRIC_COMPILE, risk);
            is_wrong |= misses(&figure, machine.all);
        }
        ck_assert(isfinite(mean_of(&findings)->radius));
        wrong += is_wrong;
    }
    ck_assert_uint_le(wrong, TRIES / 20);
}

UNIT_TEST(sampling_goes_on_until_the_mean_of_a_large_change_is_known) {
    Machine machine = {1, .all = log(6), .budget_seconds = 30, .is_coarse = true};
    for (unsigned seed = 0; seed < 300; seed++) {
        Findings findings = simulate(&machine, seed);
        ck_assert(mean_is_known(&findings.means.items[0]));
    }
}

UNIT_TEST_ROWS(a_change_of_2_percent_is_found_and_a_bias_of_a_half_is_not, COUNT_OF(SUITES) - 3) {
    enum { TRIES = 40 };
    Machine changed = SUITES[row], copied = SUITES[row];
    changed.all = log(1.02), copied.all = log(1.005);
    size_t found = 0, alarms = 0;
    for (unsigned seed = 0; seed < TRIES; seed++) {
        Findings findings = simulate(&changed, seed);
        found += figure_is_real(mean_of(&findings)) && mean_of(&findings)->centre > 0;
        findings = simulate(&copied, seed);
        alarms += figure_is_real(mean_of(&findings)) || findings.changes.count;
    }
    ck_assert_uint_ge(found, TRIES * 9 / 10);
    ck_assert_uint_le(alarms, TRIES / 20);
}

UNIT_TEST(one_changed_test_among_many_gets_the_samples_and_is_named) {
    enum { TRIES = 20 };
    Machine machine = {100, .first = log(1.08), .budget_seconds = 60};
    size_t found = 0;
    for (unsigned seed = 0; seed < TRIES; seed++) {
        Findings findings = simulate(&machine, seed);
        found += findings.changes.count == 1 && findings.changes.items->test == machine.study.tests.items[0];
    }
    ck_assert_uint_ge(found, TRIES * 9 / 10);
}

UNIT_TEST(a_change_of_the_size_that_is_said_to_show_does) {
    enum { TRIES = 40 };
    Machine machine = {30, .budget_seconds = 6};
    size_t found = 0;
    for (unsigned seed = 0; seed < TRIES; seed++) {
        machine.all = 0;
        Findings findings = simulate(&machine, seed);
        machine.all = figure_reach(mean_of(&findings));
        findings = simulate(&machine, seed + TRIES);
        found += figure_is_real(mean_of(&findings));
    }
    ck_assert_uint_ge(found, TRIES * 3 / 4);
}

// Whoever stops at the first look that suits them gains nothing: about a fifth miss, as was asked.
UNIT_TEST(an_interval_holds_at_every_look_at_once) {
    enum { TRIES = 200, LOOKS = 100 };
    unsigned short random[3] = {1, 2, 3};
    size_t wrong = 0;
    for (size_t i = 0; i < TRIES; i++) {
        double samples[LOOKS];
        bool is_wrong = false;
        for (size_t count = 1; count <= LOOKS && !is_wrong; count++) {
            samples[count - 1] = normal(random);
            Estimate estimate = estimate_of_samples(samples, count);
            is_wrong = fabs(estimate.centre) > estimate_radius(estimate, 0.2);
        }
        wrong += is_wrong;
    }
    ck_assert_uint_le(wrong, TRIES / 4);
    ck_assert_uint_ge(wrong, TRIES / 20);
}

UNIT_TEST(sampling_stops_when_it_is_tight_or_the_budget_is_spent) {
    Machine machine = {2, .all = log(1.5), .budget_seconds = 600};
    simulate(&machine, 1);
    ck_assert(!machine.study.is_out_of_time && machine.study.samples < 60);
    machine = (Machine){2, .budget_seconds = 3 * SAMPLE_SECONDS / 2};
    Findings findings = simulate(&machine, 1);
    ck_assert(machine.study.is_out_of_time && !mean_is_known(findings.means.items));
    ck_assert_uint_eq(findings.means.items->unsampled, 1);
}

UNIT_TEST(large_changes_that_cancel_are_sampled_until_their_mean_is_tight) {
    Machine machine = {2, .all = log(1.5), .first = -2 * log(1.5), .budget_seconds = 600};
    Findings findings = simulate(&machine, 1);
    ck_assert(!machine.study.is_out_of_time && findings.changes.count == 2);
    ck_assert_double_lt(mean_of(&findings)->radius, 0.015);
}

UNIT_TEST(instructions_stand_for_time_only_if_every_sample_has_them) {
    Machine machine = {3, .all = 0.003, .budget_seconds = 30, .counted_samples = SIZE_MAX};
    Findings findings = simulate(&machine, 1);
    ck_assert(study_counts(&machine.study, METRIC_COMPILE) && machine.study.samples < 30);
    ck_assert_double_eq_tol(mean_of(&findings)->centre, machine.all, EXACT);
    ck_assert_uint_eq(findings.changes.count, 3);
    machine.counted_samples = 9;
    findings = simulate(&machine, 1);
    ck_assert(!study_counts(&machine.study, METRIC_COMPILE) && machine.study.samples > 30);
    ck_assert_uint_eq(findings.changes.count, 0);
}

UNIT_TEST(tests_with_the_same_code_count_as_unchanged_and_short_ones_not_at_all) {
    Machine machine = {1, .all = log(16), .budget_seconds = 30, .counted_samples = SIZE_MAX};
    simulate(&machine, 1);
    for (size_t i = 0; i < 3; i++)
        add_test(&machine.study, STANDING_SAME), add_test(&machine.study, STANDING_TOO_SMALL);
    Findings findings = figure_findings(unit_arena(), &machine.study);
    ck_assert_double_eq_tol(exp(mean_of(&findings)->centre), 2, EXACT);
}
