#include "results/compare/gate.h"

#include "support/spelling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char MEAN[] = "mean:";
// Rounding must not carry a ratio past a limit that it only reaches.
static const double GATE_SLACK = 1e-9;

static bool gate_read_metric(Arena *arena, const char *name, Metric *metric, Error *error) {
    TextList valid = text_list_of(arena, "verdicts");
    for (*metric = 0; *metric < METRIC_COUNT; ++*metric) {
        if (text_equal(name, metric_name(*metric)))
            return true;
        VECTOR_PUSH(arena, &valid, metric_name(*metric));
    }
    return text_equal(name, "verdicts")
               ? error_set(error, "write 'verdicts' by itself")
               : error_set(error, "%s", spelling_unknown(arena, "metric", name, &valid));
}

static void gate_tighten(double *limit, double ratio) {
    *limit = *limit ? fmin(*limit, ratio) : ratio;
}

bool gate_add(Arena *arena, Gate *gate, const char *rule, Error *error) {
    if (text_equal(rule, "verdicts"))
        return gate->verdicts = true;
    bool is_mean = text_starts_with(rule, MEAN);
    const char *name = rule + (is_mean ? strlen(MEAN) : 0), *equals = strchrnul(name, '=');
    Metric metric;
    if (!gate_read_metric(arena, text_copy_range(arena, name, (size_t)(equals - name)), &metric, error))
        return false;
    const char *number = equals + (*equals != '\0');
    char *end;
    double percent = strtod(number, &end);
    if (end == number || (*end && !text_equal(end, "%")) || !isfinite(percent) || percent < 0)
        return error_set(error, "'%s' needs a percentage of 0 or more, as in %s=5", rule,
                         metric_name(metric));
    gate_tighten(&gate->limits[metric].mean, 1 + percent / 100);
    if (!is_mean)
        gate_tighten(&gate->limits[metric].test, 1 + percent / 100);
    return true;
}

static bool gate_stops(double limit, double ratio) {
    return limit && ratio > limit + GATE_SLACK;
}

// The regressions stay in front, where a list that is cut short still shows them.
static size_t gate_judge_differences(Arena *arena, const Gate *gate, DifferenceList *list) {
    DifferenceList others = {0};
    size_t count = 0;
    VECTOR_EACH (each, list) {
        each->regression = each->kind == DIFFERENCE_WORSE
                               ? gate_stops(gate->limits[each->metric].test,
                                            (double)each->new_value / (double)each->old_value)
                               : gate->verdicts;
        if (each->regression)
            list->items[count++] = *each;
        else
            VECTOR_PUSH(arena, &others, *each);
    }
    for (size_t i = 0; i < others.count; i++)
        list->items[count + i] = others.items[i];
    return count;
}

static size_t gate_judge_pair(Arena *arena, const Gate *gate, StepPair *pair) {
    size_t count = pair->after && step_record_problem(arena, pair->after);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!pair->means[metric].count || !gate_stops(gate->limits[metric].mean, pair->means[metric].ratio))
            continue;
        pair->regressed_means |= 1u << metric;
        count++;
    }
    return count;
}

// One step that was compared must not vouch for another that was not.
static bool gate_check_metric(Arena *arena, const Comparison *comparison, Metric metric, Error *error) {
    VECTOR_EACH (pair, &comparison->pairs)
        if (pair->means[metric].unlike > pair->means[metric].count)
            return error_set(error,
                             "%s: the sides took %s in different ways; run both with --no-warm and the same"
                             " --samples, or use 'tcrun ab'",
                             step_record_label(arena, pair->after), metric_title(metric));
    MeanRatio mean = comparison->means[metric];
    const char *why = mean.too_short
                          ? "the times are too short to measure; 'tcrun run --samples 3' times shorter ones"
                          : "no test that passed on both sides has it, other than from the cache";
    return mean.count || error_set(error, "no %s was compared: %s", metric_title(metric), why);
}

static bool gate_check_pairs(Arena *arena, const Comparison *comparison, Error *error) {
    bool has_two_sides = false;
    VECTOR_EACH (pair, &comparison->pairs) {
        if (!pair->before || !pair->after)
            continue;
        const char *problem = step_record_problem(arena, pair->before);
        if (problem)
            return error_set(error, "on the first side, %s: %s", step_record_label(arena, pair->before),
                             problem);
        has_two_sides |= pair->before_run_id != pair->after_run_id || pair->before->id != pair->after->id;
    }
    return has_two_sides || error_set(error, "no step was compared with any but itself");
}

bool gate_apply(Arena *arena, const Gate *gate, Comparison *comparison, Error *error) {
    static const DifferenceKind KINDS[] = {DIFFERENCE_NEW_FAILURE, DIFFERENCE_LOST, DIFFERENCE_WORSE};
    comparison->regressions = 0;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        comparison->regressions += gate_judge_differences(arena, gate, &comparison->differences[KINDS[i]]);
    VECTOR_EACH (pair, &comparison->pairs)
        comparison->regressions += gate_judge_pair(arena, gate, pair);
    if (comparison->regressions)
        return true;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (gate->limits[metric].mean && !gate_check_metric(arena, comparison, metric, error))
            return false;
    return gate_check_pairs(arena, comparison, error);
}
