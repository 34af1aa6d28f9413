// The report that a program of Google's benchmark library prints, as one check for each benchmark.
#ifndef SUITES_LLVM_TESTSUITE_BENCHMARKS_H
#define SUITES_LLVM_TESTSUITE_BENCHMARKS_H

#include "suites/suite.h"

#define BENCHMARKS_ARGUMENT "--benchmark_format=json"

// TEST_PASSED if the run has printed a report.
TestJudgement benchmarks_verify(Arena *arena, const TestOutcome *outcome, const char **reason);

// As Suite.report, for a run that has passed.
void benchmarks_report(Arena *arena, const Test *test, const TestOutcome *outcome, TestReportList *reports);

#endif
