// An LNT report of format 2, for the schema nts. A server rejects all of it for one metric outside that.
#include "results/formats/json_stream.h"
#include "results/formats/label.h"
#include "results/formats/lnt.h"
#include "results/formats/timestamp.h"

#include <string.h>

enum { LNT_SHORTEST_COMMIT_HASH = 7 };

static void lnt_set_samples(json_t *test, const char *key, const Result *result, Metric metric) {
    Measure measure = result_fresh_metric(result, metric);
    if (!measure.known)
        return;
    json_t *samples =
        result->samples[metric].count ? json_array() : json_stream_metric(metric, measure.value);
    VECTOR_EACH (sample, &result->samples[metric])
        json_array_append_new(samples, json_stream_metric(metric, *sample));
    json_object_set_new(test, key, samples);
}

// From source to object, as when one compiler does both. Half of that would look like a speed-up.
static void lnt_set_compile_time(json_t *test, const Result *result) {
    Measure front = result_fresh_metric(result, METRIC_COMPILE),
            back = result_fresh_metric(result, METRIC_TRANSLATE);
    if (!result->metrics[METRIC_TRANSLATE].known)
        lnt_set_samples(test, "compile_time", result, METRIC_COMPILE);
    else if (front.known && back.known)
        json_object_set_new(test, "compile_time",
                            json_stream_metric(METRIC_COMPILE, front.value + back.value));
}

static json_t *lnt_make_test(const Export *export, const ExportStep *step, const Result *result) {
    if (result->verdict == VERDICT_UNSUPPORTED)
        return NULL;
    LntStatus status = export_is_bad(export, result)      ? LNT_FAIL
                       : result->verdict == VERDICT_XFAIL ? LNT_EXPECTED_FAIL
                                                          : LNT_PASS;
    bool built = result->phase == PHASE_NONE || result->phase >= PHASE_RUN;
    json_t *test = json_pack("{ss si si}", "name", label_qualify(export->arena, result->test, step->label),
                             "compile_status", built ? LNT_PASS : status, "execution_status", status);
    if (status != LNT_PASS)
        return test;
    lnt_set_compile_time(test, result);
    lnt_set_samples(test, "execution_time", result,
                    result->metrics[METRIC_ITERATION].known ? METRIC_ITERATION : METRIC_RUN);
    lnt_set_samples(test, "code_size", result, METRIC_TEXT_BYTES);
    if (result->code_hash.known)
        json_object_set_new(test, "hash", json_string(export_code_hash(export, result)));
    return test;
}

// LNT sorts runs by the groups of digits in their revisions.
static bool lnt_check_revision(const RunRecord *run, Error *error) {
    if (!run->revision)
        return error_set(error, "LNT needs a revision, and run %lld has none; give a number with --revision",
                         (long long)run->id);
    size_t length = strlen(run->revision);
    bool hash = length >= LNT_SHORTEST_COMMIT_HASH && strspn(run->revision, "0123456789abcdef") == length &&
                strspn(run->revision, "0123456789") < length;
    return (!hash && strpbrk(run->revision, "0123456789")) ||
           error_set(error,
                     "LNT cannot put the revision '%s' in order; give a number that grows with --revision, "
                     "such as that of 'git rev-list --count'",
                     run->revision);
}

bool lnt_write(const Export *export, FILE *stream, Error *error) {
    const RunRecord *run = &export->run;
    if (!lnt_check_revision(run, error))
        return false;
    time_t started = 0;
    timestamp_parse(run->started, &started);
    const char *ended =
        timestamp_text(export->arena, started + (run->seconds.known ? run->seconds.value : 0));
    // LNT keeps times without a zone.
    json_t *head =
        json_pack("{ss s{ss} s{ss ss% ss% ss}}", "format_version", "2", "machine", "name", run->machine,
                  "run", LNT_REVISION, run->revision, "start_time", run->started, strcspn(run->started, "Z"),
                  "end_time", ended, strcspn(ended, "Z"), LNT_MARK, "1");
    return json_stream_write(export, stream, head, lnt_make_test, error);
}
