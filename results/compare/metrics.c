// Two runs say little about the noise of any one test, so a time must move far to be listed, and further to
// be a regression. Small steps are for results/trend, which has the history.
#include "results/compare/comparer.h"
#include "results/statistics.h"

#include <math.h>

enum { METRICS_ENOUGH_TESTS = 20, METRICS_ENOUGH_SAMPLES = 3 };

// A change must be this large, both as a factor and in the stored unit.
typedef struct Bar {
    double factor, amount;
} Bar;

typedef struct Bars {
    Bar listed, regression;
} Bars;

static const Bars METRICS_ONE_TIME = {{1.1, 2000}, {2, 20000}},
                  METRICS_SAMPLED_TIME = {{1.02, 100}, {1.1, 1000}},
                  METRICS_INSTRUCTIONS = {{1.01, 1e5}, {1.1, 1e7}},
                  METRICS_SIZE = {{1, 1}, {INFINITY, INFINITY}};

static bool metrics_clears(Bar bar, double low, double high) {
    return high >= low * bar.factor && high - low >= bar.amount;
}

// NAN unless both sides measured it, and in the same way.
static double metrics_logarithm(const PointPair *pass, Metric metric) {
    int64_t before = pass->before->values[metric], after = pass->after->values[metric];
    bool alike = point_timing(pass->before, metric) == point_timing(pass->after, metric);
    return alike && before > 0 && after > 0 ? log((double)after / (double)before) : NAN;
}

// The factor by which noise alone moved times in this pair: five deviations of all the tests, or the furthest
// that any test moved whose code is the same.
static double metrics_noise(Comparer *comparer, Metric metric, const double *logarithms) {
    double *values = ARENA_ARRAY(&comparer->scratch, double, comparer->passes.count), noise = 0;
    size_t count = 0;
    for (size_t i = 0; i < comparer->passes.count; i++) {
        const PointPair *pass = &comparer->passes.items[i];
        if (isnan(logarithms[i]))
            continue;
        values[count++] = logarithms[i];
        if (metric == METRIC_RUN && point_same_code(pass->before, pass->after))
            noise = fmax(noise, fabs(logarithms[i]));
    }
    if (count < METRICS_ENOUGH_TESTS || !comparer->alike)
        return 1;
    double median = statistics_select(values, count, count / 2);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    return exp(fmax(noise, 5 * 1.4826 * statistics_select(values, count, count / 2)));
}

// 0 without enough samples.
static int64_t metrics_largest_sample(Comparer *comparer, bool after, int64_t test_id, Metric metric) {
    return database_execute(comparer->store,
                            "SELECT max(value) FROM samples WHERE run_id = ? AND configuration_id = ? AND"
                            " test_id = ? AND metric = ? HAVING count(*) >= ?",
                            "iiiii",
                            after ? comparer->comparison->after.run.id : comparer->comparison->before.run.id,
                            after ? comparer->pair->after->id : comparer->pair->before->id, test_id,
                            (int64_t)metric, (int64_t)METRICS_ENOUGH_SAMPLES);
}

// The bars for a time that went from one of `low` and `high` to the other; NULL if noise explains that.
static const Bars *metrics_time_bars(Comparer *comparer, const PointPair *pass, Metric metric, double low,
                                     double high, double noise) {
    bool rose = pass->after->values[metric] > pass->before->values[metric];
    if (!metrics_clears(METRICS_SAMPLED_TIME.listed, low, high))
        return NULL;
    int64_t slowest_of_low = metrics_largest_sample(comparer, !rose, pass->test_id, metric);
    if (slowest_of_low && metrics_largest_sample(comparer, rose, pass->test_id, metric))
        return (double)slowest_of_low < high ? &METRICS_SAMPLED_TIME : NULL;
    // The noise of the many short tests must not hide a long one that took twice the time.
    return high > low * noise || metrics_clears(METRICS_ONE_TIME.regression, low, high) ? &METRICS_ONE_TIME
                                                                                        : NULL;
}

// Whether the two sides did the same work, so that only the machine can have made a difference.
static bool metrics_same_work(const Comparer *comparer, const PointPair *pass, Metric metric) {
    if (metric == METRIC_TEXT_BYTES || !point_same_code(pass->before, pass->after))
        return false;
    const StepPair *pair = comparer->pair;
    return metric_follows_code(metric) ||
           (pair->before->id == pair->after->id && pair->after->tools.count && !pair->tools.count);
}

static void metrics_judge(Comparer *comparer, const PointPair *pass, Metric metric, double noise) {
    int64_t before = pass->before->values[metric], after = pass->after->values[metric];
    double low = (double)MINIMUM(before, after), high = (double)MAXIMUM(before, after);
    const Bars *bars = metric == METRIC_TEXT_BYTES ? &METRICS_SIZE
                       : metric == METRIC_INSTRUCTIONS
                           ? &METRICS_INSTRUCTIONS
                           : metrics_time_bars(comparer, pass, metric, low, high, noise);
    if (!bars || !metrics_clears(bars->listed, low, high))
        return;
    const Comparison *comparison = comparer->comparison;
    bool over_time = comparer->alike && comparison->before.run.id != comparison->after.run.id &&
                     text_equal(comparison->before.run.machine, comparison->after.run.machine);
    comparer_add(comparer,
                 (Difference){after > before ? DIFFERENCE_WORSE : DIFFERENCE_BETTER,
                              .test = points_test_name(comparer->store, comparer->arena, pass->test_id),
                              .before = pass->before->verdict, .after = pass->after->verdict,
                              .metric = metric, .old_value = before, .new_value = after,
                              .regression = after > before && over_time && metric_follows_code(metric) &&
                                            metrics_clears(bars->regression, low, high)});
}

void metrics_compare(Comparer *comparer, Metric metric) {
    double *logarithms = ARENA_ARRAY(&comparer->scratch, double, comparer->passes.count), sum = 0;
    MeanRatio *mean = &comparer->pair->means[metric];
    for (size_t i = 0; i < comparer->passes.count; i++) {
        logarithms[i] = metrics_logarithm(&comparer->passes.items[i], metric);
        sum += isnan(logarithms[i]) ? 0 : logarithms[i];
        mean->count += !isnan(logarithms[i]);
    }
    if (!mean->count)
        return;
    mean->ratio = exp(sum / (double)mean->count);
    double noise = metric <= METRIC_RUN ? metrics_noise(comparer, metric, logarithms) : 1;
    for (size_t i = 0; i < comparer->passes.count; i++)
        if (!isnan(logarithms[i]) && !metrics_same_work(comparer, &comparer->passes.items[i], metric))
            metrics_judge(comparer, &comparer->passes.items[i], metric, noise);
}
