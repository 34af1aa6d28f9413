// A planned check has no measurements, which belong to its test.
#include "runner/judge/check.h"

#include "results/json.h"
#include "runner/judge/judge.h"
#include "suites/common/tests.h"
#include "support/fingerprint.h"
#include "support/visible.h"

// From the cache or from a job: either way it is read, and checked, afresh.
static Bytes check_assembly(const Attempt *attempt) {
    const Task *task = attempt->goal->tasks.items[0];
    if (task->state != TASK_DONE || !tests_examines(attempt->test, TEST_SUBJECT_ASSEMBLY))
        return (Bytes){0};
    const char *path = path_join(&task->graph->arena, task->job.directory, task->job.outputs.items[0]);
    const Artifact *artifact = graph_read(task->graph, path, &(Error){""});
    return artifact ? artifact->contents : (Bytes){0};
}

static void check_examine(Arena *arena, const Attempt *attempt, TestFinding *findings) {
    const Test *test = attempt->test;
    bool has_run = test->goal == TEST_GOAL_RUN && goal_is_done(attempt->goal);
    bool is_reused = has_run && attempt_last_run(attempt)->origin != ORIGIN_OWN;
    TestOutcome outcome = has_run ? judge_outcome(arena, attempt) : (TestOutcome){0};
    TestEvidence evidence = {judge_diagnostics(arena, attempt), check_assembly(attempt),
                             has_run && !is_reused ? &outcome : NULL};
    attempt->suite->check(arena, test, &evidence, findings);
    // The cache holds only runs whose output matched the same patterns.
    for (size_t i = 0; is_reused && i < test->checks.count; i++)
        if (test->checks.items[i].subject == TEST_SUBJECT_OUTPUT && !test->checks.items[i].refusal)
            findings[i] = (TestFinding){TEST_PASSED, NULL};
}

static const char *check_why_not(const Test *test, const TestCheck *check, const Result *own) {
    if (check->refusal)
        return check->refusal;
    if (test->state != TEST_READY)
        return "its test was not tried";
    if (check->subject == TEST_SUBJECT_DIAGNOSTICS)
        return "the compiler did not finish, or printed too much";
    return check->subject == TEST_SUBJECT_OUTPUT && own->phase >= PHASE_RUN ? "the run failed"
                                                                            : "its test did not build";
}

// If the build failed, so does the check in the same phase: a line that excuses the one covers the other.
static Result check_result(Arena *arena, const TestCheck *check, TestFinding finding, const Result *own) {
    Result result = {check->name, VERDICT_PASS, .reason = finding.reason, .commands = own->commands};
    if (finding.judgement != TEST_PASSED) {
        result.verdict = finding.judgement == TEST_UNJUDGED ? VERDICT_ERROR : VERDICT_FAIL;
        result.phase = own->phase != PHASE_NONE && own->phase < PHASE_RUN ? own->phase : PHASE_VERIFY;
        result.log = own->log;
    }
    if (check->expected_failure && result.verdict == VERDICT_PASS) {
        result.verdict = VERDICT_XPASS;
        result.reason =
            text_format(arena, "passes, but the test expects it to fail: %s", check->expected_failure);
    } else if (check->expected_failure && result.verdict == VERDICT_FAIL) {
        result.verdict = VERDICT_XFAIL;
        result.notes = text_format(arena, "the test expects it to fail: %s", check->expected_failure);
    }
    result.reused = own->reused;
    return result;
}

static void check_add_planned(Arena *arena, const Attempt *attempt, const Result *own,
                              AttemptResults *results) {
    const Test *test = attempt->test;
    TestFinding *findings = ARENA_ARRAY(arena, TestFinding, test->checks.count);
    for (size_t i = 0; i < test->checks.count; i++)
        findings[i] = (TestFinding){TEST_NOT_APPLICABLE, check_why_not(test, &test->checks.items[i], own)};
    if (attempt->goal->tasks.count)
        check_examine(arena, attempt, findings);
    for (size_t i = 0; i < test->checks.count; i++) {
        const TestCheck *check = &test->checks.items[i];
        bool is_made = findings[i].judgement != TEST_NOT_APPLICABLE;
        VECTOR_PUSH(arena, &results->rows,
                    is_made ? check_result(arena, check, findings[i], own)
                            : (Result){check->name, VERDICT_UNSUPPORTED, .reason = findings[i].reason});
        results->output_differs |=
            is_made && check->subject == TEST_SUBJECT_OUTPUT && findings[i].judgement != TEST_PASSED;
    }
}

static void check_add_measures(Arena *arena, const TestReport *report, Result *result) {
    Fingerprint hash = {0};
    result->metrics[METRIC_TEXT_BYTES] = (Measure){report->text_bytes > 0, report->text_bytes};
    if (report->code_hash)
        fingerprint_text(&hash, report->code_hash);
    result->code_hash = (Measure){report->code_hash != NULL, (int64_t)hash.low};
    VECTOR_EACH (sample, &report->run_samples) {
        Measure *least = &result->metrics[METRIC_RUN];
        *least =
            (Measure){true, sample == report->run_samples.items ? *sample : MINIMUM(least->value, *sample)};
        result->timings[METRIC_RUN] = TIMING_ALONE;
        VECTOR_PUSH(arena, &result->samples[METRIC_RUN], *sample);
    }
}

// It shares its program's code, so that a new time with the same code is known to be noise.
static void check_describe_benchmark(const Attempt *attempt, const TestReport *report, const Result *own,
                                     Result *result) {
    result->metrics[METRIC_ITERATION] =
        (Measure){report->iteration_picoseconds > 0, report->iteration_picoseconds};
    result->timings[METRIC_RUN] = attempt->samples ? TIMING_ALONE : 0;
    result->other_metrics = report->other_metrics;
    result->code_hash = own->code_hash;
}

static void check_count_benchmarks(Arena *arena, size_t count, Result *own) {
    json_t *others = json_loads(own->other_metrics ? own->other_metrics : "{}", 0, NULL);
    json_object_set_new(others, RESULT_BENCHMARK_COUNT, json_integer((json_int_t)count));
    own->other_metrics = record_json_keep(arena, others);
}

static void check_describe_hosted(const Attempt *attempt, const TestReport *report, Result *result) {
    static const Phase PHASES[] = {[TEST_STAGE_COMPILE] = PHASE_COMPILE,
                                   [TEST_STAGE_RUN] = PHASE_RUN,
                                   [TEST_STAGE_LINK] = PHASE_LINK,
                                   [TEST_STAGE_VERIFY] = PHASE_VERIFY};
    static const Metric METRICS[] = {[TEST_STAGE_COMPILE] = METRIC_COMPILE,
                                     [TEST_STAGE_RUN] = METRIC_RUN,
                                     [TEST_STAGE_LINK] = METRIC_LINK};
    result->origin = attempt->test->extras->origin;
    result->trailing_spaces = (uint8_t)MINIMUM(report->trailing_spaces, UINT8_MAX);
    result->phase = result->phase == PHASE_NONE ? PHASE_NONE : PHASES[report->stage];
    bool is_reused = goal_last_task(attempt->goal)->origin == ORIGIN_EARLIER_RUN;
    result->reused = is_reused || report->times[TEST_STAGE_RUN].is_reused;
    for (size_t stage = 0; stage < COUNT_OF(METRICS); stage++) {
        const TestTime *time = &report->times[stage];
        if (!time->is_known)
            continue;
        result->metrics[METRICS[stage]] = (Measure){true, time->microseconds};
        result->timings[METRICS[stage]] =
            (uint8_t)((is_reused || time->is_reused ? TIMING_REUSED : 0) | (time->is_warm ? TIMING_WARM : 0));
    }
}

const char *check_take_name(Arena *arena, Table *taken, const char *name) {
    size_t *copies = table_get(taken, name);
    const char *unique = text_copy(arena, name);
    while (copies && table_get(taken, unique))
        unique = text_format(arena, "%s #%zu", name, ++*copies);
    table_put(arena, taken, unique, arena_copy(arena, &(size_t){1}, sizeof(size_t)));
    return unique;
}

// A hosted test's own result gives way to a check of the same name.
static void check_add_reported(Arena *arena, const Attempt *attempt, const Result *own,
                               AttemptResults *results) {
    TestReportList reports = {0};
    bool is_hosted = tests_request(attempt->test);
    TestOutcome outcome = is_hosted ? (TestOutcome){.records = goal_last_task(attempt->goal)->result.output}
                                    : judge_outcome(arena, attempt);
    bool is_own = is_hosted && !tests_origin(attempt->test) && own->verdict == VERDICT_PASS;
    Table taken = {0};
    attempt->suite->report(arena, attempt->test, &outcome, &reports);
    for (size_t i = is_hosted; i < results->rows.count; i++)
        check_take_name(arena, &taken, results->rows.items[i].test);
    VECTOR_EACH (report, &reports) {
        const char *name = visible_text(arena, bytes_of_text(report->name), "\t");
        Result result = judge_finding(arena, check_take_name(arena, &taken, name), report->finding);
        result.is_repeat = !text_equal(result.test, name);
        result.commands = report->commands.data ? report->commands : own->commands;
        result.log = report->log.data || result.verdict == VERDICT_PASS ? report->log : own->log;
        if (is_hosted)
            check_describe_hosted(attempt, report, &result);
        check_add_measures(arena, report, &result);
        if (!is_hosted)
            check_describe_benchmark(attempt, report, own, &result);
        if (is_own && report == reports.items)
            results->rows.items[0] = result;
        else
            VECTOR_PUSH(arena, &results->rows, result);
    }
    if (!is_hosted)
        check_count_benchmarks(arena, reports.count, results->rows.items);
    if (is_own && !reports.count)
        results->rows.items[0] =
            judge_finding(arena, own->test, (TestFinding){TEST_UNJUDGED, "its worker gave no result"});
}

AttemptResults check_judge(Arena *arena, const Attempt *attempt, const Result *own) {
    AttemptResults results = {0};
    VECTOR_PUSH(arena, &results.rows, *own);
    if (attempt->test->checks.count)
        check_add_planned(arena, attempt, own, &results);
    if (tests_request(attempt->test) ||
        (attempt->test->has_reports && own->verdict == VERDICT_PASS && attempt_last_run(attempt)))
        check_add_reported(arena, attempt, own, &results);
    return results;
}
