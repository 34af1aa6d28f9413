// Writing a run in other tools' formats.
#ifndef RESULTS_FORMATS_EXPORT_H
#define RESULTS_FORMATS_EXPORT_H

#include "results/store.h"

#include <stdio.h>

// No format can say that results are missing. So such a step gains an ERROR of this name, with the cause.
#define EXPORT_INCOMPLETE "tcrun-incomplete"

typedef struct ExportStep {
    const StepRecord *record;
    const char *label;
    const char *problem; // why it has an EXPORT_INCOMPLETE, or NULL
} ExportStep;

// All of it lives in `arena`, which the writers also use.
typedef struct Export {
    Arena *arena;
    Store *store;
    RunRecord run;
    VECTOR(ExportStep) steps;
    size_t *log_bytes; // visited so far
} Export;

// `steps` are some or all of the run's, and must outlive the export, as must the store.
bool export_begin(Store *store, Arena *arena, const RunRecord *run, const StepRecordList *steps,
                  Export *export, Error *error);

// What is wrong with the run as a whole, where none of its steps says so; or NULL.
const char *export_run_problem(Arena *arena, const RunRecord *run, const StepRecordList *all_steps);

typedef bool ExportWriter(const Export *export, FILE *stream, Error *error);

// NULL, with the valid names in the error, for an unknown format.
ExportWriter *export_find_writer(Arena *arena, const char *format, Error *error);

// For the writers.

ExportWriter lit_write, junit_write, sum_write, lnt_write, csv_write;

// `brief` is the same export, with an arena that lasts only for the call, as the result does. Names, reasons
// and logs are valid UTF-8 without control characters. Only bad results have logs.
typedef void ExportVisitor(void *self, const Export *brief, const ExportStep *step, const Result *result);

// In order of name, and then its EXPORT_INCOMPLETE. Without `with_logs`, the logs and samples are empty.
bool export_visit(const Export *export, const ExportStep *step, bool with_logs, ExportVisitor *visit,
                  void *self, Error *error);

// It fails the run.
bool export_is_bad(const Export *export, const Result *result);
// "run: killed by SIGABRT"; "" if there is no reason.
const char *export_cause(const Export *export, const Result *result);
// The cause, the commands and the log.
const char *export_details(const Export *export, const Result *result);
// NULL if it is unknown.
const char *export_code_hash(const Export *export, const Result *result);

#endif
