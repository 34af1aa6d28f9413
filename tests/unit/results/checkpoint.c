// An analysis that resumes from a checkpoint gives, bit for bit, what one from the start of history does.
#include "results/merge/merge.h"
#include "results/prune.h"
#include "results/trend/trend.h"
#include "tests/unit/results/fixture.h"

#include <stdlib.h>

enum { TESTS = 24, NAMES_APART = 11 };

// Tests step, fail, flake, come and go, and are timed in changing ways.
static bool make_result(unsigned *seed, int night, int test, Result *result) {
    int era = (night + 7 * test) / 41;
    *result = (Result){text_format(unit_arena(), "t%d", test * NAMES_APART), .reused = rand_r(seed) % 9 == 0};
    result->code_hash = (Measure){test % 3 != 0, test % 3 ? (era + 1) * INT64_C(0x123456789abcdef) : 0};
    if (rand_r(seed) % 25 == 0 || (test % 7 == 0 && era % 2))
        result->verdict = (Verdict)(rand_r(seed) % VERDICT_COUNT);
    if (test == 2 && night > 140)
        result->verdict = VERDICT_FAIL;
    result->timings[METRIC_COMPILE] = night % 5 ? TIMING_WARM : 0;
    result->metrics[METRIC_COMPILE] = (Measure){true, 50000 + rand_r(seed) % 1000 + night / 60 * 9000};
    result->metrics[METRIC_RUN] = (Measure){test % 4 != 0, 8000 + rand_r(seed) % 200 + era % 2 * 1500};
    result->metrics[METRIC_TEXT_BYTES] = (Measure){true, 900 + era};
    return test % 5 != 1 || era % 3 != 1;
}

static void record_night(Store *store, int night, RunRecord run) {
    unsigned seed = (unsigned)night;
    Result results[TESTS];
    size_t count = 0;
    run.selection = !run.shard_count && night % 13 == 0 ? "--filter x" : "";
    for (int test = 0; test < TESTS; test++)
        count += make_result(&seed, night, test, &results[count]) && (!*run.selection || test % 2) &&
                 (!run.shard_count || (unsigned)test % run.shard_count + 1 == run.shard);
    run.revision = text_format(unit_arena(), "%d", night);
    Recording recording = fixture_begin(store, run, 1, count);
    fixture_add(&recording, results, count);
    fixture_end(&recording);
    trend_save_progress(store);
}

// Its names spread the tests over several sheets.
static Store *open_with_names(void) {
    Store *store = fixture_open("r.db");
    fixture_sql(
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300) INSERT INTO tests SELECT i, 't' || i FROM n");
    return store;
}

#define SAY(lines, ...) VECTOR_PUSH(unit_arena(), lines, text_format(unit_arena(), __VA_ARGS__))

static void describe_changes(TextList *lines, const ChangeList *changes) {
    VECTOR_EACH (change, changes)
        SAY(lines, "%s %d %u %u %a %a", change->test ? change->test : "mean", change->metric,
            change->previous, change->position, change->before, change->after);
}

static void describe_test(void *lines, const TestTrend *test) {
    SAY((TextList *)lines, "%s %u %d %d", test->test, test->position, test->verdict, test->is_reused);
    describe_changes(lines, &test->changes);
}

static bool wants_all(void *self, const char *test) {
    (void)self, (void)test;
    return true;
}

// A filter makes it start from the first run.
static TextList describe(Store *store, bool from_start, Trend *trend) {
    TextList lines = {0};
    Error error;
    TrendQuery query = {.wants_test = from_start ? wants_all : NULL, .visit = describe_test, .self = &lines};
    ASSERT_SUCCEEDS(trend_analyze(store, unit_arena(), &query, trend, &error), error);
    describe_changes(&lines, &trend->changes);
    describe_changes(&lines, &trend->mean_changes);
    VECTOR_EACH (failure, &trend->failures)
        SAY(&lines, "%s %d %u %u %d", failure->test, failure->verdict, failure->position, failure->count,
            failure->last_pass.run ? (int)failure->last_pass.run->id : 0);
    VECTOR_EACH (flake, &trend->flakes)
        SAY(&lines, "%s %u %u", flake->test, flake->flakes, flake->count);
    for (size_t i = 0; i < trend->tracks.items[0].runs.count; i++) {
        const TrackTotal *total = &trend->track_trends[0].totals[i];
        SAY(&lines, "%s %a %a %a", tally_describe(unit_arena(), &total->tally), total->means[METRIC_COMPILE],
            total->means[METRIC_RUN], total->means[METRIC_TEXT_BYTES]);
    }
    return lines;
}

// Returns the analysis.
static Trend assert_resumes_exactly(Store *store, const char *checkpoint_runs) {
    Trend trend;
    TextList resumed = describe(store, false, &trend), whole = describe(store, true, &trend);
    ck_assert_str_eq(fixture_sql("SELECT run_count FROM checkpoints"), checkpoint_runs);
    ck_assert_uint_eq(resumed.count, whole.count);
    for (size_t i = 0; i < whole.count; i++)
        if (!text_equal(resumed.items[i], whole.items[i]))
            ck_abort_msg("resumed: %s; from the start: %s", resumed.items[i], whole.items[i]);
    return trend;
}

static void merge_shard(Store *store, int night, unsigned shard) {
    const char *path = text_format(unit_arena(), "shard-%u.db", shard);
    Store *other = fixture_open(path);
    record_night(other, night, (RunRecord){.shard = shard, .shard_count = 3});
    store_close(other);
    Error error;
    MergeOutcome outcome;
    ASSERT_SUCCEEDS(merge_files(store, unit_arena(), &(TextList){&path, 1, 1}, NULL, &outcome, &error),
                    error);
}

UNIT_TEST(a_resumed_trend_is_exact_whatever_happens_to_history) {
    Store *store = open_with_names();
    for (int night = 10; night < 180; night++) {
        record_night(store, night, (RunRecord){0});
        if (night == 25 || night == 126)
            assert_resumes_exactly(store, night == 25 ? "16" : "112");
    }
    Trend trend = assert_resumes_exactly(store, "160");
    ck_assert(trend.change_count > trend.size_change_count && trend.size_change_count && trend.flakes.count &&
              trend.failures.count && trend.mean_changes.count);

    record_night(store, 5, (RunRecord){0});
    assert_resumes_exactly(store, "171");
    // The second shard changes a run that the checkpoint covers, but neither its number nor its status.
    merge_shard(store, 6, 1);
    assert_resumes_exactly(store, "172");
    merge_shard(store, 6, 2);
    assert_resumes_exactly(store, "172");

    Error error;
    Pruning pruning;
    ASSERT_SUCCEEDS(prune_runs(store, unit_arena(), (PrunePolicy){.kept_runs = 150}, &pruning, &error),
                    error);
    record_night(store, 180, (RunRecord){0});
    assert_resumes_exactly(store, "150");
    store_close(store);
}

// Wherever a step falls among the windows, it is found once, and at its place.
UNIT_TEST(a_long_series_has_each_of_its_steps_once) {
    enum { NIGHTS = 170, FIRST_STEP = 10, SERIES = 150 };
    Store *store = fixture_open("r.db");
    unsigned seed = 1;
    for (int night = 0; night < NIGHTS; night++) {
        Result results[SERIES];
        for (int test = 0; test < SERIES; test++)
            results[test] =
                (Result){text_format(unit_arena(), "%d", FIRST_STEP + test),
                         .metrics = {[METRIC_RUN] = {true, (night < FIRST_STEP + test ? 10000 : 12000) +
                                                               rand_r(&seed) % 100}}};
        Recording recording = fixture_begin(store, (RunRecord){0}, 1, SERIES);
        fixture_add(&recording, results, SERIES);
        fixture_end(&recording);
    }
    Trend trend = assert_resumes_exactly(store, "170");
    ck_assert_uint_eq(trend.changes.count, SERIES);
    for (size_t i = 0; i < SERIES; i++) {
        const Change *change = &trend.changes.items[i];
        ck_assert(change->position == FIRST_STEP + SERIES - 1 - i &&
                  change->position == strtoul(change->test, NULL, 10));
    }
    store_close(store);
}

UNIT_TEST(an_analysis_reads_its_checkpoint_and_refuses_a_damaged_one) {
    Store *store = open_with_names();
    for (int night = 1; night <= TREND_RUNS_BETWEEN_CHECKPOINTS; night++)
        record_night(store, night, (RunRecord){0});
    fixture_sql("DELETE FROM checkpoint_parts WHERE number < 0");
    Error error;
    Trend trend;
    ck_assert(!trend_analyze(store, unit_arena(), &(TrendQuery){0}, &trend, &error));
    ASSERT_CONTAINS(error.message, "'DELETE FROM checkpoints'");
    fixture_sql("DELETE FROM checkpoints");
    assert_resumes_exactly(store, "16");
    store_close(store);
}
