// Results and runs as people read them, the same during a run and afterwards.
#ifndef RUNNER_REPORT_SUMMARY_H
#define RUNNER_REPORT_SUMMARY_H

#include "runner/report/console.h"

// "x86-32 O3f,O2b".
const char *summary_configuration(Arena *arena, const StepRecord *step);
// "pr123.c [x86-32 O3f,O2b] run: killed by SIGABRT".
const char *summary_result_text(Arena *arena, const StepRecord *step, const Result *result);
void summary_print_result(Console *console, const StepRecord *step, const Result *result,
                          bool check_excludes);

// One row for each step.
void summary_print_matrix(Console *console, const RunRecord *run, const StepRecordList *steps);
// The run in one line.
void summary_print_verdict(Console *console, const RunRecord *run, const StepRecordList *steps);
void summary_print_tools(Console *console, const ToolRecordList *tools);

Severity summary_severity(const RunRecord *run, const StepRecordList *steps);
// "ok", "warnings", "FAILED" or "ERROR".
const char *summary_severity_name(Severity severity);

#endif
