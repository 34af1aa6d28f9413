// How bad a step is.
#include "results/result.h"
#include "tests/unit/unit.h"

static const struct {
    Verdict beside_a_pass;
    bool check_excludes;
    Severity severity;
    int exit_status;
} CASES[] = {
    {VERDICT_PASS, true, SEVERITY_GOOD, 0},        {VERDICT_XFAIL, true, SEVERITY_GOOD, 0},
    {VERDICT_UNSUPPORTED, true, SEVERITY_GOOD, 0}, {VERDICT_FLAKY, true, SEVERITY_WARNING, 0},
    {VERDICT_XPASS, false, SEVERITY_WARNING, 0},   {VERDICT_XPASS, true, SEVERITY_FAILURE, 1},
    {VERDICT_FAIL, false, SEVERITY_FAILURE, 1},    {VERDICT_TIMEOUT, false, SEVERITY_FAILURE, 1},
    {VERDICT_ERROR, false, SEVERITY_ERROR, 2},
};

UNIT_TEST_ROWS(a_step_is_as_bad_as_its_worst_verdict, COUNT_OF(CASES)) {
    StepRecord step = {.planned = 2, .tally.verdicts = {[VERDICT_PASS] = 1}};
    step.tally.verdicts[CASES[row].beside_a_pass]++;
    Severity severity = step_record_severity(&step, CASES[row].check_excludes);
    ck_assert_int_eq(severity, CASES[row].severity);
    ck_assert_int_eq(severity_exit_status(severity), CASES[row].exit_status);
}

UNIT_TEST(a_step_that_ran_too_little_is_never_good) {
    StepRecord unfinished = {.planned = 2, .tally.verdicts = {[VERDICT_PASS] = 1}};
    StepRecord unsupported = {.planned = 1, .tally.verdicts = {[VERDICT_UNSUPPORTED] = 1}};
    ck_assert_int_eq(step_record_severity(&unfinished, false), SEVERITY_FAILURE);
    ck_assert_int_eq(step_record_severity(&unsupported, false), SEVERITY_ERROR);
    ck_assert_int_eq(step_record_severity(&(StepRecord){0}, false), SEVERITY_ERROR);
}
