// Judging one test by the report that lit writes.
#ifndef SUITES_LIT_REPORT_H
#define SUITES_LIT_REPORT_H

#include "suites/suite.h"

// For lit's --output, in the test's working directory.
#define REPORT_FILE "lit-report.json"

TestJudgement report_judge(Arena *arena, const Test *test, const TestOutcome *outcome, const char **reason);

#endif
