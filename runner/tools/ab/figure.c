// Half of the risk of a false alarm is shared among the means, and half among the tests' figures.
#include "runner/tools/ab/figure.h"

#include "results/statistics.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static const double FIGURE_RISK = 0.05;

// How far two copies of one toolchain may truly differ, through their paths and their physical pages. A
// coarse series also allows for the size of the pages that hold a tool's files; see page_cache.h.
static const struct { double fine, coarse; } BIAS_OF_TIME = {0.0075, 0.1}, BIAS_OF_MEMORY = {0.02, 0.3};
static const double BIAS_OF_INSTRUCTIONS = 0.001;

// A radius is over three standard errors, and nine estimates in ten fall short by less than 1.3 of those. The
// radius varies too.
static const double FIGURE_REACH_FACTOR = 1.6;
// A large change needs fewer digits.
static const double FIGURE_RELATIVE_RADIUS = 0.25;

double figure_risk(const Study *study) {
    size_t count = 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        count += study_count_sampled(study, metric);
    return FIGURE_RISK / 2 / (double)MAXIMUM(count, 1);
}

static double figure_risk_of_means(const Study *study) {
    size_t count = 0;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        count += study_count_sampled(study, metric) != 0;
    return FIGURE_RISK / 2 / (double)MAXIMUM(count, 1);
}

static double figure_bias(const Study *study, const Series *series, Metric metric) {
    if (study_counts(study, metric))
        return BIAS_OF_INSTRUCTIONS;
    if (metric == METRIC_PEAK_MEMORY)
        return series->is_coarse ? BIAS_OF_MEMORY.coarse : BIAS_OF_MEMORY.fine;
    return series->is_coarse ? BIAS_OF_TIME.coarse : BIAS_OF_TIME.fine;
}

static double figure_logarithm(const SampleList *sides, size_t index) {
    return log((double)sides[STUDY_B].items[index] / (double)sides[STUDY_A].items[index]);
}

// Following up the tests that stand out by chance, and no others, would draw a mean towards no change.
static Estimate figure_estimate(const Study *study, const Series *series, Metric metric, bool is_for_mean) {
    const SampleList *sides = study_counts(study, metric) ? series->instructions : series->values;
    size_t count = is_for_mean ? series->regular.count : sides->count;
    double *samples = memory_resize(NULL, memory_array_size(count + 1, sizeof *samples));
    for (size_t i = 0; i < count; i++)
        samples[i] = figure_logarithm(sides, is_for_mean ? series->regular.items[i] : i);
    Estimate estimate = estimate_of_samples(samples, count);
    free(samples);
    return estimate;
}

Figure figure_of_test(const Study *study, const StudyTest *test, Metric metric, double risk) {
    const Series *series = test->series[metric];
    Estimate estimate = figure_estimate(study, series, metric, false);
    return (Figure){test,
                    metric,
                    estimate.centre,
                    estimate_radius(estimate, risk),
                    figure_bias(study, series, metric),
                    estimate.error};
}

bool figure_is_real(const Figure *figure) {
    return fabs(figure->centre) > figure->radius + figure->bias;
}

bool figure_is_tight(const Figure *figure) {
    double size = fabs(figure->centre);
    return size + figure->radius <= 2 * figure->bias ||
           figure->radius <= fmax(figure->bias, FIGURE_RELATIVE_RADIUS * size);
}

double figure_reach(const Figure *figure) {
    return figure->bias + FIGURE_REACH_FACTOR * figure->radius;
}

static size_t mean_count_tests(const Mean *mean) {
    return mean->tests[STANDING_EXACT] + mean->tests[STANDING_SAME] + mean->tests[STANDING_SAMPLED];
}

// Tests that do the same work say nothing of those that differ and were left out.
bool mean_is_known(const Mean *mean) {
    bool is_fair = mean->tests[STANDING_EXACT] || mean->tests[STANDING_SAMPLED] ||
                   !(mean->tests[STANDING_TOO_SMALL] || mean->tests[STANDING_SELF_TIMED]);
    return is_fair && mean_count_tests(mean) && isfinite(mean->figure.radius);
}

static void figure_note(Findings *findings, Figure figure) {
    if (figure_is_real(&figure))
        VECTOR_PUSH(findings->arena, &findings->changes, figure);
}

// Adds the sampled tests' sums to the mean.
static void figure_add_sampled(const Study *study, Findings *findings, Mean *mean) {
    Metric metric = mean->figure.metric;
    size_t count = 0;
    Estimate *estimates = ARENA_ARRAY(findings->arena, Estimate, mean->tests[STANDING_SAMPLED]);
    double *reaches = ARENA_ARRAY(findings->arena, double, mean->tests[STANDING_SAMPLED]);
    double risk = figure_risk(study);
    VECTOR_EACH (test, &study->tests) {
        if (study_standing(*test, metric) != STANDING_SAMPLED)
            continue;
        Figure figure = figure_of_test(study, *test, metric, risk);
        figure_note(findings, figure);
        mean->figure.bias += figure.bias;
        mean->unsampled += !(*test)->series[metric]->values->count;
        reaches[count] = fmin(figure_reach(&figure), FLT_MAX); // the selection takes only finite values
        estimates[count++] = figure_estimate(study, (*test)->series[metric], metric, true);
    }
    Estimate estimate = estimate_of_mean(estimates, count);
    mean->figure.centre += (double)count * estimate.centre;
    mean->figure.radius = (double)count * estimate_radius(estimate, figure_risk_of_means(study));
    mean->usual_reach = statistics_select(reaches, count, count / 2);
}

// Tests that do the same work count as unchanged, or the few that differ would speak for all.
static void figure_add_metric(const Study *study, Findings *findings, Metric metric) {
    Mean mean = {.figure.metric = metric};
    VECTOR_EACH (test, &study->tests) {
        mean.tests[study_standing(*test, metric)]++;
        if (study_standing(*test, metric) != STANDING_EXACT)
            continue;
        Figure figure = {*test, metric, .centre = figure_logarithm((*test)->series[metric]->values, 0)};
        figure_note(findings, figure);
        mean.figure.centre += figure.centre;
    }
    if (mean.tests[STANDING_SAMPLED])
        figure_add_sampled(study, findings, &mean);
    double count = (double)MAXIMUM(mean_count_tests(&mean), 1);
    mean.figure.centre /= count, mean.figure.radius /= count, mean.figure.bias /= count;
    if (mean.tests[STANDING_ABSENT] < study->tests.count)
        VECTOR_PUSH(findings->arena, &findings->means, mean);
}

static int figure_compare(const void *a, const void *b) {
    const Figure *first = a, *second = b;
    if (first->metric != second->metric)
        return (int)first->metric - (int)second->metric;
    return (fabs(first->centre) < fabs(second->centre)) - (fabs(first->centre) > fabs(second->centre));
}

Findings figure_findings(Arena *arena, const Study *study) {
    Findings findings = {.arena = arena};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        figure_add_metric(study, &findings, metric);
    if (findings.changes.count)
        qsort(findings.changes.items, findings.changes.count, sizeof(Figure), figure_compare);
    return findings;
}
