// Records simulated nightlies through the real store. The first and last few are recorded a test at a time,
// and their CPU and wall seconds printed; those between go in larger transactions, to save time. Usage:
// generate DATABASE RUNS RESULTS. It goes on from the runs that the database already has.
//
// Results arrive as in a real night: one test in all its configurations, tests in no order of name.
// Each night one program in 50 gets new code, half of those a new size, and a few a new speed or a
// failure that lasts some nights.
#include "bench/history/noise.h"
#include "results/store.h"
#include "support/visible.h"

#include <stdio.h>
#include <time.h>

static const char *const ARCHS[] = {"x86-32", "x86-64", "arm", "arm64", "riscv64"};
static const char *const OPTSETS[] = {"O3f,O2b", "O0f,O0b", "O3f,O2b_sz", "O0f,O0b_sz"};

enum {
    GENERATE_STEPS = COUNT_OF(ARCHS) * COUNT_OF(OPTSETS),
    GENERATE_NATIVE_STEPS = 2 * COUNT_OF(OPTSETS),
    GENERATE_FIRST_REVISION = 1000,
    GENERATE_TIMED_NIGHTS = 4,
    GENERATE_LARGE_BATCH = 10000
};

// One test in one configuration.
typedef struct Program {
    double times[METRIC_TIME_COUNT];
    int64_t size, hash;
    unsigned failing_nights;
    bool flaky;
} Program;

typedef struct Generator {
    Store *store;
    size_t test_count;
    Program *programs;
    Noise events; // replayed from the first night, so that a database can be continued
} Generator;

static int64_t generate_hash(Noise *noise) {
    return (int64_t)((uint64_t)jrand48(noise->state) << 32 ^ (uint32_t)jrand48(noise->state));
}

static void generate_programs(Generator *generator, Arena *arena) {
    static const double TYPICAL[METRIC_TIME_COUNT] = {30000, 15000, 20000, 700};
    Noise *events = &generator->events;
    generator->programs = ARENA_ARRAY(arena, Program, generator->test_count * GENERATE_STEPS);
    for (size_t i = 0; i < generator->test_count * GENERATE_STEPS; i++) {
        Program *program = &generator->programs[i];
        for (int metric = 0; metric < METRIC_TIME_COUNT; metric++)
            program->times[metric] =
                TYPICAL[metric] * pow(metric == METRIC_RUN ? 5000 : 20, pow(noise_uniform(events), 4));
        program->size = (int64_t)(300 * pow(300, pow(noise_uniform(events), 2)));
        program->hash = generate_hash(events);
        program->flaky = noise_uniform(events) < 0.001;
    }
}

static void generate_commit(Generator *generator) {
    Noise *events = &generator->events;
    for (size_t i = 0; i < generator->test_count * GENERATE_STEPS; i++) {
        Program *program = &generator->programs[i];
        program->failing_nights -= program->failing_nights > 0;
        if (noise_uniform(events) >= 0.02)
            continue;
        program->hash = generate_hash(events);
        if (noise_uniform(events) < 0.5)
            program->size += noise_uniform(events) < 0.5 || program->size < 100 ? 8 : -8;
        if (noise_uniform(events) < 0.01)
            program->times[nrand48(events->state) % METRIC_TIME_COUNT] *=
                noise_uniform(events) < 0.5 ? 1.1 : 0.9;
        if (noise_uniform(events) < 0.005)
            program->failing_nights = 1 + (unsigned)(30 * noise_uniform(events));
    }
}

static Result generate_result(Arena *arena, Noise *noise, const Program *program, size_t test, size_t step) {
    Result result = {.test = text_format(arena, "gcc.c-torture/execute/pr%zu.c", 10000 + test),
                     .code_hash = {true, program->hash},
                     .timings = {TIMING_WARM, TIMING_WARM, TIMING_WARM}};
    result.commands = bytes_of_text(text_format(arena, "cc-%zu %s -o test\n./test\n", step, result.test));
    for (int metric = 0; metric < METRIC_TIME_COUNT; metric++)
        result.metrics[metric] = (Measure){true, noise_sample(noise, program->times[metric])};
    result.metrics[METRIC_TEXT_BYTES] = (Measure){true, program->size};
    if (step < GENERATE_NATIVE_STEPS)
        result.metrics[METRIC_INSTRUCTIONS] = (Measure){true, (int64_t)(program->times[METRIC_RUN] * 3000)};
    if (program->failing_nights || (program->flaky && noise_uniform(noise) < 0.05)) {
        result.verdict = program->failing_nights ? VERDICT_FAIL : VERDICT_FLAKY;
        result.phase = PHASE_RUN;
        result.reason = "killed by SIGABRT";
        result.log = bytes_of_text("check failed\n");
    }
    return result;
}

static StepRecordList generate_steps(Arena *arena, size_t planned, size_t night) {
    StepRecordList steps = {0};
    for (size_t i = 0; i < GENERATE_STEPS; i++) {
        StepRecord step = {
            0,     "torture", "clang-14",        ARCHS[i / COUNT_OF(OPTSETS)], OPTSETS[i % COUNT_OF(OPTSETS)],
            "obj", "base",    .planned = planned};
        VECTOR_PUSH(
            arena, &step.tools,
            (ToolRecord){"compiler", "/usr/bin/clang", "clang 14", text_format(arena, "%032zx", night)});
        VECTOR_PUSH(arena, &steps, step);
    }
    return steps;
}

static bool generate_night(Generator *generator, size_t night, size_t batch, Error *error) {
    Arena arena = {0}, scratch = {0};
    Noise noise = noise_from_seed((unsigned)night + 2);
    StepRecordList steps = generate_steps(&arena, generator->test_count, night);
    RunRecord run = {.revision = text_format(&arena, "r%zu", GENERATE_FIRST_REVISION + night),
                     .machine = "simulated",
                     .command = "tcrun bot",
                     .shard = 1,
                     .shard_count = 1};
    size_t *order = ARENA_ARRAY(&arena, size_t, generator->test_count);
    for (size_t i = 0; i < generator->test_count; i++) {
        size_t other = (size_t)nrand48(noise.state) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    bool recorded = store_begin_run(generator->store, &run, &steps, error), failed = false;
    StepResultList results = {0};
    for (size_t i = 0; recorded && i < generator->test_count; i++) {
        for (size_t step = 0; step < GENERATE_STEPS; step++) {
            const Program *program = &generator->programs[order[i] * GENERATE_STEPS + step];
            failed |= program->failing_nights > 0;
            VECTOR_PUSH(&scratch, &results,
                        (StepResult){.step_id = steps.items[step].id,
                                     .result = generate_result(&scratch, &noise, program, order[i], step)});
        }
        if (results.count < batch && i + 1 < generator->test_count)
            continue;
        recorded = store_add_results(generator->store, run.id, &results, error);
        results = (StepResultList){0};
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    arena_release(&arena);
    return recorded && store_end_run(generator->store, run.id, failed, error);
}

static double generate_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool generate_history(Generator *generator, Arena *arena, size_t nights, Error *error) {
    RunRecordList present;
    if (!store_list_runs(generator->store, arena, nights, &present, error))
        return false;
    generate_programs(generator, arena);
    for (size_t night = 0; night < nights; night++) {
        generate_commit(generator);
        if (night < present.count)
            continue;
        double cpu = generate_clock(CLOCK_PROCESS_CPUTIME_ID), wall = generate_clock(CLOCK_MONOTONIC);
        bool timed = night < GENERATE_TIMED_NIGHTS || night + GENERATE_TIMED_NIGHTS >= nights;
        if (!generate_night(generator, night, timed ? GENERATE_STEPS : GENERATE_LARGE_BATCH, error))
            return false;
        if (!timed)
            continue;
        printf("%zu %.3f %.3f\n", night + 1, generate_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu,
               generate_clock(CLOCK_MONOTONIC) - wall);
        fflush(stdout);
    }
    return true;
}

int main(int count, char **arguments) {
    Generator generator = {.test_count = count == 4 ? strtoul(arguments[3], NULL, 10) / GENERATE_STEPS : 0,
                           .events = noise_from_seed(1)};
    if (!generator.test_count) {
        fprintf(stderr, "usage: generate DATABASE RUNS RESULTS, with at least %d results\n", GENERATE_STEPS);
        return 2;
    }
    Arena arena = {0};
    Error error;
    generator.store = store_open(arguments[1], STORE_CREATE, &error);
    bool done =
        generator.store && generate_history(&generator, &arena, strtoul(arguments[2], NULL, 10), &error);
    if (!done)
        fprintf(stderr, "generate: %s\n", error.message);
    store_close(generator.store);
    arena_release(&arena);
    return done ? 0 : 2;
}
