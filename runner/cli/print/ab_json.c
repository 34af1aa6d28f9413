// What was not measured is null, never a ratio of 1.
#include "results/json.h"
#include "runner/cli/print/ab.h"

#include <math.h>

static json_t *ab_json_ratio(double logarithm, bool is_known) {
    return is_known && isfinite(exp(logarithm)) ? json_real(exp(logarithm)) : json_null();
}

static json_t *ab_json_figure(const Study *study, const Figure *figure, bool is_known) {
    double margin = figure->radius + figure->bias;
    json_t *object =
        figure->test ? record_json_configuration(figure->test->pair->sides[STUDY_B].record) : json_object();
    record_json_set_text(object, "test", figure->test ? figure->test->name : NULL);
    record_json_set_text(object, "metric", metric_name(figure->metric));
    json_object_set_new(object, "ratio", ab_json_ratio(figure->centre, is_known));
    json_object_set_new(object, "low", ab_json_ratio(figure->centre - margin, is_known));
    json_object_set_new(object, "high", ab_json_ratio(figure->centre + margin, is_known));
    record_json_set_text(object, "measure", ab_measure_name(study, figure->metric));
    return object;
}

static json_t *ab_json_mean(const Study *study, const Mean *mean) {
    bool is_known = mean_is_known(mean);
    json_t *object = ab_json_figure(study, &mean->figure, is_known);
    json_object_set_new(object, "real", json_boolean(is_known && figure_is_real(&mean->figure)));
    json_object_set_new(object, "detectable", ab_json_ratio(figure_reach(&mean->figure), is_known));
    record_json_set_count(object, "measured",
                          mean->tests[STANDING_EXACT] + mean->tests[STANDING_SAMPLED] - mean->unsampled);
    record_json_set_count(object, "same", mean->tests[STANDING_SAME]);
    record_json_set_count(object, "left_out",
                          mean->tests[STANDING_TOO_SMALL] + mean->tests[STANDING_SELF_TIMED] +
                              mean->unsampled);
    return object;
}

static json_t *ab_json_difference(const VerdictDifference *difference) {
    static const char *const KEYS[] = {[STUDY_A] = "a", [STUDY_B] = "b"};
    json_t *object = record_json_configuration(difference->pair->sides[STUDY_B].record);
    record_json_set_text(object, "test", difference->test);
    for (size_t side = 0; side < STUDY_SIDES; side++) {
        Verdict verdict = difference->verdicts[side];
        record_json_set_text(object, KEYS[side], verdict == VERDICT_COUNT ? NULL : verdict_name(verdict));
    }
    record_json_set_text(object, "reason", difference->reason);
    return object;
}

void ab_print_json(const AbReport *report) {
    const Study *study = &report->study;
    json_t *changes = json_array(), *means = json_array(), *verdicts = json_array();
    VECTOR_EACH (change, &report->findings.changes)
        json_array_append_new(changes, ab_json_figure(study, change, true));
    VECTOR_EACH (mean, &report->findings.means)
        json_array_append_new(means, ab_json_mean(study, mean));
    VECTOR_EACH (difference, &study->differences)
        json_array_append_new(verdicts, ab_json_difference(difference));
    record_json_print(json_pack("{so so so s{sI sI} sI sb so}", "changes", changes, "means", means,
                                "verdicts", verdicts, "runs", "a", (json_int_t)report->runs[STUDY_A].id, "b",
                                (json_int_t)report->runs[STUDY_B].id, "pairs", (json_int_t)study->samples,
                                "out_of_budget", study->is_out_of_time, "error",
                                record_json_text(report->problem)));
}
