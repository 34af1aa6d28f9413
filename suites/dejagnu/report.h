// From the records that a worker prints (see worker/checks.tcl) to checks.
#ifndef SUITES_DEJAGNU_REPORT_H
#define SUITES_DEJAGNU_REPORT_H

#include "suites/suite.h"

// As Suite.report.
void report_checks(Arena *arena, const Test *test, const TestOutcome *outcome, TestReportList *reports);

#endif
