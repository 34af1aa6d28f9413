#include "suites/llvm-testsuite/benchmarks.h"

#include "suites/common/difference.h"
#include "support/table.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    double picoseconds;
} UNITS[] = {{"ns", 1e3}, {"us", 1e6}, {"ms", 1e9}, {"s", 1e12}};

// The members of an entry that measure nothing.
static const char *const LABELS[] = {
    "name",     "run_name",    "family_index",    "per_family_instance_index",
    "run_type", "repetitions", "repetition_index"};

// The library writes these as numbers, which JSON does not allow.
static const char *const NON_NUMBERS[] = {"\": NaN", "\": -NaN", "\": Infinity", "\": -Infinity"};

// "" if there is none.
static const char *benchmarks_text(const json_t *entry, const char *key) {
    const char *text = json_string_value(json_object_get(entry, key));
    return text ? text : "";
}

// The caller releases the document. NULL, with the reason, unless it has a list of named benchmarks.
static json_t *benchmarks_parse(Arena *arena, Bytes output, const char **reason) {
    const char *text = output.data;
    for (size_t i = 0; i < COUNT_OF(NON_NUMBERS); i++)
        text = text_replace(arena, text, NON_NUMBERS[i], "\": null");
    json_error_t problem;
    json_t *document = json_loads(text, 0, &problem), *list = json_object_get(document, "benchmarks");
    bool is_report = json_is_array(list);
    for (size_t i = 0; i < json_array_size(list); i++)
        is_report &= *benchmarks_text(json_array_get(list, i), "name") != '\0';
    if (is_report)
        return document;
    *reason = document ? "its output has no list of named benchmarks"
                       : text_format(arena, "its output is no report of benchmarks: line %d: %s",
                                     problem.line, problem.text);
    json_decref(document);
    return NULL;
}

TestJudgement benchmarks_verify(Arena *arena, const TestOutcome *outcome, const char **reason) {
    Bytes output;
    if (!difference_read(arena, outcome->output_path, &output, reason))
        return TEST_UNJUDGED;
    json_t *document = benchmarks_parse(arena, output, reason);
    TestJudgement judgement = document ? TEST_PASSED : TEST_BAD_OUTPUT;
    json_decref(document);
    return judgement;
}

// 0 unless the entry has the time of an iteration, as a deviation or a fitted curve has not.
static long long benchmarks_iteration(const json_t *entry) {
    const char *aggregate = benchmarks_text(entry, "aggregate_name");
    if (*aggregate && !text_equal(aggregate, "mean") && !text_equal(aggregate, "median"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        double time = json_number_value(json_object_get(entry, "cpu_time")) * UNITS[i].picoseconds;
        if (text_equal(UNITS[i].name, benchmarks_text(entry, "time_unit")) && time > 0 && time < 1e18)
            return llround(time);
    }
    return 0;
}

static TestReport benchmarks_describe(Arena *arena, const char *name, json_t *entry) {
    TestReport report = {.name = name};
    if (json_is_true(json_object_get(entry, "error_occurred"))) {
        report.finding = (TestFinding){TEST_FAILED, text_format(arena, "it reports an error: %s",
                                                                benchmarks_text(entry, "error_message"))};
        return report;
    }
    if (json_is_true(json_object_get(entry, "skipped"))) {
        report.finding =
            (TestFinding){TEST_NOT_APPLICABLE,
                          text_format(arena, "it skips itself: %s", benchmarks_text(entry, "skip_message"))};
        return report;
    }
    report.iteration_picoseconds = benchmarks_iteration(entry);
    for (size_t i = 0; i < COUNT_OF(LABELS); i++)
        json_object_del(entry, LABELS[i]);
    char *metrics = json_dumps(entry, JSON_COMPACT | JSON_REAL_PRECISION(12));
    report.other_metrics = metrics ? text_copy(arena, metrics) : NULL;
    free(metrics);
    return report;
}

// As under lit, the last of several entries with one name stands, though never in place of a failure.
void benchmarks_report(Arena *arena, const Test *test, const TestOutcome *outcome, TestReportList *reports) {
    Bytes output;
    const char *reason;
    json_t *document = difference_read(arena, outcome->output_path, &output, &reason)
                           ? benchmarks_parse(arena, output, &reason)
                           : NULL;
    json_t *list = json_object_get(document, "benchmarks");
    Table positions = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = json_array_get(list, i);
        const char *name = text_format(arena, "%s %s", test->name, benchmarks_text(entry, "name"));
        TestReport report = benchmarks_describe(arena, name, entry);
        const size_t *position = table_get(&positions, name);
        if (!position) {
            table_put(arena, &positions, name, arena_copy(arena, &reports->count, sizeof reports->count));
            VECTOR_PUSH(arena, reports, report);
        } else if (reports->items[*position].finding.judgement != TEST_FAILED) {
            reports->items[*position] = report;
        }
    }
    json_decref(document);
}
