// Trends as JSON, an item at a time.
#include "results/json.h"
#include "runner/cli/print/trends.h"

static json_t *trends_json_track(const Track *track) {
    json_t *object = record_json_configuration(&track->step);
    record_json_set_text(object, "machine", track->machine);
    return object;
}

static json_t *trends_json_series(const Track *track, const char *test) {
    json_t *object = trends_json_track(track);
    record_json_set_text(object, "test", test);
    return object;
}

static void trends_json_set_run(json_t *object, const char *id_key, const char *revision_key,
                                const RunRecord *run) {
    json_object_set_new(object, id_key, run ? json_integer(run->id) : json_null());
    record_json_set_text(object, revision_key, run ? run->revision : NULL);
}

static void trends_json_write(json_t *object, size_t *printed) {
    record_json_write((*printed)++ ? ",\n" : "\n", object);
}

static void trends_json_write_change(const Change *change, size_t *printed) {
    json_t *object = trends_json_series(change->track, change->test);
    record_json_set_text(object, "metric", metric_name(change->metric));
    trends_json_set_run(object, "run_id", "revision", change->track->runs.items[change->position]);
    trends_json_set_run(object, "previous_run_id", "previous_revision",
                        change->track->runs.items[change->previous]);
    json_object_set_new(object, "before",
                        change->test ? record_json_metric(change->metric, change->before)
                                     : json_real(change->before));
    json_object_set_new(object, "after",
                        change->test ? record_json_metric(change->metric, change->after)
                                     : json_real(change->after));
    trends_json_write(object, printed);
}

void trends_stream_json(const ChangeList *changes, size_t *printed) {
    VECTOR_EACH (change, changes) {
        if (!*printed)
            fputs("{\"changes\": [", stdout);
        trends_json_write_change(change, printed);
    }
}

static json_t *trends_json_failure(const Failure *failure) {
    const Track *track = failure->track;
    json_t *object = trends_json_series(track, failure->test);
    record_json_set_text(object, "verdict", verdict_name(failure->verdict));
    trends_json_set_run(object, "run_id", "revision", track->runs.items[failure->position]);
    trends_json_set_run(object, "last_pass_run_id", "last_pass_revision", failure->last_pass.run);
    json_object_set_new(object, "last_pass_configuration",
                        failure->last_pass.run ? trends_json_track(failure->last_pass.track) : json_null());
    record_json_set_count(object, "runs", failure->count);
    return object;
}

static size_t trends_json_next_list(const char *key) {
    printf("],\n\"%s\": [", key);
    return 0;
}

void trends_end_json(const Trend *trend, size_t printed) {
    if (!printed)
        fputs("{\"changes\": [", stdout);
    printed = trends_json_next_list("mean_changes");
    VECTOR_EACH (change, &trend->mean_changes)
        trends_json_write_change(change, &printed);
    printed = trends_json_next_list("failures");
    VECTOR_EACH (failure, &trend->failures)
        trends_json_write(trends_json_failure(failure), &printed);
    printed = trends_json_next_list("flaky");
    VECTOR_EACH (flake, &trend->flakes) {
        json_t *object = trends_json_series(flake->track, flake->test);
        record_json_set_count(object, "flakes", flake->flakes);
        record_json_set_count(object, "runs", flake->count);
        trends_json_write(object, &printed);
    }
    puts("]}");
}
