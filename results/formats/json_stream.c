#include "results/formats/json_stream.h"

enum { JSON_STREAM_FLAGS = JSON_REAL_PRECISION(15) };

void json_stream_write(const Export *export, FILE *stream, json_t *head, JsonTestMaker *make_test) {
    fputc('{', stream);
    json_dumpf(head, stream, JSON_STREAM_FLAGS | JSON_EMBED);
    json_decref(head);
    fputs(", \"tests\": [", stream);
    size_t count = 0;
    Arena scratch = {0};
    VECTOR_EACH (step, &export->steps) {
        VECTOR_EACH (result, &step->results) {
            Export brief = export_with_scratch(export, &scratch);
            json_t *test = make_test(&brief, step, result);
            if (!test)
                continue;
            fputs(count++ ? ",\n" : "\n", stream);
            json_dumpf(test, stream, JSON_STREAM_FLAGS);
            json_decref(test);
        }
    }
    arena_release(&scratch);
    fputs("\n]}\n", stream);
}

json_t *json_stream_metric(Metric metric, int64_t value) {
    return metric_is_time(metric) ? json_real(metric_in_seconds(metric, (double)value)) : json_integer(value);
}
