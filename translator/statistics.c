#include "translator/statistics.h"

#include <inttypes.h>
#include <time.h>

void statistics_start(Statistics *statistics) {
    struct timespec now;
    if (statistics->is_timing && clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0)
        statistics->mark = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void statistics_charge(Statistics *statistics, Stage stage) {
    int64_t start = statistics->mark;
    statistics_start(statistics);
    statistics->nanoseconds[stage] += statistics->mark - start;
}

void statistics_add(Statistics *total, const Statistics *part) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        total->nanoseconds[stage] += part->nanoseconds[stage];
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        total->counters[counter] += part->counters[counter];
}

void statistics_print_times(FILE *stream, const Statistics *statistics) {
    static const char *const names[STAGE_COUNT] = {"read the module", "read functions",  "legalise",
                                                   "select",          "allocate",        "encode",
                                                   "place functions", "place variables", "write the output"};
    int64_t total = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        total += statistics->nanoseconds[stage];
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        fprintf(stream, "%10.3f ms %5.1f%%  %s\n", (double)statistics->nanoseconds[stage] / 1e6,
                total ? 100.0 * (double)statistics->nanoseconds[stage] / (double)total : 0, names[stage]);
    fprintf(stream, "%10.3f ms of CPU time in all\n", (double)total / 1e6);
}

void statistics_print_counters(FILE *stream, const Statistics *statistics) {
    static const char *const names[COUNTER_COUNT] = {"functions",
                                                     "source instructions",
                                                     "legal instructions",
                                                     "machine instructions",
                                                     "moves from the allocator",
                                                     "bytes of code"};
    for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
        fprintf(stream, "%10" PRIu64 " %s\n", statistics->counters[counter], names[counter]);
}
