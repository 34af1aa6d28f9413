// JSON for scripts. Keys are named after the columns of the public views.
// Text that is not UTF-8 has its stray bytes written as \xNN.
#ifndef RUNNER_JUDGE_SINKS_JSON_H
#define RUNNER_JUDGE_SINKS_JSON_H

#include "results/store.h"

#include <jansson.h>

// These return a new reference. NULL text gives null.
json_t *report_json_text(const char *text);
json_t *report_json_texts(const TextList *texts);
json_t *report_json_metric(Metric metric, double value); // from the stored unit to that of its column
json_t *report_json_configuration(const StepRecord *step);
json_t *report_json_tool(const ToolRecord *tool);
json_t *report_json_tools(const ToolRecordList *tools);
json_t *report_json_run(const RunRecord *run);
json_t *report_json_runs(const RunRecordList *runs);

void report_json_set_text(json_t *object, const char *key, const char *text);
void report_json_set_count(json_t *object, const char *key, size_t count);

// These print on standard output, and take over the reference: the value after some text, and the value as a
// line.
void report_json_write(const char *before, json_t *value);
void report_json_print(json_t *value);

// Prints {"run", "steps", "causes", "results"}, one result at a time. With `test`, only its results, with
// their logs.
bool report_json_print_run(Store *store, const RunRecord *run, const StepRecordList *steps, const char *test,
                           Error *error);

#endif
