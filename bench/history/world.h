// A simulated toolchain and its tests, from night to night.
//
// `nightly` is 20 configurations of programs with every measurement. Each night one program in 50 gets new
// code, half of those a new size, and a few a new speed or a failure that lasts some nights. `dejagnu` is one
// configuration of checks with long names, about 17 to a file. Only a file's first check has measurements,
// and each night about 20 checks in 500,000 begin to fail.
#ifndef BENCH_HISTORY_WORLD_H
#define BENCH_HISTORY_WORLD_H

#include "bench/history/noise.h"
#include "results/store.h"

// One test in one configuration.
typedef struct Program {
    double times[METRIC_TIME_COUNT]; // 0 for a phase that it lacks
    int64_t size, hash;
    Verdict usual;
    unsigned failing_nights;
    bool flaky;
} Program;

typedef struct World {
    bool is_hosted;
    size_t test_count, step_count;
    Program *programs; // by test, and then by step
    Noise events;      // replayed from the first night, so that a database can be continued
} World;

// False if there is no such kind, or too few results for it.
bool world_begin(World *world, Arena *arena, const char *kind, size_t result_count);
void world_commit(World *world);
StepRecordList world_steps(const World *world, Arena *arena, size_t night);

// A result is made in three parts, since its texts change only with its verdict.
Verdict world_judge(const Program *program, Noise *noise);
Result world_describe(const World *world, Arena *arena, size_t test, size_t step, Verdict verdict);
void world_measure(const World *world, Noise *noise, size_t test, size_t step, Measure *metrics,
                   Measure *code_hash);

#endif
