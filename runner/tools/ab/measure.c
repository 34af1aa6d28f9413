// A sample is the test's usual pipeline, taken no further than the jobs that it times. Those before them come
// from the cache.
#include "runner/tools/ab/measure.h"

#include "runner/judge/judge.h"
#include "runner/judge/metrics.h"
#include "runner/plan/pipeline.h"
#include "runner/tools/ab/image.h"
#include "suites/common/tests.h"
#include "support/clock.h"

typedef struct Measurement {
    Context *context;
    const Subject *subject;
    size_t side;
    Sample *sample;
    Fingerprint *image; // NULL unless it is wanted
    bool is_concluded;
} Measurement;

// A worker of lit times a test when it is asked for samples. One of DejaGnu times each command anyway.
static Pipeline *measure_add_pipeline(const Context *context, Graph *graph, const StudyTest *studied,
                                      size_t side, TestGoal goal) {
    const StudyStep *step = &studied->pair->sides[side];
    const PlanSuite *suite = step->group->suite;
    Test *test = arena_copy(&graph->arena, studied->tests[side], sizeof *test);
    bool is_hosted = tests_request(test);
    test->goal = is_hosted ? test->goal : MAXIMUM(test->goal, goal);
    return pipeline_add(
        context, graph,
        (Pipeline){{test, suite->settings->suite, .samples = is_hosted && !step->configuration->tool},
                   step->configuration,
                   limits_run_seconds(&suite->steps->limits, suite->settings, step->configuration->target),
                   .limits = &suite->steps->limits.tool});
}

static Metric measure_metric(const StudyTest *test, const Task *task) {
    Metric metric = metrics_of_phase(task_phase(task));
    return metric == METRIC_TRANSLATE && study_joins_translation(test->pair) ? METRIC_COMPILE : metric;
}

static bool measure_is_timed(const Subject *subject, const Task *task) {
    return !task->perform && !task->request && !task_builds_library(task) &&
           subject_has(subject, measure_metric(subject->test, task));
}

static bool measure_fill(void *self, Graph *graph) {
    const Measurement *measurement = self;
    const Subject *subject = measurement->subject;
    TestGoal goal = subject_has(subject, METRIC_RUN)                          ? TEST_GOAL_RUN
                    : subject_has(subject, METRIC_LINK) || measurement->image ? TEST_GOAL_LINK
                                                                              : TEST_GOAL_COMPILE;
    Pipeline *pipeline =
        measure_add_pipeline(measurement->context, graph, subject->test, measurement->side, goal);
    VECTOR_EACH (each, &pipeline->attempt.goal->tasks) {
        Task *task = *each;
        if (!measure_is_timed(subject, task))
            continue;
        task->policy = CACHE_BYPASS;
        task->wanted_samples = 1;
        task->job.kind = JOB_PLAIN;
        task->job.counts_instructions = true;
        if (subject_has(subject, METRIC_PEAK_MEMORY))
            task->job.rusage_wrapper =
                path_join(&graph->arena, measurement->context->catalog.prefix, "lib/tcrun/rusage");
    }
    return false;
}

static void measure_add_tasks(const Subject *subject, const Attempt *attempt, Sample *sample) {
    bool is_counted = true;
    for (size_t i = 0; i < attempt_task_count(attempt); i++) {
        const Task *task = attempt->goal->tasks.items[i];
        if (!measure_is_timed(subject, task))
            continue;
        Metric metric = measure_metric(subject->test, task);
        sample->values[metric] += task->result.cpu_microseconds;
        sample->instructions[metric] += task->result.instructions;
        sample->values[METRIC_PEAK_MEMORY] =
            MAXIMUM(sample->values[METRIC_PEAK_MEMORY], task->result.peak_bytes);
        is_counted &= task->result.instructions > 0;
    }
    for (Metric metric = 0; metric < METRIC_COUNT && !is_counted; metric++)
        sample->instructions[metric] = 0;
}

static void measure_note_failure(const Measurement *measurement, const Result *result) {
    Context *context = measurement->context;
    Arena *arena = &context->arena;
    Result *failure = ARENA_NEW(arena, Result);
    *failure = result_copy(arena, result);
    failure->reason = text_format(arena, "sample %zu: %s", measurement->subject->pairs + 1,
                                  result->reason ? result->reason : "it did not pass");
    result_mask(arena, &context->console.secrets, failure);
    measurement->sample->failure = failure;
}

static void measure_add_hosted(const Measurement *measurement, const Attempt *attempt, const Result *own) {
    Sample *sample = measurement->sample;
    AttemptResults results = check_judge(&attempt->goal->graph->arena, attempt, own);
    VECTOR_EACH (row, &results.rows) {
        if (verdict_failed(row->verdict) && !sample->failure)
            measure_note_failure(measurement, row);
        for (Metric metric = 0; metric <= METRIC_RUN; metric++)
            sample->values[metric] += row->metrics[metric].value;
    }
}

static void measure_read_image(const Pipeline *pipeline, Fingerprint *image) {
    Graph *graph = pipeline->attempt.goal->graph;
    const Artifact *program =
        graph_read(graph, path_join(&graph->arena, pipeline->directory, pipeline->executable), &(Error){""});
    if (program)
        *image = image_fingerprint(program->contents);
}

static bool measure_conclude(void *self, Goal *goal) {
    Measurement *measurement = self;
    const Pipeline *pipeline = goal->owner;
    const Attempt *attempt = &pipeline->attempt;
    Result own = judge_attempt(&goal->graph->arena, attempt);
    measurement->is_concluded = true;
    if (tests_request(attempt->test))
        measure_add_hosted(measurement, attempt, &own);
    else if (own.verdict != VERDICT_PASS)
        measure_note_failure(measurement, &own);
    else if (measurement->image)
        measure_read_image(pipeline, measurement->image);
    else
        measure_add_tasks(measurement->subject, attempt, measurement->sample);
    if (!tests_request(attempt->test))
        pipeline_accept(measurement->context, pipeline, own.verdict == VERDICT_PASS);
    return true;
}

static bool measure_run(Measurement measurement) {
    double start = clock_seconds();
    engine_run(measurement.context->engine,
               (EngineClient){&measurement, measure_fill, .conclude = measure_conclude});
    measurement.sample->seconds = clock_seconds() - start;
    return measurement.is_concluded && !engine_interruption(measurement.context->engine);
}

bool measure_sample(Context *context, const Subject *subject, size_t side, Sample *sample) {
    return measure_run((Measurement){context, subject, side, .sample = sample});
}

Fingerprint measure_image(Context *context, const StudyTest *test, size_t side) {
    Fingerprint image = {.uncertain = true};
    measure_run((Measurement){context, &(Subject){.test = (StudyTest *)test}, side, &(Sample){.seconds = 0},
                              .image = &image});
    return image;
}

void measure_describe_work(const Context *context, const StudyTest *test, size_t side,
                           Fingerprint work[METRIC_TIME_COUNT]) {
    Graph graph = {.directory = context->site->scratch_directory};
    const Pipeline *pipeline = measure_add_pipeline(context, &graph, test, side, TEST_GOAL_RUN);
    VECTOR_EACH (task, &pipeline->attempt.goal->tasks) {
        Fingerprint *print = &work[measure_metric(test, *task)];
        fingerprint_list(print, &(*task)->job.command);
        fingerprint_list(print, &(*task)->job.environment);
    }
    // A tool's work depends on what the earlier ones wrote, and a program's on its suite's files.
    fingerprint_print(&work[METRIC_TRANSLATE], &work[METRIC_COMPILE]);
    fingerprint_print(&work[METRIC_LINK], &work[METRIC_TRANSLATE]);
    fingerprint_text(&work[METRIC_RUN], test->pair->sides[side].group->suite->source.root);
    arena_release(&graph.arena);
}
