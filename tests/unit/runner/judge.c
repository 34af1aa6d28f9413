// Verdicts from tasks whose results are written down here.
#include "runner/judge/judge.h"
#include "runner/judge/verdict.h"
#include "support/visible.h"
#include "tests/unit/unit.h"

#include <string.h>

static TestJudgement verify(Arena *arena, const Test *test, const TestOutcome *outcome, const char **reason) {
    (void)arena, (void)test, (void)reason;
    return outcome->exit_code || outcome->signal ? TEST_BAD_EXIT : TEST_PASSED;
}

// As a harness might: `expectation` has a line for each check, which fails if it begins with "!".
static void report(Arena *arena, const Test *test, const TestOutcome *outcome, TestReportList *reports) {
    (void)outcome;
    TextList lines = text_split(arena, test->expectation, ',');
    VECTOR_EACH (line, &lines)
        VECTOR_PUSH(arena, reports,
                    (TestReport){text_format(arena, "%s %s", test->name, *line + (**line == '!')),
                                 .finding = {**line == '!' ? TEST_FAILED : TEST_PASSED,
                                             **line == '!' ? "wrong" : NULL}});
}

static const Suite PLAIN = {.verify = verify}, HARNESS = {.verify = verify, .report = report};

typedef struct Ending {
    Phase phase; // of the task that ends so; those before it succeed
    JobEnd end;
    int code;
    const char *output;
    bool is_error;
} Ending;

static Attempt attempt_that_ends(Ending ending, const Suite *suite, const char *reports) {
    static const TestProgram PROGRAM = {.executable = "/scratch/program"};
    static const Phase PHASES[] = {PHASE_COMPILE, PHASE_LINK, PHASE_RUN};
    Arena *arena = unit_arena();
    Goal *goal = ARENA_NEW(arena, Goal);
    for (size_t i = 0; i < COUNT_OF(PHASES); i++) {
        Task task = {{text_list_of(arena, "/bin/cc"), .directory = "/scratch",
                      .inputs = text_list_of(arena, "/src/a.c"), .output_path = "out", .limits.seconds = 5},
                     .tag = (int)PHASES[i],
                     .program = PHASES[i] == PHASE_RUN ? &PROGRAM : NULL,
                     .result.cpu_microseconds = 1000};
        if (PHASES[i] == ending.phase) {
            task.result = (JobResult){ending.end, ending.code,
                                      .output = bytes_of_text(ending.output ? ending.output : "")};
            task.is_error = ending.is_error;
            task.failure = ending.is_error ? "no space" : NULL;
        }
        bool is_done = !task.is_error &&
                       (task.program ? job_ended_by_itself(&task.result) : job_succeeded(&task.result));
        task.state = goal->next < i ? TASK_WAITING : is_done ? TASK_DONE : TASK_FAILED;
        goal->next += task.state == TASK_DONE;
        VECTOR_PUSH(arena, &goal->tasks, arena_copy(arena, &task, sizeof task));
    }
    return (Attempt){arena_copy(arena,
                                &(Test){"a.c", .has_reports = suite->report != NULL, .expectation = reports},
                                sizeof(Test)),
                     suite, .goal = goal, .commands = ""};
}

static const struct {
    Ending ending;
    Verdict verdict;
    Phase phase;
    const char *reason;
} ENDINGS[] = {
    {{.phase = PHASE_RUN}, VERDICT_PASS, PHASE_NONE, NULL},
    {{PHASE_RUN, JOB_EXITED, .code = 3}, VERDICT_FAIL, PHASE_RUN, "exited with status 3"},
    {{PHASE_RUN, JOB_SIGNALLED, .code = 6}, VERDICT_FAIL, PHASE_RUN, "killed by SIGABRT"},
    {{PHASE_RUN, .end = JOB_TIMED_OUT}, VERDICT_TIMEOUT, PHASE_RUN, "timed out after 5 s"},
    {{PHASE_RUN, .is_error = true}, VERDICT_ERROR, PHASE_RUN, "no space"},
    {{PHASE_COMPILE, JOB_EXITED, 1, .output = "/src/a.c:1: warning: hm\n/src/a.c:2: error: no\n"},
     VERDICT_FAIL,
     PHASE_COMPILE,
     "a.c:2: error: no"},
    {{PHASE_LINK, JOB_SIGNALLED, .code = 11}, VERDICT_FAIL, PHASE_LINK, "cc killed by SIGSEGV"},
};

UNIT_TEST_ROWS(each_ending_has_its_verdict_phase_and_reason, COUNT_OF(ENDINGS)) {
    Attempt attempt = attempt_that_ends(ENDINGS[row].ending, &PLAIN, NULL);
    Result result = judge_attempt(unit_arena(), &attempt);
    ck_assert_str_eq(verdict_name(result.verdict), verdict_name(ENDINGS[row].verdict));
    ck_assert_int_eq(result.phase, ENDINGS[row].phase);
    ck_assert_pstr_eq(result.reason, ENDINGS[row].reason);
    ck_assert_int_eq(result.metrics[METRIC_LINK].known, ENDINGS[row].ending.phase >= PHASE_LINK);
}

// `list` is a known-failures list. `rows` holds the earlier attempts' results, and then these.
static const char *settle(Attempt attempt, const char *list, AttemptResults *rows) {
    Arena *arena = unit_arena();
    KnownFailureList lines = {0};
    Error error;
    ASSERT_SUCCEEDS(known_failures_read(arena, unit_write("list", list), &(Vocabulary){.today = "2030-01-01"},
                                        &lines, &error),
                    error);
    TextList names = text_list_of(arena, "a.c"), words = {0};
    KnownFailureIndex index = known_failures_index(arena, &lines, &names);
    Result own = judge_attempt(arena, &attempt);
    AttemptResults results = check_judge(arena, &attempt, &own);
    bool may_retry =
        verdict_settle(arena, &attempt, &(Expectations){.known_failures = &index}, rows, &results);
    *rows = results;
    VECTOR_EACH (row, &results.rows)
        VECTOR_PUSH(arena, &words, text_format(arena, "%s %s", verdict_name(row->verdict), row->test));
    return text_format(arena, "%s%s", text_join(arena, &words, "; "), may_retry ? "; again" : "");
}

UNIT_TEST(a_line_excuses_only_its_own_phase_and_never_an_error) {
    static const char LIST[] = "a.c phase=link\n";
    ck_assert_str_eq(settle(attempt_that_ends(ENDINGS[6].ending, &PLAIN, NULL), LIST, &(AttemptResults){0}),
                     "XFAIL a.c");
    ck_assert_str_eq(settle(attempt_that_ends(ENDINGS[1].ending, &PLAIN, NULL), LIST, &(AttemptResults){0}),
                     "FAIL a.c; again");
    ck_assert_str_eq(settle(attempt_that_ends(ENDINGS[0].ending, &PLAIN, NULL), LIST, &(AttemptResults){0}),
                     "XPASS a.c");
    ck_assert_str_eq(
        settle(attempt_that_ends(ENDINGS[4].ending, &PLAIN, NULL), "a.c\n", &(AttemptResults){0}),
        "ERROR a.c");
}

UNIT_TEST(reported_checks_are_rows_of_their_own_and_repeated_names_stay_apart) {
    Attempt attempt = attempt_that_ends(ENDINGS[0].ending, &HARNESS, "x,!x,!y");
    ck_assert_str_eq(settle(attempt, "\"a.c y\"\n", &(AttemptResults){0}),
                     "PASS a.c; PASS a.c x; FAIL a.c x #2; XFAIL a.c y; again");
}

UNIT_TEST(a_retry_makes_a_later_pass_flaky_and_keeps_a_failure_that_is_no_longer_reported) {
    AttemptResults rows = {0};
    settle(attempt_that_ends(ENDINGS[0].ending, &HARNESS, "!x,!y,z"), "", &rows);
    Attempt retry = attempt_that_ends(ENDINGS[0].ending, &HARNESS, "x,z");
    retry.number = 1;
    ck_assert_str_eq(settle(retry, "", &rows), "PASS a.c; FLAKY a.c x; PASS a.c z; FAIL a.c y; again");
}

static void report_carelessly(Arena *arena, const Test *test, const TestOutcome *outcome,
                              TestReportList *reports) {
    (void)test, (void)outcome;
    VECTOR_PUSH(arena, reports, (TestReport){"x", .finding = {TEST_FAILED, "one\ntwo"}});
    VECTOR_PUSH(arena, reports, (TestReport){"y", .finding = {TEST_FAILED, NULL}});
}

UNIT_TEST(a_reported_failure_has_a_log_and_a_reason_of_one_line) {
    static const Suite CARELESS = {.verify = verify, .report = report_carelessly};
    AttemptResults results = {0};
    settle(attempt_that_ends((Ending){PHASE_RUN, .output = "not ok"}, &CARELESS, NULL), "", &results);
    const Result *rows = results.rows.items;
    ck_assert(text_starts_with(rows[1].reason, "one") && !strchr(rows[1].reason, '\n'));
    ck_assert_pstr_eq(rows[2].reason, "the run gave no reason");
    ck_assert_ptr_nonnull(memmem(rows[1].log.data, rows[1].log.size, "not ok", strlen("not ok")));
}

UNIT_TEST(a_suite_that_checks_diagnostics_need_not_expect_errors) {
    Attempt attempt = attempt_that_ends(ENDINGS[5].ending, &PLAIN, NULL);
    Test test = *attempt.test;
    VECTOR_PUSH(unit_arena(), &test.checks, (TestCheck){"a.c warns", .subject = TEST_SUBJECT_DIAGNOSTICS});
    attempt.test = &test;
    attempt.goal->tasks.items[0]->job.excerpt_bytes = 1000;
    ck_assert_ptr_nonnull(judge_diagnostics(unit_arena(), &attempt).data);
    ck_assert_pstr_eq(judge_attempt(unit_arena(), &attempt).reason, "a.c:2: error: no");
}

// The name of a reported check lives in its graph, which is gone by the time that the result is stored.
UNIT_TEST(a_copy_of_a_result_has_its_own_name) {
    char name[] = "a.c x";
    Result copy = result_copy(unit_arena(), &(Result){.test = name});
    name[0] = 'b';
    ck_assert_str_eq(copy.test, "a.c x");
}
