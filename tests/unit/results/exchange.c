// Labels, times and endpoints.
#include "results/formats/label.h"
#include "results/formats/timestamp.h"
#include "results/upload/endpoint.h"
#include "tests/unit/unit.h"

UNIT_TEST(a_label_is_one_word_that_reads_back) {
    StepRecord step = label_unknown_step("a b"), read;
    step.optset = "unix/-m32 [%41|\xff]";
    step.sandbox = true;
    const char *label = label_of_step(unit_arena(), &step), *test;
    ck_assert_str_eq(label, "a%20b/unknown/unknown/unix%2F-m32%20%5B%2541%7C%FF%5D/obj/sandbox/base");
    ck_assert(label_split(unit_arena(), label_qualify(unit_arena(), "x [y]", label), &test, &read));
    ck_assert_str_eq(test, "x [y]");
    ck_assert_str_eq(read.optset, step.optset);
    ck_assert(read.sandbox);
    ck_assert(!label_split(unit_arena(), "x [y]", &test, &read));
    ck_assert(!label_read(unit_arena(), "a/b/c/%00", &read));
}

static const char *const TIMESTAMPS[][2] = {
    {"2024-01-31T23:59:00", "2024-01-31T23:59:00Z"},
    {"2024-01-31 23:59:00.5Z", "2024-01-31T23:59:00Z"},
    {"2024-01-31T23:59:00-01:30", "2024-02-01T01:29:00Z"},
    {"Mon Jan  8 02:00:00 2024", "2024-01-08T02:00:00Z"},
    {"Mon Jan  8 02:00:00 UTC 2024", "2024-01-08T02:00:00Z"},
    {"2024-01-31", "2024-01-31T00:00:00Z"},
    {"01/02/2024", "refused"},
    {"2024-01-31T23:59:00 or so", "refused"},
};

UNIT_TEST_ROWS(times_become_utc, COUNT_OF(TIMESTAMPS)) {
    time_t time;
    ck_assert_str_eq(timestamp_parse(TIMESTAMPS[row][0], &time) ? timestamp_text(unit_arena(), time)
                                                                : "refused",
                     TIMESTAMPS[row][1]);
}

// Choosing an endpoint connects to nothing.
UNIT_TEST(a_token_never_crosses_a_network_in_the_clear) {
    UploadRequest request = {"http://localhost.example.org/lnt/", .token = "t"};
    Endpoint endpoint;
    Error error;
    ck_assert(!endpoint_choose(unit_arena(), &request, &endpoint, &error));
    ASSERT_CONTAINS(error.message, "unencrypted");
    request.url = "https://example.org/lnt/";
    ASSERT_SUCCEEDS(endpoint_choose(unit_arena(), &request, &endpoint, &error), error);
    ck_assert_str_eq(endpoint.url, "https://example.org/lnt/api/db_default/v4/nts/runs?merge=reject");
}
