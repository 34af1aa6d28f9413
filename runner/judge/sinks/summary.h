// Results and runs as people read them, the same during a run and afterwards.
#ifndef RUNNER_JUDGE_SINKS_SUMMARY_H
#define RUNNER_JUDGE_SINKS_SUMMARY_H

#include "runner/judge/sinks/console.h"

// "x86-32 O3f,O2b".
const char *summary_configuration(Arena *arena, const StepRecord *step);
// "gcc-12", or "gcc-12 cflags=-ffast-math".
const char *summary_toolchain(Arena *arena, const StepRecord *step);
// "pr123.c [x86-32 O3f,O2b] run: killed by SIGABRT".
const char *summary_result_text(Arena *arena, const StepRecord *step, const Result *result);
void summary_print_result(Console *console, const StepRecord *step, const Result *result,
                          bool check_excludes);

// "run 12 (r1234 on bot)".
const char *summary_run_name(Arena *arena, const RunRecord *run);
// "1 run", "2 runs".
const char *summary_count(Arena *arena, size_t count, const char *noun);
// "+5.0%", or "3.20x" from double upwards.
const char *summary_ratio(Arena *arena, double ratio);
// "run time 4.00 ms -> 4.20 ms (+5.0%)".
const char *summary_movement(Arena *arena, Metric metric, double before, double after);
// Ends a list that was cut by `count` lines, if it was.
void summary_print_remainder(Console *console, size_t count);

// One row for each step.
void summary_print_matrix(Console *console, const RunRecord *run, const StepRecordList *steps);
// The run in one line.
void summary_print_verdict(Console *console, const RunRecord *run, const StepRecordList *steps);
void summary_print_tools(Console *console, const ToolRecordList *tools);

Severity summary_severity(const RunRecord *run, const StepRecordList *steps);
// "ok", "warnings", "FAILED" or "ERROR".
const char *summary_severity_name(Severity severity);

#endif
