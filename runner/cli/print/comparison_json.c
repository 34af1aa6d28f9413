// A comparison as JSON. The lists can be long, so they are written an item at a time.
#include "results/json.h"
#include "runner/judge/sinks/comparison.h"

static json_t *comparison_json_means(const MeanRatio *means) {
    json_t *object = json_object();
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (means[metric].count)
            json_object_set_new(
                object, metric_name(metric),
                json_pack("{sf sI}", "ratio", means[metric].ratio, "count", (json_int_t)means[metric].count));
    return object;
}

static json_t *comparison_json_run_id(int64_t id) {
    return id ? json_integer(id) : json_null();
}

static json_t *comparison_json_step(const StepPair *pair) {
    Arena arena = {0};
    json_t *tools = json_array();
    VECTOR_EACH (tool, &pair->tools)
        json_array_append_new(
            tools, json_pack("{so so}", "before", tool->before ? record_json_tool(tool->before) : json_null(),
                             "after", tool->after ? record_json_tool(tool->after) : json_null()));
    json_t *object = json_pack(
        "{so so so so so}", "before", pair->before ? record_json_configuration(pair->before) : json_null(),
        "after", pair->after ? record_json_configuration(pair->after) : json_null(), "problem",
        record_json_text(pair->after ? step_record_problem(&arena, pair->after) : NULL), "changed_tools",
        tools, "means", comparison_json_means(pair->means));
    json_object_set_new(object, "before_run_id", comparison_json_run_id(pair->before_run_id));
    json_object_set_new(object, "after_run_id", comparison_json_run_id(pair->after_run_id));
    json_t *regressed = json_array();
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (pair->regressed_means >> metric & 1)
            json_array_append_new(regressed, json_string(metric_name(metric)));
    json_object_set_new(object, "regressed_means", regressed);
    arena_release(&arena);
    return object;
}

static json_t *comparison_json_verdict(Verdict verdict) {
    return record_json_text(verdict == VERDICT_ABSENT ? NULL : verdict_name(verdict));
}

static json_t *comparison_json_difference(const Difference *difference) {
    const StepPair *pair = difference->pair;
    json_t *object = record_json_configuration(pair->after ? pair->after : pair->before);
    record_json_set_text(object, "test", difference->test);
    if (difference->kind == DIFFERENCE_WORSE || difference->kind == DIFFERENCE_BETTER) {
        record_json_set_text(object, "metric", metric_name(difference->metric));
        json_object_set_new(object, "before",
                            record_json_metric(difference->metric, (double)difference->old_value));
        json_object_set_new(object, "after",
                            record_json_metric(difference->metric, (double)difference->new_value));
    } else {
        json_object_set_new(object, "before", comparison_json_verdict(difference->before));
        json_object_set_new(object, "after", comparison_json_verdict(difference->after));
        json_object_set_new(object, "passed_in_run_id", comparison_json_run_id(difference->passed_in));
        record_json_set_text(object, "phase", phase_name(difference->phase));
        record_json_set_text(object, "reason", difference->reason);
    }
    json_object_set_new(object, "regression", json_boolean(difference->regression));
    return object;
}

void comparison_print_json(const Comparison *comparison) {
    json_t *steps = json_array();
    VECTOR_EACH (pair, &comparison->pairs)
        json_array_append_new(steps, comparison_json_step(pair));
    record_json_write("{\"before\": ", record_json_run(&comparison->before.run));
    record_json_write(",\n\"after\": ", record_json_run(&comparison->after.run));
    printf(",\n\"regressions\": %zu, \"compared\": %zu", comparison->regressions, comparison->common);
    record_json_write(",\n\"means\": ", comparison_json_means(comparison->means));
    record_json_write(",\n\"steps\": ", steps);
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KIND_COUNT; kind++) {
        const DifferenceList *list = &comparison->differences[kind];
        printf(",\n\"%s\": [", difference_kind_key(kind));
        VECTOR_EACH (difference, list)
            record_json_write(difference == list->items ? "\n" : ",\n",
                              comparison_json_difference(difference));
        putchar(']');
    }
    puts("}");
}
