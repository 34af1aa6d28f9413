// Runs, steps and results as Jansson values.
#include "results/json.h"

#include "results/cause.h"
#include "support/visible.h"

#include <math.h>
#include <stdlib.h>

enum { RECORD_JSON_FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(12) };

typedef struct JsonStream {
    const StepRecord *step;
    RemarkList remarks; // of that step
    bool with_logs;
    size_t count;
} JsonStream;

static json_t *record_json_bytes(Bytes bytes) {
    json_t *value = json_stringn(bytes.data, bytes.size);
    if (value)
        return value;
    Arena arena = {0};
    value = json_string(visible_text(&arena, bytes, "\t\n"));
    arena_release(&arena);
    return value;
}

const char *record_json_keep(Arena *arena, json_t *object) {
    char *text = json_object_size(object) ? json_dumps(object, JSON_COMPACT | RECORD_JSON_FLAGS) : NULL;
    const char *kept = text ? text_copy(arena, text) : NULL;
    free(text);
    json_decref(object);
    return kept;
}

json_t *record_json_text(const char *text) {
    return text ? record_json_bytes(bytes_of_text(text)) : json_null();
}

void record_json_set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, record_json_text(text));
}

static void record_json_set_number(json_t *object, const char *key, Measure number) {
    json_object_set_new(object, key, number.known ? json_integer(number.value) : json_null());
}

void record_json_set_count(json_t *object, const char *key, size_t count) {
    record_json_set_number(object, key, (Measure){true, (int64_t)count});
}

json_t *record_json_metric(Metric metric, double value) {
    return metric_is_time(metric) ? json_real(metric_in_public_unit(metric, round(value)))
                                  : json_integer(llround(value));
}

json_t *record_json_tool(const ToolRecord *tool) {
    return json_pack("{so so so so}", "role", record_json_text(tool->role), "command",
                     record_json_text(tool->command), "version", record_json_text(tool->version), "digest",
                     record_json_text(tool->digest));
}

json_t *record_json_tools(const ToolRecordList *tools) {
    json_t *array = json_array();
    VECTOR_EACH (tool, tools)
        json_array_append_new(array, record_json_tool(tool));
    return array;
}

json_t *record_json_run(const RunRecord *run) {
    json_t *object = json_object();
    record_json_set_count(object, "run_id", (size_t)run->id);
    record_json_set_text(object, "revision", run->revision);
    record_json_set_text(object, "machine", run->machine);
    record_json_set_text(object, "started", run->started);
    record_json_set_text(object, "status", run_status_name(run->status));
    record_json_set_text(object, "problem", run->problem);
    record_json_set_count(object, "planned", run->planned);
    record_json_set_count(object, "recorded", run->recorded);
    record_json_set_number(object, "seconds", run->seconds);
    record_json_set_number(object, "exit_status", run->exit_status);
    record_json_set_count(object, "shard", run->shard);
    record_json_set_count(object, "shard_count", run->shard_count);
    record_json_set_text(object, "command", run->command);
    json_object_set_new(object, "imported", json_boolean(run->imported));
    json_object_set_new(object, "pinned", json_boolean(run->pinned));
    return object;
}

json_t *record_json_runs(const RunRecordList *runs) {
    json_t *array = json_array();
    VECTOR_EACH (run, runs)
        json_array_append_new(array, record_json_run(run));
    return array;
}

json_t *record_json_configuration(const StepRecord *step) {
    json_t *object = json_object();
    record_json_set_text(object, "suite", step->suite);
    record_json_set_text(object, "toolchain", step->toolchain);
    record_json_set_text(object, "arch", step->arch);
    record_json_set_text(object, "optset", step->optset);
    record_json_set_text(object, "filetype", step->filetype);
    record_json_set_count(object, "sandbox", step->sandbox);
    record_json_set_text(object, "mattr", step->mattr);
    record_json_set_text(object, "cflags", step->cflags ? step->cflags : "");
    record_json_set_text(object, "ldflags", step->ldflags ? step->ldflags : "");
    return object;
}

static json_t *record_json_step(const StepRecord *step) {
    json_t *object = record_json_configuration(step), *counts = json_object();
    record_json_set_text(object, "version", step->version);
    record_json_set_text(object, "error", step->error);
    record_json_set_count(object, "planned", step->planned);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        record_json_set_count(counts, verdict_name(verdict), step->tally.verdicts[verdict]);
    json_object_set_new(object, "counts", counts);
    record_json_set_count(object, "reused", step->tally.reused);
    json_object_set_new(object, "tools", record_json_tools(&step->tools));
    return object;
}

void record_json_write(const char *before, json_t *value) {
    // Most values are small, and one write is far quicker than one for each token.
    char buffer[4096];
    size_t size = json_dumpb(value, buffer, sizeof buffer, RECORD_JSON_FLAGS);
    fputs(before, stdout);
    if (size <= sizeof buffer)
        fwrite(buffer, 1, size, stdout);
    else
        json_dumpf(value, stdout, RECORD_JSON_FLAGS);
    json_decref(value);
}

void record_json_print(json_t *value) {
    record_json_write("", value);
    putchar('\n');
}

static json_t *record_json_samples(const Result *result) {
    json_t *object = json_object();
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!result->samples[metric].count)
            continue;
        json_t *array = json_array();
        VECTOR_EACH (sample, &result->samples[metric])
            json_array_append_new(array, record_json_metric(metric, (double)*sample));
        json_object_set_new(object, metric_name(metric), array);
    }
    return object;
}

static void record_json_write_result(void *self, const Result *result) {
    JsonStream *stream = self;
    json_t *object = record_json_configuration(stream->step);
    record_json_set_text(object, "test", result->test);
    record_json_set_text(object, "verdict", verdict_name(result->verdict));
    record_json_set_text(object, "phase", phase_name(result->phase));
    record_json_set_text(object, "reason", result->reason);
    record_json_set_text(object, "notes", result->notes);
    if (result->origin)
        record_json_set_text(object, "origin", result->origin);
    record_json_set_text(object, "triage", remarks_find(&stream->remarks, result->test, REMARK_TRIAGE));
    record_json_set_count(object, "reused", result->reused);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Measure measure = result->metrics[metric];
        json_object_set_new(object, metric_name(metric),
                            measure.known ? record_json_metric(metric, (double)measure.value) : json_null());
    }
    json_object_set_new(object, "code_hash",
                        result->code_hash.known
                            ? json_sprintf("%016llx", (unsigned long long)result->code_hash.value)
                            : json_null());
    if (result->other_metrics)
        json_object_set_new(object, "other_metrics", json_loads(result->other_metrics, 0, NULL));
    if (stream->with_logs) {
        json_object_set_new(object, "samples", record_json_samples(result));
        json_object_set_new(object, "commands", record_json_bytes(result->commands));
        json_object_set_new(object, "log", record_json_bytes(result->log));
    }
    record_json_write(stream->count++ ? ",\n" : "\n", object);
}

json_t *record_json_texts(const TextList *texts) {
    json_t *array = json_array();
    VECTOR_EACH (text, texts)
        json_array_append_new(array, record_json_text(*text));
    return array;
}

static json_t *record_json_causes(const Causes *causes) {
    json_t *array = json_array();
    VECTOR_EACH (each, &causes->list) {
        const Cause *cause = *each;
        json_t *configurations = json_array();
        VECTOR_EACH (step, &cause->steps)
            json_array_append_new(configurations, record_json_configuration(*step));
        json_array_append_new(
            array, json_pack("{so so sI so so}", "phase", record_json_text(phase_name(cause->phase)),
                             "message", record_json_text(cause->reason), "count", (json_int_t)cause->count,
                             "tests", record_json_texts(&cause->tests), "configurations", configurations));
    }
    return array;
}

static bool record_json_write_run(Arena *arena, Store *store, const RunRecord *run,
                                  const StepRecordList *steps, const char *test, Error *error) {
    Causes causes = {.arena = arena};
    if (!causes_read(&causes, store, run->id, steps, error))
        return false;
    json_t *array = json_array();
    VECTOR_EACH (step, steps)
        json_array_append_new(array, record_json_step(step));
    record_json_write("{\"run\": ", record_json_run(run));
    record_json_write(",\n\"steps\": ", array);
    record_json_write(",\n\"causes\": ", record_json_causes(&causes));
    fputs(",\n\"results\": [", stdout);
    JsonStream stream = {.with_logs = test != NULL};
    VECTOR_EACH (step, steps) {
        stream.step = step;
        ResultQuery query = {run->id,
                             step->id,
                             test,
                             stream.with_logs,
                             record_json_write_result,
                             &stream,
                             .with_hosted_checks = true};
        if (!store_read_remarks(store, arena, run->id, step->id, &stream.remarks, error) ||
            !store_visit_results(store, &query, error))
            return false;
    }
    fputs("\n]}\n", stdout);
    return true;
}

bool record_json_print_run(Store *store, const RunRecord *run, const StepRecordList *steps, const char *test,
                           Error *error) {
    Arena arena = {0};
    bool printed = record_json_write_run(&arena, store, run, steps, test, error);
    arena_release(&arena);
    return printed;
}
