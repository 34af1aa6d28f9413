// JSON for scripts. Keys are named after the columns of the public views.
// Text that is not UTF-8 has its stray bytes written as \xNN.
#ifndef RESULTS_JSON_H
#define RESULTS_JSON_H

#include "results/store.h"

#include <jansson.h>

// These return a new reference. NULL text gives null.
json_t *record_json_text(const char *text);
json_t *record_json_texts(const TextList *texts);
json_t *record_json_metric(Metric metric, double value); // from the stored unit to that of its column
json_t *record_json_configuration(const StepRecord *step);
json_t *record_json_tool(const ToolRecord *tool);
json_t *record_json_tools(const ToolRecordList *tools);
json_t *record_json_run(const RunRecord *run);
json_t *record_json_runs(const RunRecordList *runs);

void record_json_set_text(json_t *object, const char *key, const char *text);
void record_json_set_count(json_t *object, const char *key, size_t count);

// These print on standard output, and take over the reference: the value after some text, and the value as a
// line.
void record_json_write(const char *before, json_t *value);
void record_json_print(json_t *value);

// Prints {"run", "steps", "causes", "results"}, one result at a time. With `test`, only its results, with
// their logs.
bool record_json_print_run(Store *store, const RunRecord *run, const StepRecordList *steps, const char *test,
                           Error *error);

// Takes the object, and gives it as Result.other_metrics holds it; NULL if it is empty.
const char *record_json_keep(Arena *arena, json_t *object);

#endif
