// From the records that a worker prints (see worker/tcrun_lit/execution.py) to results.
#ifndef SUITES_LIT_REPORT_H
#define SUITES_LIT_REPORT_H

#include "suites/suite.h"

// As Suite.report. Test.expectation is the command that starts lit, as a TextList.
void report_results(Arena *arena, const Test *test, const TestOutcome *outcome, TestReportList *reports);

#endif
