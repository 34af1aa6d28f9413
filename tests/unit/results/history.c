// How times were taken, and what that means for comparisons and trends.
#include "results/compare/compare.h"
#include "results/statistics.h"
#include "results/trend/trend.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static const StepRecord STEP = {0, "torture", "clang-14", "arm", "O2", "obj", "base", .planned = 0};

// Records a run of these results, and returns its number.
static int64_t record(const char *selection, const Result *results, size_t count) {
    Error error;
    Store *store = store_open("r.db", STORE_CREATE, &error);
    StepRecord step = STEP;
    step.planned = count;
    RunRecord run = {.machine = "m", .selection = selection, .shard = 1, .shard_count = 1};
    ASSERT_SUCCEEDS(store_begin_run(store, &run, &(StepRecordList){&step, 1, 1}, &error), error);
    for (size_t i = 0; i < count; i++)
        ASSERT_SUCCEEDS(store_add_result(store, run.id, step.id, &results[i], &error), error);
    ASSERT_SUCCEEDS(store_end_run(store, run.id, 0, &error), error);
    store_close(store);
    return run.id;
}

static Result timed(const char *test, int64_t microseconds, int64_t hash, uint8_t timing) {
    return (Result){test, .metrics = {[METRIC_RUN] = {true, microseconds}},
                    .timings = {[METRIC_RUN] = timing}, .code_hash = {hash != 0, hash}};
}

static Comparison compare(Result before, Result after) {
    const char *first = text_format(unit_arena(), "%lld", (long long)record("", &before, 1));
    record("", &after, 1);
    Error error;
    Comparison comparison = {0};
    Store *store = store_open("r.db", STORE_EXISTING, &error);
    ASSERT_SUCCEEDS(compare_read_side(store, unit_arena(), first, &comparison.before, &error) &&
                        compare_read_side(store, unit_arena(), "last", &comparison.after, &error) &&
                        compare_sides(store, unit_arena(), &comparison, &error),
                    error);
    store_close(store);
    return comparison;
}

static Trend analyze(void) {
    Error error;
    Trend trend;
    Store *store = store_open("r.db", STORE_EXISTING, &error);
    ASSERT_SUCCEEDS(trend_analyze(store, unit_arena(), &(TrendQuery){0}, &trend, &error), error);
    store_close(store);
    return trend;
}

// What follows one second with code hash 1.
static const struct {
    int64_t microseconds, hash;
    uint8_t timing;
    size_t in_mean, listed, regressions;
} TIMES[] = {
    {3000000, 2, 0, 1, 1, 1},
    {3000000, 0, 0, 1, 1, 1},
    {3000000, 1, 0, 1, 0, 0},
    {1400000, 2, 0, 1, 1, 0},
    {1030000, 2, 0, 1, 0, 0},
    {3000000, 2, TIMING_REUSED, 1, 1, 1},
    {1000000, 1, TIMING_REUSED, 0, 0, 0},
    {3000000, 2, TIMING_ALONE, 0, 0, 0},
    {3000000, 2, TIMING_WARM, 0, 0, 0},
};

UNIT_TEST_ROWS(a_slowdown_needs_changed_code_and_like_timings, COUNT_OF(TIMES)) {
    Comparison comparison = compare(timed("t", 1000000, 1, 0),
                                    timed("t", TIMES[row].microseconds, TIMES[row].hash, TIMES[row].timing));
    ck_assert_uint_eq(comparison.means[METRIC_RUN].count, TIMES[row].in_mean);
    ck_assert_uint_eq(comparison.differences[DIFFERENCE_WORSE].count, TIMES[row].listed);
    ck_assert_uint_eq(comparison.regressions, TIMES[row].regressions);
}

static const struct {
    Metric metric;
    int64_t before, after;
    size_t regressions;
} RISES[] = {
    {METRIC_COMPILE, 300000, 700000, 1},  {METRIC_TRANSLATE, 300000, 700000, 1},
    {METRIC_COMPILE, 30000, 90000, 0},    {METRIC_COMPILE, 1000000, 1500000, 0},
    {METRIC_TEXT_BYTES, 20000, 23000, 1}, {METRIC_TEXT_BYTES, 20000, 21500, 0},
    {METRIC_TEXT_BYTES, 300, 600, 0},
};

UNIT_TEST_ROWS(only_a_large_rise_in_size_or_in_a_tools_time_is_a_regression, COUNT_OF(RISES)) {
    Result before = {.test = "t"}, after = {.test = "t"};
    before.metrics[RISES[row].metric] = (Measure){true, RISES[row].before};
    after.metrics[RISES[row].metric] = (Measure){true, RISES[row].after};
    Comparison comparison = compare(before, after);
    ck_assert_uint_eq(comparison.differences[DIFFERENCE_WORSE].count, 1);
    ck_assert_uint_eq(comparison.regressions, RISES[row].regressions);
    ck_assert_uint_eq(compare(after, before).regressions, 0);
}

UNIT_TEST_ROWS(a_test_whose_times_always_scatter_is_not_listed, 2) {
    for (int night = 0; night < 6; night++) {
        Result result = timed("t", row && night % 2 ? 1300000 : 1000000, 0, 0);
        record("", &result, 1);
    }
    Comparison comparison = compare(timed("t", 1000000, 0, 0), timed("t", 1400000, 0, 0));
    ck_assert_uint_eq(comparison.differences[DIFFERENCE_WORSE].count, !row);
}

UNIT_TEST_ROWS(samples_show_a_smaller_slowdown_unless_they_overlap, 2) {
    int64_t old_samples[] = {100000, 101000, row ? 130000 : 102000}, new_samples[] = {120000, 121000, 122000};
    Result before = timed("t", 100000, 1, TIMING_ALONE), after = timed("t", 120000, 2, TIMING_ALONE);
    before.samples[METRIC_RUN] = (SampleList){old_samples, 3, 3};
    after.samples[METRIC_RUN] = (SampleList){new_samples, 3, 3};
    ck_assert_uint_eq(compare(before, after).regressions, !row);
}

static const struct {
    Verdict before, after;
    DifferenceKind kind;
} TRANSITIONS[] = {
    {VERDICT_PASS, VERDICT_TIMEOUT, DIFFERENCE_NEW_FAILURE},
    {VERDICT_PASS, VERDICT_ERROR, DIFFERENCE_NEW_FAILURE},
    {VERDICT_XFAIL, VERDICT_FAIL, DIFFERENCE_NEW_FAILURE},
    {VERDICT_ERROR, VERDICT_FAIL, DIFFERENCE_NEW_FAILURE},
    {VERDICT_PASS, VERDICT_UNSUPPORTED, DIFFERENCE_LOST},
    {VERDICT_FAIL, VERDICT_UNSUPPORTED, DIFFERENCE_REMOVED},
    {VERDICT_PASS, VERDICT_FLAKY, DIFFERENCE_FLAKY},
    {VERDICT_PASS, VERDICT_XFAIL, DIFFERENCE_EXCUSED},
    {VERDICT_XFAIL, VERDICT_XPASS, DIFFERENCE_FIXED},
    {VERDICT_FAIL, VERDICT_TIMEOUT, DIFFERENCE_STILL_FAILING},
    {VERDICT_UNSUPPORTED, VERDICT_PASS, DIFFERENCE_ADDED},
};

UNIT_TEST_ROWS(each_change_of_verdict_has_its_kind, COUNT_OF(TRANSITIONS)) {
    Comparison comparison = compare((Result){"t", .verdict = TRANSITIONS[row].before},
                                    (Result){"t", .verdict = TRANSITIONS[row].after});
    for (DifferenceKind kind = 0; kind < DIFFERENCE_KIND_COUNT; kind++)
        ck_assert_uint_eq(comparison.differences[kind].count, kind == TRANSITIONS[row].kind);
}

UNIT_TEST_ROWS(only_times_taken_alike_make_a_trend, 4) {
    static const uint8_t LATER[] = {0, TIMING_WARM, TIMING_ALONE, TIMING_REUSED};
    for (int night = 0; night < 12; night++) {
        Result result = night < 6 ? timed("t", 4000, 0, 0) : timed("t", 8000, 0, LATER[row]);
        record("", &result, 1);
    }
    Trend trend = analyze();
    ck_assert_uint_eq(trend.changes.count, row == 0);
    ck_assert_uint_eq(trend.mean_changes.count, row == 0);
}

UNIT_TEST(tests_that_come_go_or_are_left_out_do_not_move_the_mean) {
    Result first[] = {timed("a", 100, 0, 0), timed("b", 100, 0, 0)};
    Result second[] = {timed("a", 400, 0, 0), timed("b", 100, 0, 0), timed("new", 90000, 0, 0)};
    record("", first, 2);
    record("--filter a", second, 1);
    record("", second, 3);
    record("", second + 1, 2);
    const TrackTotal *totals = analyze().track_trends[0].totals;
    for (int i = 0; i < 4; i++)
        ck_assert_double_eq_tol(totals[i].means[METRIC_RUN], i ? 2 : 1, 1e-9);
}

UNIT_TEST(a_cost_outlives_runs_of_other_tests) {
    Result all[] = {timed("a", 1, 0, 0), timed("b", 2, 0, 0), timed("c", 3, 0, 0)}, one = timed("a", 7, 0, 0);
    record("", all, 3);
    record("--filter a", &one, 1);
    Error error;
    Table costs;
    Store *store = store_open("r.db", STORE_EXISTING, &error);
    ASSERT_SUCCEEDS(store_read_costs(store, unit_arena(), &STEP, &costs, &error), error);
    store_close(store);
    ck_assert_int_eq(((Cost *)table_get(&costs, "a"))->times[METRIC_RUN], 7);
    ck_assert_int_eq(((Cost *)table_get(&costs, "c"))->times[METRIC_RUN], 3);
}

UNIT_TEST(remarks_attach_to_steps_and_to_results_that_exist) {
    int64_t run = record("", &(Result){.test = "a"}, 1);
    Error error;
    RemarkList remarks;
    Store *store = store_open("r.db", STORE_EXISTING, &error);
    ASSERT_SUCCEEDS(store_set_remark(store, run, 1, &(Remark){"a", "cause", "old"}, &error) &&
                        store_set_remark(store, run, 1, &(Remark){"a", "cause", "new"}, &error) &&
                        store_set_remark(store, run, 1, &(Remark){NULL, "cause", "step"}, &error),
                    error);
    ck_assert(!store_set_remark(store, run, 1, &(Remark){"b", "cause", "none"}, &error));
    ASSERT_SUCCEEDS(store_read_remarks(store, unit_arena(), run, 1, &remarks, &error), error);
    store_close(store);
    ck_assert_uint_eq(remarks.count, 2);
    ck_assert_ptr_null(remarks.items[0].test);
    ck_assert_str_eq(remarks.items[1].text, "new");
}

UNIT_TEST(selection_agrees_with_counting) {
    unsigned seed = 1;
    for (int trial = 0; trial < 500; trial++) {
        double values[40];
        size_t count = 1 + (size_t)rand_r(&seed) % COUNT_OF(values), rank = (size_t)rand_r(&seed) % count;
        for (size_t i = 0; i < count; i++)
            values[i] = rand_r(&seed) % (1 + trial % 50) - 5;
        double chosen = statistics_select(values, count, rank);
        size_t below = 0, at_most = 0;
        for (size_t i = 0; i < count; i++) {
            below += values[i] < chosen;
            at_most += values[i] <= chosen;
        }
        ck_assert(below <= rank && rank < at_most);
    }
}
