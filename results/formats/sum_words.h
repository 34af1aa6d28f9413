// Private to results/formats/: what the writers and the reader of a .sum have in common.
#ifndef RESULTS_FORMATS_SUM_WORDS_H
#define RESULTS_FORMATS_SUM_WORDS_H

#include "results/result.h"

// In the order of runtest's summary.
typedef enum SumRow {
    SUM_PASS,
    SUM_FAIL,
    SUM_XPASS,
    SUM_XFAIL,
    SUM_KPASS,
    SUM_KFAIL,
    SUM_UNRESOLVED,
    SUM_UNTESTED,
    SUM_UNSUPPORTED,
    SUM_ERROR
} SumRow;

static const struct {
    const char *status, *counted_as;
    Verdict verdict;
} STATUSES[] = {
    [SUM_PASS] = {"PASS", "expected passes", VERDICT_PASS},
    [SUM_FAIL] = {"FAIL", "unexpected failures", VERDICT_FAIL},
    [SUM_XPASS] = {"XPASS", "unexpected successes", VERDICT_XPASS},
    [SUM_XFAIL] = {"XFAIL", "expected failures", VERDICT_XFAIL},
    [SUM_KPASS] = {"KPASS", "unknown successes", VERDICT_XPASS},
    [SUM_KFAIL] = {"KFAIL", "known failures", VERDICT_XFAIL},
    [SUM_UNRESOLVED] = {"UNRESOLVED", "unresolved testcases", VERDICT_ERROR},
    [SUM_UNTESTED] = {"UNTESTED", "untested testcases", VERDICT_UNSUPPORTED},
    [SUM_UNSUPPORTED] = {"UNSUPPORTED", "unsupported tests", VERDICT_UNSUPPORTED},
    [SUM_ERROR] = {"ERROR", "errors", VERDICT_ERROR},
};

// compare_tests does not mind a pass that becomes UNRESOLVED, or a status that it does not know.
static const struct {
    SumRow row;
    const char *warning;
} WRITTEN[VERDICT_COUNT] = {
    [VERDICT_PASS] = {SUM_PASS, NULL},
    [VERDICT_FAIL] = {SUM_FAIL, NULL},
    [VERDICT_XFAIL] = {SUM_XFAIL, NULL},
    [VERDICT_XPASS] = {SUM_XPASS, NULL},
    [VERDICT_FLAKY] = {SUM_PASS, "passed only when tried again"},
    [VERDICT_TIMEOUT] = {SUM_FAIL, "program timed out"},
    [VERDICT_UNSUPPORTED] = {SUM_UNSUPPORTED, NULL},
    [VERDICT_ERROR] = {SUM_ERROR, NULL},
};

static const char MACHINE[] = "tcrun machine: ", REVISION[] = "tcrun revision: ", STEP[] = "tcrun step: ",
                  STRICT[] = "tcrun checked excludes";

#endif
