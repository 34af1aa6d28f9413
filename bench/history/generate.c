// Records simulated nights (see world.h), going on from the runs that the database already has.
// Usage: generate DATABASE nightly|dejagnu RUNS RESULTS [same]. With `same`, nothing changes before the last
// night.
//
// The first night and the last are recorded as the runner does it: a file's results at a time, files in no
// order of name. Their number and their CPU and wall seconds are printed. To save time, the nights between go
// straight to the code that packs a run when it ends.
#include "bench/history/world.h"
#include "results/record.h"
#include "results/sheet.h"
#include "results/trend/trend.h"

#include <stdio.h>
#include <time.h>

enum { GENERATE_FIRST_REVISION = 1000, GENERATE_BATCH = 20 };

typedef struct Generator {
    Store *store;
    World world;
    Row *rows;     // of each program, as last stored; NULL until a night is packed
    size_t *by_id; // the tests
    // For the night in hand.
    Noise noise;
    RunRecord run;
    StepRecordList steps;
    bool has_failure;
} Generator;

static Verdict generate_verdict(Generator *generator, size_t program) {
    Verdict verdict = world_judge(&generator->world.programs[program], &generator->noise);
    generator->has_failure |= verdict_failed(verdict);
    return verdict;
}

static bool generate_record(Generator *generator, Arena *arena, Error *error) {
    const World *world = &generator->world;
    size_t total = world->test_count * world->step_count,
           count = (total + GENERATE_BATCH - 1) / GENERATE_BATCH;
    size_t *order = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)nrand48(generator->noise.state) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    Arena scratch = {0};
    bool recorded = true;
    for (size_t batch = 0; recorded && batch < count; batch++) {
        StepResultList results = {0};
        for (size_t i = order[batch] * GENERATE_BATCH; i < total && results.count < GENERATE_BATCH; i++) {
            size_t test = i / world->step_count, step = i % world->step_count;
            Result result = world_describe(world, &scratch, test, step, generate_verdict(generator, i));
            world_measure(world, &generator->noise, test, step, result.metrics, &result.code_hash);
            VECTOR_PUSH(&scratch, &results, (StepResult){generator->steps.items[step].id, .result = result});
        }
        recorded = store_add_results(generator->store, generator->run.id, &results, error);
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    return recorded;
}

static void generate_store_row(Generator *generator, size_t test, size_t step, Verdict verdict) {
    Arena *scratch = &generator->store->scratch;
    Result result = world_describe(&generator->world, scratch, test, step, verdict);
    generator->rows[test * generator->world.step_count + step] = record_row(generator->store, &result);
    arena_reset(scratch);
}

static int generate_compare_ids(const void *left, const void *right, void *self) {
    const Generator *generator = self;
    int64_t a = generator->rows[*(const size_t *)left * generator->world.step_count].test_id;
    int64_t b = generator->rows[*(const size_t *)right * generator->world.step_count].test_id;
    return (a > b) - (a < b);
}

static void generate_prepare_rows(Generator *generator, Arena *arena) {
    const World *world = &generator->world;
    generator->rows = ARENA_ARRAY(arena, Row, world->test_count * world->step_count);
    generator->by_id = ARENA_ARRAY(arena, size_t, world->test_count);
    for (size_t test = 0; test < world->test_count; test++) {
        generator->by_id[test] = test;
        for (size_t step = 0; step < world->step_count; step++)
            generate_store_row(generator, test, step, world->programs[test * world->step_count + step].usual);
    }
    qsort_r(generator->by_id, world->test_count, sizeof(size_t), generate_compare_ids, generator);
}

static void generate_pack_step(Generator *generator, size_t step) {
    const World *world = &generator->world;
    Sheet sheet = {.store = generator->store, .number = -1};
    for (size_t i = 0; i < world->test_count; i++) {
        size_t test = generator->by_id[i], program = test * world->step_count + step;
        Row *row = &generator->rows[program];
        Verdict verdict = generate_verdict(generator, program);
        if (verdict != row->columns[FIELD_VERDICT].value)
            generate_store_row(generator, test, step, verdict);
        world_measure(world, &generator->noise, test, step, row->columns + FIELD_METRICS,
                      row->columns + FIELD_CODE_HASH);
        if (row->test_id / STRIP_LENGTH != sheet.number) {
            sheet_store(&sheet);
            sheet_clear(&sheet, generator->run.id, generator->steps.items[step].id,
                        row->test_id / STRIP_LENGTH);
        }
        sheet_set_row(&sheet, row);
    }
    sheet_store(&sheet);
}

static bool generate_pack(Generator *generator, Arena *lasting, Error *error) {
    database_begin_writing(generator->store);
    if (!generator->rows)
        generate_prepare_rows(generator, lasting);
    for (size_t step = 0; step < generator->world.step_count; step++)
        generate_pack_step(generator, step);
    database_execute(generator->store, "UPDATE runs SET recorded = planned WHERE id = ?", "i",
                     generator->run.id);
    return database_finish(generator->store, error);
}

static bool generate_night(Generator *generator, Arena *lasting, size_t night, bool is_real, Error *error) {
    Arena arena = {0};
    generator->noise = noise_from_seed((unsigned)night + 1);
    generator->has_failure = false;
    generator->steps = world_steps(&generator->world, &arena, night);
    generator->run = (RunRecord){.revision = text_format(&arena, "r%zu", GENERATE_FIRST_REVISION + night - 1),
                                 .machine = "simulated",
                                 .command = "tcrun bot",
                                 .shard = 1,
                                 .shard_count = 1};
    bool done =
        store_begin_run(generator->store, &generator->run, &generator->steps, error) &&
        (is_real ? generate_record(generator, &arena, error) : generate_pack(generator, lasting, error)) &&
        store_end_run(generator->store, generator->run.id, generator->has_failure, error);
    arena_release(&arena);
    return done;
}

static double generate_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Of the checkpoints that a runner would have written, only the last one matters.
static bool generate_history(Generator *generator, Arena *arena, size_t nights, bool ends_unchanged,
                             Error *error) {
    RunRecordList present;
    if (!store_list_runs(generator->store, arena, nights, &present, error))
        return false;
    for (size_t night = 1; night <= nights; night++) {
        if (night < nights || !ends_unchanged)
            world_commit(&generator->world);
        if (night <= present.count)
            continue;
        double cpu = generate_clock(CLOCK_PROCESS_CPUTIME_ID), wall = generate_clock(CLOCK_MONOTONIC);
        bool is_real = night == 1 || night == nights;
        if (!generate_night(generator, arena, night, is_real, error))
            return false;
        if (is_real || night == nights - nights % TREND_RUNS_BETWEEN_CHECKPOINTS)
            trend_save_progress(generator->store);
        if (is_real)
            printf("%zu %.3f %.3f\n", night, generate_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu,
                   generate_clock(CLOCK_MONOTONIC) - wall);
    }
    return true;
}

int main(int count, char **arguments) {
    Generator generator = {0};
    Arena arena = {0};
    Error error = {"usage: generate DATABASE nightly|dejagnu RUNS RESULTS [same], with at least 20 results"};
    bool ends_unchanged = count == 6 && text_equal(arguments[5], "same");
    if ((count == 5 || ends_unchanged) &&
        world_begin(&generator.world, &arena, arguments[2], strtoul(arguments[4], NULL, 10)))
        generator.store = store_open(arguments[1], STORE_CREATE, &error);
    bool done = generator.store &&
                generate_history(&generator, &arena, strtoul(arguments[3], NULL, 10), ends_unchanged, &error);
    if (!done)
        fprintf(stderr, "generate: %s\n", error.message);
    store_close(generator.store);
    arena_release(&arena);
    return done ? 0 : 2;
}
