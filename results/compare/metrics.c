// Two runs cannot tell a small change from an outlier, so a time must move far to be listed, and further
// to be a regression. Small steps are for results/trend, which waits for several runs to agree.
#include "results/brief.h"
#include "results/compare/comparer.h"
#include "results/statistics.h"

#include <math.h>

enum {
    METRICS_ENOUGH_TESTS = 20,
    METRICS_MANY_TESTS = 200,
    METRICS_ENOUGH_HISTORY = 4,
    // A shorter time is mostly that of starting a process, and of whatever else was running.
    METRICS_LEAST_MICROSECONDS = 10000,
    METRICS_LEAST_MICROSECONDS_ALONE = 1000
};

// A change must be this large, both as a factor and in the stored unit.
typedef struct Threshold {
    double factor, amount;
} Threshold;

typedef struct Noise {
    double rise, fall;
} Noise;

// Tools take longer than most tests and vary more, so their times must rise by `tool_amount` to regress.
typedef struct Thresholds {
    Threshold listed, regression;
    double tool_amount;
} Thresholds;

static const Thresholds METRICS_ONE_TIME = {{1.1, 2000}, {2, 20000}, 200000},
                        METRICS_SAMPLED_TIME = {{1.02, 100}, {1.1, 1000}, 10000},
                        METRICS_ITERATION = {{1.1, 200}, {2, 1000}, 0},
                        METRICS_INSTRUCTIONS = {{1.01, 1e5}, {1.1, 1e7}, 0},
                        METRICS_MEMORY = {{1.1, 4 << 20}, {2, 256 << 20}, 0},
                        METRICS_SIZE = {{1, 1}, {1.1, 1024}, 0};

static bool metrics_reaches(Threshold threshold, double low, double high) {
    return high >= low * threshold.factor && high - low >= threshold.amount;
}

static bool metrics_taken_alike(const Point *a, const Point *b, Metric metric) {
    return !((point_timing(a, metric) ^ point_timing(b, metric)) & ~(unsigned)TIMING_REUSED);
}

// NAN unless both sides measured it, and in the same way.
static double metrics_logarithm(const PointPair *pass, Metric metric) {
    int64_t before = pass->before->values[metric], after = pass->after->values[metric];
    bool alike = metrics_taken_alike(pass->before, pass->after, metric);
    return alike && before > 0 && after > 0 ? log((double)after / (double)before) : NAN;
}

static bool metrics_is_too_short(const PointPair *pass, Metric metric) {
    bool is_alone = point_timing(pass->after, metric) & TIMING_ALONE;
    return (int)metric < METRIC_TIME_COUNT &&
           MAXIMUM(pass->before->values[metric], pass->after->values[metric]) <
               (is_alone ? METRICS_LEAST_MICROSECONDS_ALONE : METRICS_LEAST_MICROSECONDS);
}

// Both sides hold one measurement, which the cache handed on.
static bool metrics_is_copy(const PointPair *pass, Metric metric) {
    return (point_timing(pass->before, metric) | point_timing(pass->after, metric)) & TIMING_REUSED &&
           pass->before->values[metric] == pass->after->values[metric];
}

// What noise alone did to the times of this pair, as logarithms: five deviations of all the tests, or the
// furthest that a run time moved whose code is the same. An outlier is as likely on either side, so among
// many tests the furthest fall also says how far noise rises, and the other way round.
static Noise metrics_noise(Comparer *comparer, Metric metric, const double *logarithms) {
    double *values = ARENA_ARRAY(&comparer->scratch, double, comparer->passes.count), spread = 0;
    size_t count = 0;
    for (size_t i = 0; i < comparer->passes.count; i++) {
        const PointPair *pass = &comparer->passes.items[i];
        if (isnan(logarithms[i]) || metrics_is_copy(pass, metric))
            continue;
        values[count++] = logarithms[i];
        if (metric_follows_code(metric) && point_same_code(pass->before, pass->after))
            spread = fmax(spread, fabs(logarithms[i]));
    }
    if (count < METRICS_ENOUGH_TESTS || !comparer->alike)
        return (Noise){0};
    size_t trimmed = count < METRICS_MANY_TESTS ? 2 : 0;
    double median = statistics_select(values, count, count / 2);
    Noise tails = {-statistics_select(values, count, trimmed),
                   statistics_select(values, count, count - 1 - trimmed)};
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    spread = fmax(spread, 5 * 1.4826 * statistics_select(values, count, count / 2));
    return (Noise){fmax(spread, tails.rise), fmax(spread, tails.fall)};
}

// 0 without enough samples.
static int64_t metrics_largest_sample(Comparer *comparer, bool after, int64_t test_id, Metric metric) {
    return database_execute(comparer->store,
                            "SELECT max(value) FROM samples WHERE run_id = ? AND configuration_id = ? AND"
                            " test_id = ? AND metric = ? HAVING count(*) >= ?",
                            "iiiii",
                            after ? comparer->comparison->after.run.id : comparer->comparison->before.run.id,
                            after ? comparer->pair->after->id : comparer->pair->before->id, test_id,
                            (int64_t)metric, (int64_t)BRIEF_ENOUGH_SAMPLES);
}

// Whether the test's own recent times scatter as far as this, or show the first side to be the outlier.
static bool metrics_history_explains(Comparer *comparer, const PointPair *pass, Metric metric) {
    double values[COMPARER_HISTORY_LIMIT], differences[COMPARER_HISTORY_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < comparer->history_count; i++) {
        const RunStep *place = &comparer->history[i];
        Point point = points_read_one(place->sheet, place->run_id, place->step_id, pass->test_id);
        if (point.values[metric] > 0 && verdict_passed(point.verdict) &&
            metrics_taken_alike(&point, pass->before, metric))
            values[count++] = log((double)point.values[metric]);
    }
    if (count < METRICS_ENOUGH_HISTORY)
        return false;
    for (size_t i = 1; i < count; i++)
        differences[i - 1] = fabs(values[i] - values[i - 1]);
    double scatter = 5 * statistics_select(differences, count - 1, (count - 1) / 2);
    double movement = metrics_logarithm(pass, metric);
    double from_usual =
        log((double)pass->after->values[metric]) - statistics_select(values, count, count / 2);
    bool is_outlier =
        movement < 0 && -movement < log(METRICS_ONE_TIME.regression.factor) && fabs(from_usual) <= scatter;
    return fabs(movement) <= scatter || is_outlier;
}

// The thresholds for a time that went from one of `low` and `high` to the other; NULL if noise explains that.
static const Thresholds *metrics_time_thresholds(Comparer *comparer, const PointPair *pass, Metric metric,
                                                 double low, double high, Noise noise) {
    bool rose = pass->after->values[metric] > pass->before->values[metric];
    if (!metrics_reaches(METRICS_SAMPLED_TIME.listed, low, high))
        return NULL;
    int64_t slowest_of_low = metrics_largest_sample(comparer, !rose, pass->test_id, metric);
    if (slowest_of_low && metrics_largest_sample(comparer, rose, pass->test_id, metric))
        return (double)slowest_of_low < high ? &METRICS_SAMPLED_TIME : NULL;
    if (metrics_is_too_short(pass, metric))
        return NULL;
    // The noise of the many short tests must not hide a long one that took twice the time.
    const Thresholds *single = metric == METRIC_ITERATION ? &METRICS_ITERATION : &METRICS_ONE_TIME;
    bool stands_out =
        metrics_reaches(single->regression, low, high) ||
        (metrics_reaches(single->listed, low, high) && log(high / low) > (rose ? noise.rise : noise.fall));
    return stands_out && !metrics_history_explains(comparer, pass, metric) ? single : NULL;
}

// Whether the two sides did the same work, so that only the machine can have made a difference.
static bool metrics_same_work(const Comparer *comparer, const PointPair *pass, Metric metric) {
    if (metric == METRIC_TEXT_BYTES || !point_same_code(pass->before, pass->after))
        return false;
    const StepPair *pair = comparer->pair;
    // A tool's digest leaves out its libraries, which another revision may have changed.
    const char *before = comparer->comparison->before.run.revision,
               *after = comparer->comparison->after.run.revision;
    return metric_follows_code(metric) ||
           (pair->before->id == pair->after->id && pair->after->tools.count && !pair->tools.count &&
            text_equal(before ? before : "", after ? after : ""));
}

static bool metrics_regresses(const Thresholds *thresholds, Metric metric, double before, double after) {
    Threshold threshold = {thresholds->regression.factor,
                           metric < METRIC_RUN ? thresholds->tool_amount : thresholds->regression.amount};
    return metrics_reaches(threshold, before, after);
}

static void metrics_judge(Comparer *comparer, const PointPair *pass, Metric metric, Noise noise) {
    int64_t before = pass->before->values[metric], after = pass->after->values[metric];
    double low = (double)MINIMUM(before, after), high = (double)MAXIMUM(before, after);
    const Thresholds *thresholds = metric == METRIC_TEXT_BYTES    ? &METRICS_SIZE
                                   : metric == METRIC_PEAK_MEMORY ? &METRICS_MEMORY
                                   : metric == METRIC_INSTRUCTIONS
                                       ? &METRICS_INSTRUCTIONS
                                       : metrics_time_thresholds(comparer, pass, metric, low, high, noise);
    if (!thresholds || !metrics_reaches(thresholds->listed, low, high))
        return;
    const Comparison *comparison = comparer->comparison;
    bool over_time = comparer->alike && comparison->before.run.id != comparison->after.run.id &&
                     step_record_same_configuration(comparer->pair->before, comparer->pair->after) &&
                     text_equal(comparison->before.run.machine, comparison->after.run.machine);
    arena_reset(&comparer->test_scratch);
    comparer_add(comparer,
                 (Difference){after > before ? DIFFERENCE_WORSE : DIFFERENCE_BETTER,
                              .test = brief_name(comparer->store, &comparer->test_scratch, pass->test_id),
                              .before = pass->before->verdict, .after = pass->after->verdict,
                              .metric = metric, .old_value = before, .new_value = after,
                              .regression = over_time && metrics_regresses(thresholds, metric, (double)before,
                                                                           (double)after)});
}

// Copies count as unchanged, or the few tests that ran again would speak for all. But copies alone make no
// mean.
static MeanRatio metrics_mean(const Comparer *comparer, Metric metric, const double *logarithms) {
    MeanRatio mean = {0};
    double sum = 0;
    bool is_measured = false;
    for (size_t i = 0; i < comparer->passes.count; i++) {
        const PointPair *pass = &comparer->passes.items[i];
        mean.unlike +=
            isnan(logarithms[i]) && pass->before->values[metric] > 0 && pass->after->values[metric] > 0;
        if (isnan(logarithms[i]))
            continue;
        if (metrics_is_too_short(pass, metric)) {
            mean.too_short++;
            continue;
        }
        sum += logarithms[i];
        mean.count++;
        is_measured |= !metrics_is_copy(pass, metric);
    }
    mean.count = is_measured ? mean.count : 0;
    mean.ratio = is_measured ? exp(sum / (double)mean.count) : 0;
    return mean;
}

static void metrics_compare_one(Comparer *comparer, Metric metric) {
    double *logarithms = ARENA_ARRAY(&comparer->scratch, double, comparer->passes.count);
    for (size_t i = 0; i < comparer->passes.count; i++)
        logarithms[i] = metrics_logarithm(&comparer->passes.items[i], metric);
    MeanRatio mean = comparer->pair->means[metric] = metrics_mean(comparer, metric, logarithms);
    if (!mean.count && !mean.too_short)
        return;
    Noise noise = metric_is_time(metric) ? metrics_noise(comparer, metric, logarithms) : (Noise){0};
    for (size_t i = 0; i < comparer->passes.count; i++)
        if (!isnan(logarithms[i]) && !metrics_same_work(comparer, &comparer->passes.items[i], metric))
            metrics_judge(comparer, &comparer->passes.items[i], metric, noise);
}

static void metrics_find_history(Comparer *comparer) {
    const RunRecord *first = &comparer->comparison->before.run;
    bool reached = false;
    comparer->history_count = 0;
    for (size_t i = comparer->runs.count; i-- > 0 && comparer->history_count < COMPARER_HISTORY_LIMIT;) {
        const RunRecord *run = &comparer->runs.items[i];
        reached |= run->id == first->id;
        if (reached && text_equal(run->machine, first->machine) &&
            database_execute(comparer->store, "SELECT 1 FROM steps WHERE run_id = ? AND configuration_id = ?",
                             "ii", run->id, comparer->pair->before->id))
            comparer->history[comparer->history_count++] = (RunStep){
                run->id, comparer->pair->before->id, sheet_new(&comparer->scratch, comparer->store)};
    }
}

void metrics_compare(Comparer *comparer) {
    metrics_find_history(comparer);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        metrics_compare_one(comparer, metric);
}
