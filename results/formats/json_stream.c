#include "results/formats/json_stream.h"

enum { JSON_STREAM_FLAGS = JSON_REAL_PRECISION(15) };

typedef struct JsonTests {
    FILE *stream;
    JsonTestMaker *make_test;
    size_t count;
} JsonTests;

static void json_stream_write_test(void *self, const Export *export, const ExportStep *step,
                                   const Result *result) {
    JsonTests *tests = self;
    json_t *test = tests->make_test(export, step, result);
    if (!test)
        return;
    fputs(tests->count++ ? ",\n" : "\n", tests->stream);
    json_dumpf(test, tests->stream, JSON_STREAM_FLAGS);
    json_decref(test);
}

bool json_stream_write(const Export *export, FILE *stream, json_t *head, JsonTestMaker *make_test,
                       Error *error) {
    fputc('{', stream);
    json_dumpf(head, stream, JSON_STREAM_FLAGS | JSON_EMBED);
    json_decref(head);
    fputs(", \"tests\": [", stream);
    JsonTests tests = {stream, .make_test = make_test};
    VECTOR_EACH (step, &export->steps)
        if (!export_visit(export, step, true, json_stream_write_test, &tests, error))
            return false;
    fputs("\n]}\n", stream);
    return true;
}

json_t *json_stream_metric(Metric metric, int64_t value) {
    return metric_is_time(metric) ? json_real(metric_in_seconds(metric, (double)value)) : json_integer(value);
}
