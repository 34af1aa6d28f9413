// A packed run reads as it did in rows, costs little, and depends on no other.
#include "results/brief.h"
#include "results/compare/compare.h"
#include "results/database.h"
#include "results/merge/merge.h"
#include "results/prune.h"
#include "support/visible.h"
#include "tests/unit/results/fixture.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TESTS = 300 };

static Measure random_measure(unsigned *seed) {
    static const int64_t EDGES[] = {0, 1, -1, INT64_MAX, INT64_MIN};
    unsigned choice = (unsigned)rand_r(seed) % 12;
    int64_t value = choice < COUNT_OF(EDGES) ? EDGES[choice] : rand_r(seed);
    return choice < 9 ? (Measure){true, value} : (Measure){0};
}

static const char *random_text(unsigned *seed, const char *kind) {
    return rand_r(seed) % 3 ? NULL : text_format(unit_arena(), "%s %d", kind, rand_r(seed) % 500);
}

static Result random_result(unsigned *seed, size_t index) {
    Result result = {.test = text_format(unit_arena(), "t%zu", index)};
    result.verdict = (Verdict)(rand_r(seed) % VERDICT_COUNT);
    result.phase = (Phase)(rand_r(seed) % PHASE_COUNT);
    result.reused = rand_r(seed) % 2;
    result.trailing_spaces = (uint8_t)(rand_r(seed) % 4 ? 0 : rand_r(seed));
    result.is_repeat = rand_r(seed) % 9 == 0;
    result.code_hash = random_measure(seed);
    const char *log, *commands,
        **texts[] = {&result.reason, &result.notes, &result.origin, &result.other_metrics, &log, &commands};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = random_text(seed, text_format(unit_arena(), "text%zu", i));
    result.log = bytes_of_text(log ? log : "");
    result.commands = bytes_of_text(commands ? commands : "");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        result.metrics[metric] = random_measure(seed);
    for (size_t i = 0; i < METRIC_TIME_COUNT; i++)
        result.timings[i] = (uint8_t)(rand_r(seed) % 8);
    return result;
}

static void describe(void *self, const Result *result) {
    Arena *arena = unit_arena();
    const char *texts[] = {result->test,          result->reason,   result->notes,        result->origin,
                           result->other_metrics, result->log.data, result->commands.data};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        VECTOR_PUSH(arena, (TextList *)self, text_copy(arena, texts[i] ? texts[i] : "none"));
    VECTOR_PUSH(arena, (TextList *)self,
                text_format(arena, "%d %d %d %d %d %d %lld", result->verdict, result->phase, result->reused,
                            result->is_repeat, result->trailing_spaces, result->code_hash.known,
                            (long long)result->code_hash.value));
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        VECTOR_PUSH(arena, (TextList *)self,
                    text_format(arena, "%d %lld %u", result->metrics[metric].known,
                                (long long)result->metrics[metric].value, result_timing(result, metric)));
}

static const char *describe_run(Store *store, int64_t run_id) {
    Error error;
    TextList parts = {0};
    StepRecordList steps;
    ASSERT_SUCCEEDS(store_read_steps(store, unit_arena(), run_id, &steps, &error), error);
    ResultQuery query = {run_id, steps.items[0].id, .with_logs = true, .visit = describe, .self = &parts};
    ASSERT_SUCCEEDS(store_visit_results(store, &query, &error), error);
    VECTOR_PUSH(unit_arena(), &parts, tally_describe(unit_arena(), &steps.items[0].tally));
    return text_join(unit_arena(), &parts, "|");
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Result *)a)->test, ((const Result *)b)->test);
}

// Leaves it unended. `expected` gets what describe_run must say.
static Recording record_random(Store *store, unsigned seed, size_t first_test, const char **expected) {
    Result *results = ARENA_ARRAY(unit_arena(), Result, TESTS);
    Tally tally = {0};
    for (size_t i = 0; i < TESTS; i++) {
        results[i] = random_result(&seed, first_test + i);
        tally.verdicts[results[i].verdict]++;
        tally.reused += results[i].reused;
    }
    Recording recording = fixture_begin(store, (RunRecord){0}, 1, TESTS);
    fixture_add(&recording, results, TESTS);
    qsort(results, TESTS, sizeof *results, compare_names);
    TextList parts = {0};
    for (size_t i = 0; i < TESTS; i++)
        describe(&parts, &results[i]);
    VECTOR_PUSH(unit_arena(), &parts, tally_describe(unit_arena(), &tally));
    *expected = text_join(unit_arena(), &parts, "|");
    return recording;
}

// Check cannot report texts this long.
#define ASSERT_SAME(a, b) ck_assert_msg(text_equal(a, b), "%s differs from %s", #a, #b)

UNIT_TEST(a_run_reads_the_same_in_rows_packed_and_merged) {
    static const char VIEW[] =
        "SELECT *, typeof(text_bytes), typeof(run_ms), typeof(reused) FROM outcomes ORDER BY test";
    Store *store = fixture_open("r.db");
    const char *expected;
    Recording recording = record_random(store, 1, 0, &expected);
    const char *view = fixture_sql(VIEW);
    ASSERT_SAME(describe_run(store, 1), expected);
    fixture_end(&recording);
    ck_assert_str_eq(fixture_sql("SELECT count(*) FROM results; SELECT count(*) FROM outcomes"), "0 300");
    ASSERT_SAME(describe_run(store, 1), expected);
    ASSERT_SAME(fixture_sql(VIEW), view);
    store_close(store);

    Error error;
    MergeOutcome outcome;
    store = fixture_open("other.db");
    recording = record_random(store, 2, 77, &(const char *){0});
    fixture_end(&recording);
    ASSERT_SUCCEEDS(
        merge_files(store, unit_arena(), &(TextList){(const char *[]){"r.db"}, 1, 1}, NULL, &outcome, &error),
        error);
    ASSERT_SAME(describe_run(store, 2), expected);
    store_close(store);
}

static void keep_brief(void *self, const BriefResult *result) {
    *(BriefResult *)self = *result;
}

UNIT_TEST(a_brief_result_has_reused_times_and_the_largest_sample) {
    Store *store = fixture_open("r.db");
    Recording recording = fixture_begin(store, (RunRecord){0}, 1, 1);
    fixture_add(
        &recording,
        &(Result){
            "a.c", VERDICT_XFAIL, PHASE_LINK, "why", .reused = true, .metrics = {[METRIC_RUN] = {true, 5}},
            .samples =
                {[METRIC_RUN] = {(int64_t[]){5, 9, 7}, 3, 3}, [METRIC_LINK] = {(int64_t[]){1, 2}, 2, 2}}},
        1);
    fixture_end(&recording);
    Error error;
    BriefResult brief = {0};
    ASSERT_SUCCEEDS(brief_visit_step(store, 1, recording.steps.items[0].id, keep_brief, &brief, &error),
                    error);
    ck_assert_str_eq(brief_name(store, unit_arena(), brief.test_id), "a.c");
    ck_assert_str_eq(brief_message(store, unit_arena(), brief.reason_id), "why");
    ck_assert(brief.verdict == VERDICT_XFAIL && brief.phase == PHASE_LINK && brief.reused &&
              !brief.origin_id);
    ck_assert(brief.metrics[METRIC_RUN].value == 5 && brief.timings[METRIC_RUN] == TIMING_REUSED);
    ck_assert(brief.largest_samples[METRIC_RUN] == 9 && brief.largest_samples[METRIC_LINK] == 0);
    store_close(store);
}

// Runs 1 and 3 share all their strips, and run 2 has names, messages and logs of its own.
UNIT_TEST(pruning_keeps_what_other_runs_share_and_nothing_else) {
    Store *store = fixture_open("r.db");
    const char *expected[5];
    for (unsigned run = 1; run <= 4; run++) {
        Recording recording = record_random(store, run == 3 ? 1 : run, run == 2 ? 1000 : 0, &expected[run]);
        if (run < 4)
            fixture_end(&recording);
    }
    Error error;
    Pruning pruning;
    ASSERT_SUCCEEDS(prune_runs(store, unit_arena(), (PrunePolicy){.kept_runs = 1}, &pruning, &error), error);
    ck_assert_str_eq(fixture_sql("SELECT run_id FROM run_summaries; SELECT count(*) FROM tests"), "3 4 300");
    ASSERT_SAME(describe_run(store, 3), expected[3]);
    ASSERT_SAME(describe_run(store, 4), expected[4]);
    ASSERT_SUCCEEDS(store_end_run(store, 4, 0, &error) &&
                        prune_runs(store, unit_arena(), (PrunePolicy){0}, &pruning, &error),
                    error);
    ck_assert_str_eq(
        fixture_sql("SELECT 1 FROM strips UNION SELECT 2 FROM sheets UNION SELECT 3 FROM logs UNION"
                    " SELECT 4 FROM messages UNION SELECT 5 FROM tests UNION SELECT 6 FROM tallies"),
        "");
    store_close(store);
}

UNIT_TEST(a_run_that_was_taken_for_dead_loses_no_result) {
    Store *store = fixture_open("r.db");
    Recording recording = fixture_begin(store, (RunRecord){0}, 1, 2);
    fixture_add(&recording, &(Result){"a.c", .verdict = VERDICT_FAIL}, 1);
    unlink("r.db-lock");
    store_close(fixture_open("r.db"));
    ck_assert_str_eq(fixture_sql("SELECT count(*) FROM results"), "0");
    fixture_add(&recording, &(Result){.test = "b.c"}, 1);
    ck_assert_str_eq(fixture_sql("SELECT test, verdict FROM outcomes ORDER BY 1"), "a.c FAIL b.c PASS");
    fixture_end(&recording);
    ck_assert_str_eq(fixture_sql("SELECT test, verdict FROM outcomes ORDER BY 1"), "a.c FAIL b.c PASS");
    store_close(store);
}

static int end_run_before_rows_are_read(unsigned event, void *self, void *statement, void *sql) {
    (void)event, (void)statement;
    Recording **recording = self;
    if (*recording && strstr(sql, "results WHERE")) {
        fixture_end(*recording);
        *recording = NULL;
    }
    return 0;
}

UNIT_TEST(a_tally_is_whole_even_if_its_run_is_packed_meanwhile) {
    const char *expected;
    Recording recording = record_random(fixture_open("r.db"), 1, 0, &expected), *unended = &recording;
    Store *reader = fixture_open("r.db");
    sqlite3_trace_v2(reader->connection, SQLITE_TRACE_STMT, end_run_before_rows_are_read, &unended);
    ASSERT_SAME(describe_run(reader, 1), expected);
    ck_assert_ptr_null(unended);
    store_close(reader);
    store_close(recording.store);
}

UNIT_TEST(a_run_that_is_pruned_meanwhile_does_not_read_as_empty) {
    Store *store = fixture_open("r.db");
    Recording recording = record_random(store, 1, 0, &(const char *){0});
    fixture_end(&recording);
    Error error;
    Comparison comparison = {0};
    ASSERT_SUCCEEDS(compare_read_side(store, unit_arena(), "1", &comparison.before, &error), error);
    comparison.after = comparison.before;
    ASSERT_SUCCEEDS(prune_runs(store, unit_arena(), (PrunePolicy){0}, &(Pruning){0}, &error), error);
    int64_t step_id = recording.steps.items[0].id;
    ck_assert(!compare_sides(store, unit_arena(), &comparison, &error));
    ck_assert(!brief_visit_step(store, 1, step_id, keep_brief, &(BriefResult){0}, &error));
    ck_assert(!store_visit_results(store, &(ResultQuery){1, step_id, .visit = describe}, &error));
    ck_assert_str_eq(error.message, "r.db: run 1 was deleted while it was being read; try again");
    store_close(store);
}

static const char *const DAMAGES[] = {"DELETE FROM strips",
                                      "UPDATE strips SET data = x''",
                                      "UPDATE strips SET data = x'81'",
                                      "UPDATE strips SET data = x'3131'",
                                      "UPDATE strips SET data = x'8139'",
                                      "UPDATE sheets SET number = 1 << 62"};

UNIT_TEST_ROWS(a_damaged_strip_is_an_error_and_never_a_pass, COUNT_OF(DAMAGES)) {
    Store *store = fixture_open("r.db");
    Recording recording = fixture_begin(store, (RunRecord){0}, 1, 1);
    fixture_add(&recording, &(Result){"a.c", .verdict = VERDICT_FAIL}, 1);
    fixture_end(&recording);
    fixture_sql(DAMAGES[row]);
    Error error;
    TextList parts = {0};
    ck_assert(!store_visit_results(
        store, &(ResultQuery){1, recording.steps.items[0].id, .visit = describe, .self = &parts}, &error));
    ASSERT_CONTAINS(error.message, "the database is damaged");
    ck_assert_uint_eq(parts.count, 0);
    store_close(store);
}

enum { CHECKS = 6000 };

// Returns the bytes that it adds. The cache gives a share of the verdicts, which differs from night to night.
static long record_checks(Store *store, unsigned seed, int percent_reused, size_t failures) {
    static const char SIZE[] = "SELECT (page_count - freelist_count) * page_size"
                               " FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    long before = strtol(fixture_sql(SIZE), NULL, 10);
    Result *results = ARENA_ARRAY(unit_arena(), Result, CHECKS);
    for (size_t i = 0; i < CHECKS; i++) {
        const char *file = text_format(unit_arena(), "gcc.dg/%zu.c", i / 17);
        results[i] =
            (Result){text_format(unit_arena(), "%s scan-assembler %zu", file, i), .origin = file,
                     .commands = bytes_of_text(file), .reused = rand_r(&seed) % 100 < percent_reused};
    }
    for (size_t i = 0; i < failures; i++)
        results[rand_r(&seed) % CHECKS].verdict = VERDICT_FAIL;
    Recording recording = fixture_begin(store, (RunRecord){0}, 1, CHECKS);
    fixture_add(&recording, results, CHECKS);
    fixture_end(&recording);
    return strtol(fixture_sql(SIZE), NULL, 10) - before;
}

UNIT_TEST(a_night_like_the_last_costs_under_four_bytes_a_check) {
    Store *store = fixture_open("r.db");
    record_checks(store, 1, 0, 0);
    ck_assert_int_lt(record_checks(store, 2, 0, 0), 2L * CHECKS);
    ck_assert_int_lt(record_checks(store, 3, 0, 5), 2L * CHECKS);
    ck_assert_int_lt(record_checks(store, 4, 50, 0), 4L * CHECKS);
    store_close(store);
}

// With the instructions that SQLite's machine may take, which grow with the sheets if it chooses a bad plan.
static const struct {
    const char *sql;
    int value, limit;
} QUESTIONS[] = {
    {"SELECT count(*) FROM outcomes WHERE run_id = 2 AND verdict = 'FAIL'", 3, 100 * CHECKS},
    {"SELECT count(*) FROM outcomes WHERE test = 'gcc.dg/0.c scan-assembler 5'", 2, 500},
    {"SELECT count(*) FROM outcomes AS a JOIN outcomes AS b USING (test)"
     " WHERE a.run_id = 1 AND b.run_id = 2 AND a.verdict != b.verdict",
     3, 200 * CHECKS},
};

UNIT_TEST(the_view_reads_no_more_than_a_question_needs) {
    Store *store = fixture_open("r.db");
    record_checks(store, 1, 0, 0);
    record_checks(store, 2, 0, 3);
    store_close(store);
    sqlite3 *connection;
    sqlite3_open("r.db", &connection);
    for (size_t i = 0; i < COUNT_OF(QUESTIONS); i++) {
        sqlite3_stmt *question;
        sqlite3_prepare_v2(connection, QUESTIONS[i].sql, -1, &question, NULL);
        sqlite3_step(question);
        ck_assert_int_eq(sqlite3_column_int(question, 0), QUESTIONS[i].value);
        ck_assert_int_lt(sqlite3_stmt_status(question, SQLITE_STMTSTATUS_VM_STEP, false), QUESTIONS[i].limit);
        sqlite3_finalize(question);
    }
    sqlite3_close(connection);
}

static int kill_when_due(unsigned event, void *statements_left, void *statement, void *text) {
    (void)event, (void)statement, (void)text;
    return --*(int *)statements_left ? 0 : raise(SIGKILL);
}

// SQLite gives an extension no argument of ours. The tiny cache sends pages to the log before they are
// committed.
static int arm_connection(sqlite3 *connection) {
    const char *fuse = getenv("STATEMENTS_LEFT");
    sqlite3_exec(connection, "PRAGMA cache_size = 1; PRAGMA synchronous = OFF", NULL, NULL, NULL);
    int left = fuse ? (int)strtol(fuse, NULL, 10) : 0;
    return sqlite3_trace_v2(connection, SQLITE_TRACE_STMT, kill_when_due,
                            arena_copy(unit_arena(), &left, sizeof left));
}

// False if it got to its end first.
static bool kill_upgrade_at(int statement) {
    pid_t child = fork();
    if (!child) {
        setenv("STATEMENTS_LEFT", text_format(unit_arena(), "%d", statement), true);
        sqlite3_auto_extension((void (*)(void))arm_connection);
        _exit(!store_open("r.db", STORE_EXISTING, &(Error){""}));
    }
    int status;
    waitpid(child, &status, 0);
    ck_assert(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 0);
    return WIFSIGNALED(status);
}

UNIT_TEST(an_upgrade_that_is_killed_anywhere_loses_nothing) {
    static const char ROWS[] =
        "SELECT run_id, revision, test, toolchain, verdict, phase, reason, reused, run_ms, text_bytes"
        " FROM outcomes ORDER BY 1, 3; PRAGMA integrity_check";
    fixture_sql(unit_read(unit_project_path("tests/e2e/results/sample/format-2.sql")));
    fixture_sql(
        "WITH n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 140) INSERT INTO tests SELECT i, i FROM n;"
        "INSERT INTO results(run_id, configuration_id, test_id, verdict, run_us)"
        " SELECT run_id, configuration_id, id, id % 8, id * run_id FROM steps, tests WHERE id > 1");
    const char *rows = fixture_sql(ROWS);
    Error error;
    ASSERT_SUCCEEDS(file_copy("r.db", "old.db", &error), error);
    TextList states = {0};
    for (int statement = 8; kill_upgrade_at(statement); statement += 37) {
        const char *state = fixture_sql("PRAGMA user_version; SELECT count(DISTINCT run_id) FROM results");
        if (!text_list_contains(&states, state))
            VECTOR_PUSH(unit_arena(), &states, state);
        ASSERT_SAME(fixture_sql(ROWS), rows);
        store_close(fixture_open("r.db"));
        ASSERT_SAME(fixture_sql(ROWS), rows);
        ck_assert_str_eq(fixture_sql("SELECT count(*) FROM results"), "0");
        ASSERT_SUCCEEDS(unlink("r.db") == 0 && file_copy("old.db", "r.db", &error), error);
    }
    // It was killed both before the new format and between the packing of two runs.
    ck_assert(text_list_contains(&states, "2 4") && text_list_contains(&states, "6 2"));
}
