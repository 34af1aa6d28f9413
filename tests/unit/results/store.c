// The database: what goes in comes out, what is not ours is left alone, and results stay small.
#include "support/visible.h"
#include "tests/unit/results/fixture.h"

#include <stdlib.h>

static Recording begin(size_t step_count, size_t planned) {
    return fixture_begin(fixture_open("r.db"), (RunRecord){0}, step_count, planned);
}

static bool add(Recording *recording, size_t step, Result result) {
    Error error;
    return store_add_result(recording->store, recording->run.id, recording->steps.items[step].id, &result,
                            &error);
}

static void end(Recording *recording) {
    fixture_end(recording);
    store_close(recording->store);
}

UNIT_TEST(the_public_views_have_the_promised_columns) {
    store_close(begin(1, 0).store);
    ck_assert_str_eq(
        fixture_sql("SELECT name FROM pragma_table_info('outcomes')"),
        "run_id revision suite test toolchain arch optset filetype sandbox mattr verdict phase reason "
        "reused compile_ms translate_ms link_ms run_ms text_bytes instructions cflags ldflags iteration_ns other_metrics peak_memory_bytes");
    ck_assert_str_eq(fixture_sql("SELECT name FROM pragma_table_info('run_summaries')"),
                     "run_id revision machine started status planned recorded imported pinned problem");
}

UNIT_TEST_ROWS(the_views_name_verdicts_and_phases_as_the_code_does, VERDICT_COUNT) {
    Recording recording = begin(1, 1);
    Phase phase = (Phase)(row % PHASE_COUNT);
    ck_assert(
        add(&recording, 0, (Result){"t.c", (Verdict)row, phase, .metrics = {[METRIC_LINK] = {true, 1500}}}));
    end(&recording);
    ck_assert_str_eq(fixture_sql("SELECT verdict, phase, link_ms, run_ms FROM outcomes"),
                     text_format(unit_arena(), "%s %s 1.5 NULL", verdict_name((Verdict)row),
                                 phase ? phase_name(phase) : "NULL"));
}

static const char BINARY_LOG[] = "a\0\xff\r\n";

static void check_round_trip(void *self, const Result *result) {
    ++*(int *)self;
    ck_assert_str_eq(result->reason, "it's \"bad\"");
    ck_assert_str_eq(result->commands.data, "cc x.c");
    ck_assert_uint_eq(result->log.size, sizeof BINARY_LOG);
    ck_assert_mem_eq(result->log.data, BINARY_LOG, sizeof BINARY_LOG);
    ck_assert(result->code_hash.known && result->code_hash.value == INT64_MIN);
}

UNIT_TEST(logs_come_back_byte_for_byte_and_are_stored_once) {
    Recording recording = begin(2, 1);
    Result result = {"x'; --.c",
                     VERDICT_FAIL,
                     PHASE_RUN,
                     "it's \"bad\"",
                     .code_hash = {true, INT64_MIN},
                     .commands = bytes_of_text("cc x.c"),
                     .log = {BINARY_LOG, sizeof BINARY_LOG}};
    ck_assert(add(&recording, 0, result) && add(&recording, 1, result));
    int visits = 0;
    Error error;
    ResultQuery query = {.run_id = recording.run.id,
                         .step_id = recording.steps.items[1].id,
                         .test = result.test,
                         .with_logs = true,
                         .visit = check_round_trip,
                         .self = &visits};
    ASSERT_SUCCEEDS(store_visit_results(recording.store, &query, &error), error);
    end(&recording);
    ck_assert_int_eq(visits, 1);
    ck_assert_str_eq(fixture_sql("SELECT count(*) FROM logs"), "2");
}

UNIT_TEST(a_repeated_result_cannot_complete_a_run) {
    Recording recording = begin(1, 2);
    ck_assert(add(&recording, 0, (Result){.test = "a.c"}));
    ck_assert(!add(&recording, 0, (Result){.test = "a.c"}));
    end(&recording);
    ck_assert_str_eq(fixture_sql("SELECT status, planned, recorded FROM run_summaries"), "incomplete 2 1");
}

UNIT_TEST(opening_marks_only_abandoned_runs_incomplete) {
    Recording alive = begin(1, 1), abandoned = begin(1, 1);
    store_close(abandoned.store);
    Error error;
    RunRecord last;
    Store *reader = store_open("r.db", STORE_EXISTING, &error);
    ASSERT_SUCCEEDS(store_find_run(reader, unit_arena(), "last", &last, &error), error);
    ck_assert_int_eq(last.id, abandoned.run.id);
    ck_assert_str_eq(fixture_sql("SELECT status FROM run_summaries ORDER BY run_id"), "running incomplete");
    store_close(reader);
    store_close(alive.store);
}

static const char *const REFUSALS[][2] = {
    {"PRAGMA application_id = 0x7463726e; PRAGMA user_version = 999", "a newer tcrun wrote this database"},
    {"PRAGMA application_id = 0x7463726e; PRAGMA user_version = 1", "(format 1); move it away"},
    {"CREATE TABLE recipes(name)", "not a tcrun database"},
    {"PRAGMA application_id = 7; PRAGMA user_version = 1", "not a tcrun database"},
    {NULL, "not a database"},
};

UNIT_TEST_ROWS(unknown_formats_and_foreign_files_are_refused_untouched, COUNT_OF(REFUSALS)) {
    if (REFUSALS[row][0])
        fixture_sql(REFUSALS[row][0]);
    else
        unit_write("r.db", "some notes that were given to --db by mistake\n");
    Bytes before, after;
    Error error;
    ASSERT_SUCCEEDS(file_read(unit_arena(), "r.db", 1 << 20, &before, &error), error);
    ck_assert_ptr_null(store_open("r.db", STORE_CREATE, &error));
    ASSERT_CONTAINS(error.message, REFUSALS[row][1]);
    ASSERT_SUCCEEDS(file_read(unit_arena(), "r.db", 1 << 20, &after, &error), error);
    ck_assert(before.size == after.size && memcmp(before.data, after.data, before.size) == 0);
}

// One night in the order of a real one: each test goes through four configurations before the next.
static long record_night(unsigned *seed, size_t tests) {
    Recording recording = begin(4, tests);
    for (size_t i = 0; i < tests * 4; i++) {
        Result result = {.test = text_format(unit_arena(), "gcc.c-torture/execute/%zu.c", i / 4),
                         .code_hash = {true, INT64_MIN + rand_r(seed)},
                         .commands = bytes_of_text(text_format(unit_arena(), "cc %zu", i))};
        static const int64_t TYPICAL[] = {40000, 25000, 60000, 700, 600, 900000};
        for (Metric metric = 0; metric < COUNT_OF(TYPICAL); metric++)
            result.metrics[metric] = (Measure){true, TYPICAL[metric] + rand_r(seed) % TYPICAL[metric]};
        if (!add(&recording, i % 4, result))
            ck_abort_msg("cannot record");
    }
    end(&recording);
    return strtol(
        fixture_sql(
            "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"),
        NULL, 10);
}

UNIT_TEST(another_night_costs_at_most_sixty_bytes_a_result) {
    enum { TESTS = 1000 };
    unsigned seed = 1;
    long first = record_night(&seed, TESTS), second = record_night(&seed, TESTS);
    ck_assert_int_le(second - first, 60 * 4 * TESTS);
}
