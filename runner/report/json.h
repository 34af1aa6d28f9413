// JSON for scripts. Keys are named after the columns of the public views.
// Text that is not UTF-8 has its stray bytes written as \xNN.
#ifndef RUNNER_REPORT_JSON_H
#define RUNNER_REPORT_JSON_H

#include "results/store.h"

#include <jansson.h>

// These return a new reference. NULL text gives null.
json_t *report_json_text(const char *text);
json_t *report_json_tools(const ToolRecordList *tools);
json_t *report_json_run(const RunRecord *run);

// Prints the value as a line on standard output, and takes over the reference.
void report_json_print(json_t *value);

// Prints {"run", "steps", "results"}, one result at a time. With `test`, only its results, with their logs.
bool report_json_print_run(Store *store, const RunRecord *run, const StepRecordList *steps, const char *test,
                           Error *error);

#endif
