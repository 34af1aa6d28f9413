#include "runner/judge/verdict.h"

#include "runner/judge/judge.h"
#include "suites/common/tests.h"

static bool verdict_is_retried(const Result *result) {
    return result->verdict == VERDICT_FAIL || result->verdict == VERDICT_TIMEOUT;
}

// A line for the file that excuses one of its checks has done its job, though the file's own row passes.
static void verdict_credit_checks(const Test *test, AttemptResults *results) {
    Result *own = &results->rows.items[0];
    if (own->verdict != VERDICT_XPASS || test->expected_build_failure || test->expected_run_failure)
        return;
    for (size_t i = 1; i < results->rows.count; i++)
        if (results->rows.items[i].verdict == VERDICT_XFAIL &&
            (i > test->checks.count || !test->checks.items[i - 1].expected_failure))
            own->verdict = VERDICT_PASS, own->reason = NULL;
}

bool verdict_settle(Arena *arena, const Attempt *attempt, const Expectations *expectations,
                    const AttemptResults *earlier, AttemptResults *results) {
    // A run that is expected to fail and gives the wrong output has failed in another way.
    Test expected = *attempt->test;
    if (results->output_differs && results->rows.items[0].phase == PHASE_VERIFY)
        expected.expected_run_failure = NULL;
    bool is_hosted = tests_origin(attempt->test);
    results->has_listed_pass =
        is_hosted &&
        known_failures_apply_hosted(arena, expectations->known_failures, &expectations->attributes,
                                    results->rows.items, results->rows.count);
    Table unmatched = {0};
    for (size_t i = 1; i < earlier->rows.count; i++)
        table_put(arena, &unmatched, earlier->rows.items[i].test, &earlier->rows.items[i]);
    VECTOR_EACH (result, &results->rows) {
        bool is_own = result == results->rows.items;
        const Result *before = is_own ? earlier->rows.items : table_get(&unmatched, result->test);
        if (before && !is_own)
            table_put(arena, &unmatched, before->test, NULL);
        if (before && before->verdict != VERDICT_UNSUPPORTED)
            *result =
                verdict_is_retried(before) ? judge_retry(arena, before, result, attempt->number) : *before;
        else if (!is_hosted)
            known_failures_apply(arena, expectations->known_failures, &expectations->attributes, &expected,
                                 expectations->by_translator, result);
    }
    // A check that is no longer reported has not passed for that.
    for (size_t i = 1; i < earlier->rows.count; i++)
        if (table_get(&unmatched, earlier->rows.items[i].test))
            VECTOR_PUSH(arena, &results->rows, earlier->rows.items[i]);
    if (!is_hosted)
        verdict_credit_checks(attempt->test, results);
    VECTOR_EACH (result, &results->rows)
        if (verdict_is_retried(result))
            return true;
    return false;
}
