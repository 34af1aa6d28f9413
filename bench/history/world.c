#include "bench/history/world.h"

#include "support/visible.h"

static const char *const ARCHS[] = {"x86-32", "x86-64", "arm", "arm64", "riscv64"};
static const char *const OPTSETS[] = {"O3f,O2b", "O0f,O0b", "O3f,O2b_sz", "O0f,O0b_sz"};

enum {
    WORLD_STEPS = COUNT_OF(ARCHS) * COUNT_OF(OPTSETS),
    WORLD_NATIVE_STEPS = 2 * COUNT_OF(OPTSETS),
    WORLD_CHECKS_IN_FILE = 17
};

static int64_t world_hash(Noise *noise) {
    return (int64_t)((uint64_t)jrand48(noise->state) << 32 ^ (uint32_t)jrand48(noise->state));
}

static double world_time(Noise *events, Metric metric) {
    static const double TYPICAL[METRIC_TIME_COUNT] = {30000, 15000, 20000, 700};
    return TYPICAL[metric] * pow(metric == METRIC_RUN ? 5000 : 20, pow(noise_uniform(events), 4));
}

static Program world_new_program(Noise *events) {
    Program program = {0};
    for (Metric metric = 0; metric <= METRIC_RUN; metric++)
        program.times[metric] = world_time(events, metric);
    program.size = (int64_t)(300 * pow(300, pow(noise_uniform(events), 2)));
    program.hash = world_hash(events);
    program.flaky = noise_uniform(events) < 0.001;
    return program;
}

static Program world_new_check(Noise *events, size_t index) {
    double luck = noise_uniform(events);
    Program check = {.usual = luck < 0.0005  ? VERDICT_FAIL
                              : luck < 0.008 ? VERDICT_XFAIL
                              : luck < 0.023 ? VERDICT_UNSUPPORTED
                                             : VERDICT_PASS};
    if (index % WORLD_CHECKS_IN_FILE == 0)
        check.times[METRIC_COMPILE] = world_time(events, METRIC_COMPILE);
    if (index % (3 * (size_t)WORLD_CHECKS_IN_FILE) == 0)
        check.times[METRIC_RUN] = world_time(events, METRIC_RUN);
    return check;
}

bool world_begin(World *world, Arena *arena, const char *kind, size_t result_count) {
    bool is_hosted = text_equal(kind, "dejagnu");
    size_t step_count = is_hosted ? 1 : WORLD_STEPS;
    *world = (World){is_hosted, result_count / step_count, step_count,
                     ARENA_ARRAY(arena, Program, result_count), noise_from_seed(1)};
    for (size_t i = 0; i < world->test_count * step_count; i++)
        world->programs[i] =
            is_hosted ? world_new_check(&world->events, i) : world_new_program(&world->events);
    return world->test_count && (is_hosted || text_equal(kind, "nightly"));
}

static void world_change_code(Program *program, Noise *events) {
    if (program->hash)
        program->hash = world_hash(events);
    if (program->size && noise_uniform(events) < 0.5)
        program->size += noise_uniform(events) < 0.5 || program->size < 100 ? 8 : -8;
    if (noise_uniform(events) < 0.01)
        program->times[nrand48(events->state) % METRIC_TIME_COUNT] *= noise_uniform(events) < 0.5 ? 1.1 : 0.9;
    if (noise_uniform(events) < (program->hash ? 0.005 : 0.002))
        program->failing_nights = 1 + (unsigned)(30 * noise_uniform(events));
}

void world_commit(World *world) {
    for (Program *program = world->programs;
         program < world->programs + world->test_count * world->step_count; program++) {
        program->failing_nights -= program->failing_nights > 0;
        if (noise_uniform(&world->events) < 0.02)
            world_change_code(program, &world->events);
    }
}

StepRecordList world_steps(const World *world, Arena *arena, size_t night) {
    StepRecordList steps = {0};
    for (size_t i = 0; i < world->step_count; i++) {
        StepRecord step = {0,
                           "torture",
                           "clang-14",
                           ARCHS[i / COUNT_OF(OPTSETS)],
                           OPTSETS[i % COUNT_OF(OPTSETS)],
                           "obj",
                           "base",
                           .planned = world->test_count};
        if (world->is_hosted)
            step = (StepRecord){0,
                                "dejagnu",
                                "gcc-12",
                                "x86-64",
                                "check-gcc,unix",
                                "obj",
                                "base",
                                .planned = world->test_count};
        VECTOR_PUSH(arena, &step.tools,
                    (ToolRecord){"compiler", "/usr/bin/cc", "cc 1.0", text_format(arena, "%032zx", night)});
        VECTOR_PUSH(arena, &steps, step);
    }
    return steps;
}

Verdict world_judge(const Program *program, Noise *noise) {
    return program->failing_nights                         ? VERDICT_FAIL
           : program->flaky && noise_uniform(noise) < 0.05 ? VERDICT_FLAKY
                                                           : program->usual;
}

static Result world_describe_check(Arena *arena, size_t test) {
    static const char *const PARTS[] = {"gcc.dg/vect", "gcc.dg/tree-ssa", "gcc.target/i386", "gcc.dg/torture",
                                        "c-c++-common/gomp"};
    static const char *const OPTIONS[] = {"-O0", "-O2", "-O3 -g",
                                          "-O2 -flto -fno-use-linker-plugin -flto-partition=none"};
    size_t number = test / WORLD_CHECKS_IN_FILE, index = test % WORLD_CHECKS_IN_FILE;
    const char *part = PARTS[number % COUNT_OF(PARTS)], *options = OPTIONS[index % COUNT_OF(OPTIONS)];
    const char *file = text_format(arena, "%s/pr%zu-%zu.c", part, 10000 + number, number % 7);
    const char *command = text_format(
        arena, "gcc-12 /src/gcc/testsuite/%s -fdiagnostics-plain-output %s -S -o out.s\n", file, options);
    return (Result){
        index < COUNT_OF(OPTIONS)
            ? text_format(arena, "%s   %s  (test for excess errors)", file, options)
            : text_format(arena, "%s   %s   scan-tree-dump-times optimized \"builtin_%zu\" 1", file, options,
                          index),
        .origin = text_format(arena, "%s/dg.exp=%s", part, file), .commands = bytes_of_text(command),
        .log = index ? (Bytes){0} : bytes_of_text(text_format(arena, "Executing on host: %s", command))};
}

static Result world_describe_program(Arena *arena, size_t test, size_t step) {
    const char *name = text_format(arena, "gcc.c-torture/execute/pr%zu.c", 10000 + test);
    return (Result){name, .timings = {TIMING_WARM, TIMING_WARM, TIMING_WARM},
                    .commands = bytes_of_text(text_format(arena, "cc-%zu %s -o test\n./test\n", step, name))};
}

Result world_describe(const World *world, Arena *arena, size_t test, size_t step, Verdict verdict) {
    Result result =
        world->is_hosted ? world_describe_check(arena, test) : world_describe_program(arena, test, step);
    result.verdict = verdict;
    if (verdict == VERDICT_UNSUPPORTED) {
        result.reason = "the target lacks a feature";
    } else if (verdict != VERDICT_PASS) {
        result.phase = PHASE_RUN;
        result.reason = "killed by SIGABRT";
        result.log = bytes_of_text(text_format(arena, "%s: check failed\n", result.test));
    }
    return result;
}

void world_measure(const World *world, Noise *noise, size_t test, size_t step, Measure *metrics,
                   Measure *code_hash) {
    const Program *program = &world->programs[test * world->step_count + step];
    for (Metric metric = 0; metric <= METRIC_RUN; metric++)
        if (program->times[metric] > 0)
            metrics[metric] = (Measure){true, noise_sample(noise, program->times[metric])};
    if (world->is_hosted)
        return;
    *code_hash = (Measure){true, program->hash};
    metrics[METRIC_TEXT_BYTES] = (Measure){true, program->size};
    metrics[METRIC_PEAK_MEMORY] =
        (Measure){true, (20000 + program->size / 10 + nrand48(noise->state) % 64) * 4096};
    if (step < WORLD_NATIVE_STEPS)
        metrics[METRIC_INSTRUCTIONS] = (Measure){true, (int64_t)(program->times[METRIC_RUN] * 3000)};
}
