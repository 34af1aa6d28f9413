// What `lit -o FILE` writes, with the metrics of llvm-test-suite. Our own files add the member "tcrun", and
// to a test its "phase" and "reason", and what lit's metrics do not tell: "text_bytes", "iteration_ns" and
// "time_unit".
#include "results/formats/json_stream.h"
#include "results/formats/label.h"
#include "results/formats/reader.h"
#include "results/json.h"
#include "support/visible.h"

#include <string.h>

// The first row of a verdict is how it is written. The test-suite adds the last two codes.
static const struct {
    const char *code;
    Verdict verdict;
} CODES[] = {
    {"PASS", VERDICT_PASS},
    {"FAIL", VERDICT_FAIL},
    {"XFAIL", VERDICT_XFAIL},
    {"XPASS", VERDICT_XPASS},
    {"FLAKYPASS", VERDICT_FLAKY},
    {"TIMEOUT", VERDICT_TIMEOUT},
    {"UNSUPPORTED", VERDICT_UNSUPPORTED},
    {"UNRESOLVED", VERDICT_ERROR},
    {"FIXED", VERDICT_PASS},
    {"NOEXE", VERDICT_FAIL},
    {"NOCHANGE", VERDICT_PASS},
};

static const char *const METRICS[] = {
    [METRIC_COMPILE] = "compile_time",  [METRIC_TRANSLATE] = "translate_time",
    [METRIC_LINK] = "link_time",        [METRIC_RUN] = "exec_time",
    [METRIC_TEXT_BYTES] = "size..text", [METRIC_INSTRUCTIONS] = "instructions",
};

// Among the other metrics: a micro-benchmark's time, in its own unit.
static const char BENCHMARK_TIME[] = "cpu_time", BENCHMARK_UNIT[] = "time_unit";

static void lit_set_text(json_t *object, const char *key, const char *text) {
    if (text && *text)
        json_object_set_new(object, key, json_string(text));
}

static json_t *lit_make_metrics(const Export *export, const Result *result) {
    json_t *metrics = json_object();
    for (Metric metric = 0; metric < COUNT_OF(METRICS); metric++) {
        Measure measure = result_fresh_metric(result, metric);
        if (measure.known)
            json_object_set_new(metrics, METRICS[metric], json_stream_metric(metric, measure.value));
    }
    lit_set_text(metrics, "hash", export_code_hash(export, result));
    return metrics;
}

static void lit_set_column(json_t *test, const Result *result, Metric metric) {
    if (result->metrics[metric].known)
        json_object_set_new(test, metric_name(metric),
                            record_json_metric(metric, (double)result->metrics[metric].value));
}

// A micro-benchmark has one metric, and the time of its program says nothing.
static void lit_add_metrics(const Export *export, const Result *result, json_t *test) {
    json_t *others = result->other_metrics ? json_loads(result->other_metrics, 0, NULL) : NULL;
    json_t *unit = json_object_get(others, BENCHMARK_UNIT);
    json_t *metrics = unit ? json_pack("{sO*}", METRICS[METRIC_RUN], json_object_get(others, BENCHMARK_TIME))
                           : lit_make_metrics(export, result);
    if (unit) {
        json_object_set(test, BENCHMARK_UNIT, unit);
        lit_set_column(test, result, METRIC_ITERATION);
    } else if (others) {
        json_object_update(metrics, others);
        lit_set_column(test, result, METRIC_TEXT_BYTES);
    }
    if (json_object_get(others, RESULT_BENCHMARK_COUNT))
        json_object_del(metrics, METRICS[METRIC_RUN]);
    json_object_set_new(test, "metrics", metrics);
    json_decref(others);
}

static json_t *lit_make_test(const Export *export, const ExportStep *step, const Result *result) {
    size_t row = 0;
    while (CODES[row].verdict != result->verdict)
        row++;
    json_t *test = json_pack("{ss ss}", "name", label_qualify(export->arena, result->test, step->label),
                             "code", CODES[row].code);
    // compare.py matches by this name, so one configuration can be set against another.
    lit_set_text(test, "shortname", export->steps.count == 1 ? result->test : NULL);
    lit_set_text(test, "phase", phase_name(result->phase));
    lit_set_text(test, "reason", result->reason);
    lit_set_text(test, "output", export_details(export, result));
    // It never reads the code, and would take a crash for a speed-up.
    if (verdict_passed(result->verdict))
        lit_add_metrics(export, result, test);
    return test;
}

bool lit_write(const Export *export, FILE *stream, Error *error) {
    const RunRecord *run = &export->run;
    json_t *head = json_pack("{s{ss ss* ss sb}}", "tcrun", "machine", run->machine, "revision", run->revision,
                             "started", run->started, "check_excludes", run->check_excludes);
    if (run->seconds.known)
        json_object_set_new(head, "elapsed", json_real((double)run->seconds.value));
    return json_stream_write(export, stream, head, lit_make_test, error);
}

// Without llvm-size, the test-suite measures only the whole file. Mach-O has another name for the section.
static const char *lit_size_key(const json_t *metrics) {
    static const char *const KEYS[] = {"size..text", "size.__text", "size"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (json_object_get(metrics, KEYS[i]))
            return KEYS[i];
    return KEYS[0];
}

static bool lit_is_other(const char *key, const json_t *value) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < 1e15 &&
           (text_equal(key, "size") || text_starts_with(key, "size.") ||
            text_equal(key, RESULT_BENCHMARK_COUNT));
}

static bool lit_read_benchmark(Reader *reader, json_t *test, Result *result) {
    const char *key = metric_name(METRIC_ITERATION);
    result->other_metrics = record_json_keep(
        reader->arena, json_pack("{sO* sO}", BENCHMARK_TIME,
                                 json_object_get(json_object_get(test, "metrics"), METRICS[METRIC_RUN]),
                                 BENCHMARK_UNIT, json_object_get(test, BENCHMARK_UNIT)));
    return !json_object_get(test, key) ||
           reader_add_sample(reader, result, METRIC_ITERATION, key, json_object_get(test, key));
}

static bool lit_read_metrics(Reader *reader, json_t *test, Result *result) {
    if (json_object_get(test, BENCHMARK_UNIT))
        return lit_read_benchmark(reader, test, result);
    const char *key;
    json_t *value, *metrics = json_object_get(test, "metrics"), *others = json_object();
    const json_t *text_bytes = json_object_get(test, metric_name(METRIC_TEXT_BYTES));
    const char *size_key = lit_size_key(metrics);
    bool done = true;
    reader_set_hash(result, json_object_get(test, "hash"));
    json_object_foreach(metrics, key, value) {
        Metric metric = 0;
        while (metric < COUNT_OF(METRICS) &&
               !text_equal(metric == METRIC_TEXT_BYTES ? size_key : METRICS[metric], key))
            metric++;
        // Without the size of the file, one of ours has only its text_bytes.
        bool is_other =
            lit_is_other(key, value) && (metric != METRIC_TEXT_BYTES || json_object_get(metrics, "size"));
        if (is_other)
            json_object_set_new(others, key, json_integer((json_int_t)json_number_value(value)));
        if (text_equal(key, "hash"))
            reader_set_hash(result, value);
        else if (metric < COUNT_OF(METRICS))
            done = done && reader_add_sample(reader, result, metric, key,
                                             metric == METRIC_TEXT_BYTES && text_bytes ? text_bytes : value);
        else if (!is_other)
            reader_ignore(reader, key);
    }
    result->other_metrics = record_json_keep(reader->arena, others);
    return done;
}

static void lit_read_verdict(Reader *reader, const json_t *test, const char *code, Result *result) {
    // A configuration can add codes of its own, whose meaning we cannot know.
    result->verdict = VERDICT_ERROR;
    for (size_t i = 0; i < COUNT_OF(CODES); i++)
        if (strcasecmp(CODES[i].code, code) == 0)
            result->verdict = CODES[i].verdict;
    // The program has the hash that an earlier run recorded, and only a pass records one.
    result->reused = strcasecmp(code, "NOCHANGE") == 0;
    if (result->verdict == VERDICT_PASS && !result->reused)
        return;
    const char *phase = reader_string(reader, test, "phase"), *reason = reader_string(reader, test, "reason");
    for (Phase each = PHASE_COMPILE; phase && each < PHASE_COUNT; each++)
        if (text_equal(phase_name(each), phase))
            result->phase = each;
    result->reason =
        visible_text(reader->arena,
                     bytes_of_text(reason ? reason : text_format(reader->arena, "lit reports %s", code)), "");
    const json_t *output = json_object_get(test, "output");
    size_t size = json_string_length(output);
    if (size)
        result->log = (Bytes){arena_copy(reader->arena, json_string_value(output), size), size};
}

static bool lit_read_test(Reader *reader, json_t *test, bool ours) {
    const char *name = reader_string(reader, test, "name"), *code = reader_string(reader, test, "code");
    if (!name || !code)
        return reader_fail(reader, "it needs a \"name\" and a \"code\"");
    reader->place = text_format(reader->arena, ": test '%.200s'", name);
    if (text_equal(code, "EXCLUDED"))
        return true;
    Result result = {.test = reader_test_suite_name(reader, name)};
    StepRecord configuration = label_unknown_step(result.test ? "llvm-testsuite" : "lit");
    result.test = result.test ? result.test : name;
    if (ours && !label_split(reader->arena, name, &result.test, &configuration))
        return reader_fail(reader,
                           "its name does not end in a configuration, as those that tcrun exports do");
    ReaderStep *step = reader_step(reader, &configuration);
    if (!step || !lit_read_metrics(reader, test, &result))
        return false;
    if (text_equal(code, "SKIPPED")) {
        reader_record(reader, step)->error = "lit stopped before it had run every test";
        return true;
    }
    lit_read_verdict(reader, test, code, &result);
    reader_add(reader, step, result);
    return true;
}

bool lit_read(Reader *reader, json_t *root) {
    const json_t *tests = json_object_get(root, "tests"), *ours = json_object_get(root, "tcrun");
    if (!json_is_array(tests))
        return reader_fail(reader, "this JSON is neither lit's nor LNT's: it has no list \"tests\"");
    const char *started = reader_string(reader, ours, "started");
    if (started && !reader_set_started(reader, started))
        return false;
    reader->run->machine = reader_string(reader, ours, "machine");
    reader->run->revision = reader_string(reader, ours, "revision");
    reader->run->check_excludes = json_is_true(json_object_get(ours, "check_excludes"));
    reader->file->may_hide_skipped = !ours && json_object_get(root, "__version__");
    const json_t *elapsed = json_object_get(root, "elapsed");
    if (json_is_number(elapsed))
        reader_set_seconds(reader, json_number_value(elapsed));
    for (size_t i = 0; i < json_array_size(tests); i++) {
        reader->place = text_format(reader->arena, ": test %zu", i + 1);
        if (!lit_read_test(reader, json_array_get(tests, i), ours != NULL))
            return false;
    }
    return true;
}
