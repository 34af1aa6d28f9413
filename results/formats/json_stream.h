// Private to results/formats/: a JSON object whose member "tests" is written one test at a time.
#ifndef RESULTS_FORMATS_JSON_STREAM_H
#define RESULTS_FORMATS_JSON_STREAM_H

#include "results/formats/export.h"

#include <jansson.h>

// A new reference; NULL leaves the result out.
typedef json_t *JsonTestMaker(const Export *export, const ExportStep *step, const Result *result);

// Writes the members of `head`, whose reference it takes over, and then the tests.
bool json_stream_write(const Export *export, FILE *stream, json_t *head, JsonTestMaker *make_test,
                       Error *error);

// A time in seconds, or a count.
json_t *json_stream_metric(Metric metric, int64_t value);

#endif
