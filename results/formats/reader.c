// What the readers of all formats have in common.
#include "results/formats/reader.h"

#include "results/formats/export.h"
#include "results/formats/label.h"
#include "results/formats/timestamp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { READER_HASH_DIGITS = 16, READER_IGNORED_LIMIT = 20, READER_SECONDS_LIMIT = 365 * 24 * 3600 };

// Far beyond any real measurement, and small enough that sums of them stay exact.
static const double READER_VALUE_LIMIT = 1e15;

// The test-suite reports NAME.test:BENCHMARK, in a unit that the benchmark chose.
static const char READER_BENCHMARK_MARK[] = ".test:";

bool reader_fail(Reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(reader->arena, format, arguments);
    va_end(arguments);
    return error_set(reader->error, "%s%s: %s", reader->file->path, reader->place, message);
}

ReaderStep *reader_step(Reader *reader, const StepRecord *configuration) {
    StepRecordList *records = &reader->file->imported.steps;
    const char *label = label_of_step(reader->arena, configuration);
    ReaderStep *step = table_get(&reader->steps, label);
    if (step)
        return step;
    if (records->count == IMPORT_STEP_LIMIT) {
        reader_fail(reader, "the file has more than the limit of %d configurations", IMPORT_STEP_LIMIT);
        return NULL;
    }
    step = ARENA_NEW(reader->arena, ReaderStep);
    step->index = records->count;
    VECTOR_PUSH(reader->arena, records, *configuration);
    table_put(reader->arena, &reader->steps, label, step);
    return step;
}

StepRecord *reader_record(Reader *reader, const ReaderStep *step) {
    return &reader->file->imported.steps.items[step->index];
}

ImportedResult *reader_add_verdict(Reader *reader, ReaderStep *step, const char *name, Verdict verdict,
                                   const char *reason) {
    StepRecord *record = reader_record(reader, step);
    if (text_equal(name, EXPORT_INCOMPLETE) && !verdict_passed(verdict)) {
        record->error = reason ? reason : "results were missing when it was exported";
        return NULL;
    }
    name = text_equal(record->suite, "llvm-testsuite")
               ? text_replace(reader->arena, name, READER_BENCHMARK_MARK, " ")
               : text_copy(reader->arena, name);
    const char *test = name;
    size_t *copies = table_get(&step->copies, name);
    while (copies && table_get(&step->copies, test))
        test = text_format(reader->arena, "%s #%zu", name, ++*copies);
    table_put(reader->arena, &step->copies, test, arena_copy(reader->arena, &(size_t){1}, sizeof(size_t)));
    record->tally.verdicts[verdict]++;
    record->planned++;
    ImportedRun *imported = &reader->file->imported;
    VECTOR_PUSH(reader->arena, &imported->results,
                (ImportedResult){test, reason, verdict, .step = (uint32_t)step->index});
    return &VECTOR_LAST(&imported->results);
}

void reader_add(Reader *reader, ReaderStep *step, Result result) {
    ImportedResult *added = reader_add_verdict(reader, step, result.test, result.verdict, result.reason);
    if (!added)
        return;
    result.test = added->test;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (result.samples[metric].count == 1)
            result.samples[metric].count = 0;
    added->whole = arena_copy(reader->arena, &result, sizeof result);
}

bool reader_set_started(Reader *reader, const char *text) {
    time_t time;
    if (!timestamp_parse(text, &time))
        return reader_fail(reader, "cannot read the time '%.100s'; write it as 2024-01-31T23:59:00", text);
    reader->run->started = timestamp_text(reader->arena, time);
    return true;
}

void reader_set_seconds(Reader *reader, double seconds) {
    if (seconds >= 0 && seconds <= READER_SECONDS_LIMIT)
        reader->run->seconds = (Measure){true, llround(seconds)};
}

const char *reader_string(Reader *reader, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    text = text ? text_trim(reader->arena, text) : "";
    return *text ? text : NULL;
}

double reader_number(const json_t *value) {
    const char *text = json_string_value(value);
    if (!text)
        return json_is_number(value) ? json_number_value(value) : NAN;
    char *end;
    double number = strtod(text, &end);
    return end > text && !end[strspn(end, " ")] ? number : NAN;
}

size_t reader_non_number_length(const char *text) {
    static const char *const WORDS[] = {"NaN", "Infinity", "-Infinity"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (*text == *WORDS[i] && text_starts_with(text, WORDS[i]))
            return strlen(WORDS[i]);
    return 0;
}

bool reader_add_sample(Reader *reader, Result *result, Metric metric, const char *key, const json_t *value) {
    if (json_is_null(value))
        return true;
    if (metric == METRIC_RUN && strstr(result->test, READER_BENCHMARK_MARK)) {
        reader_ignore(reader, "the times of micro-benchmarks, whose units the file does not give");
        return true;
    }
    if (json_is_string(value) && reader_non_number_length(json_string_value(value))) {
        reader_ignore(reader, text_format(reader->arena, "%s where it is not finite", key));
        return true;
    }
    double number = reader_number(value) * (metric == METRIC_ITERATION ? 1e3
                                            : metric_is_time(metric)   ? 1e6
                                                                       : 1);
    if (!(number >= 0 && number <= READER_VALUE_LIMIT))
        return reader_fail(reader, "%s must be a number that is neither negative nor huge", key);
    int64_t sample = llround(number);
    Measure *least = &result->metrics[metric];
    *least = (Measure){true, least->known ? MINIMUM(least->value, sample) : sample};
    VECTOR_PUSH(reader->arena, &result->samples[metric], sample);
    return true;
}

// A hash of ours keeps its value. Of any other, only equality matters.
void reader_set_hash(Result *result, const json_t *value) {
    const char *text = json_string_value(value);
    if (!text || !*text)
        return;
    size_t length = strlen(text);
    bool ours = length == READER_HASH_DIGITS && strspn(text, "0123456789abcdef") == length;
    result->code_hash =
        (Measure){true, (int64_t)(ours ? strtoull(text, NULL, 16) : XXH3_64bits(text, length))};
}

void reader_ignore(Reader *reader, const char *key) {
    TextList *ignored = &reader->file->ignored;
    if (ignored->count < READER_IGNORED_LIMIT && !text_list_contains(ignored, key))
        VECTOR_PUSH(reader->arena, ignored, text_copy(reader->arena, key));
}

const char *reader_test_suite_name(Reader *reader, const char *name) {
    static const char PREFIX[] = "test-suite :: ", SUFFIX[] = ".test";
    if (!text_starts_with(name, PREFIX))
        return NULL;
    name += strlen(PREFIX);
    return text_copy_range(reader->arena, name,
                           strlen(name) - (text_ends_with(name, SUFFIX) ? strlen(SUFFIX) : 0));
}
