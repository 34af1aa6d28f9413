// The heartbeat's estimate.
#include "runner/judge/sinks/console.h"
#include "support/clock.h"
#include "tests/unit/unit.h"

// After 600 s, with 9 of 10 tests done.
static const char *heartbeat(double work_done, double oldest_seconds) {
    Console console = {.stream = fopen("out", "w"), .heartbeat_seconds = 1, .last_heartbeat = -1};
    console_begin_progress(&console, 10, 100);
    console.progress_started = clock_seconds() - 600;
    console.done = 9;
    console.work_done = work_done;
    console_waiting(&console, "z.c", oldest_seconds, 3600);
    fclose(console.stream);
    console_release(&console);
    return unit_read("out");
}

UNIT_TEST(the_estimate_weighs_tests_by_their_history) {
    ASSERT_CONTAINS(heartbeat(10, 3), "[9/10, about 1 h 3");
}

UNIT_TEST(a_job_that_outlasts_the_estimate_ends_it) {
    ck_assert_str_eq(heartbeat(99, 40), "[9/10] running for 40 s of at most 1 h 00 min: z.c\n");
}
