// Each experiment is one graph of one pipeline, with the engine to itself.
#include "runner/tools/experiment.h"

#include "runner/judge/judge.h"
#include "runner/toolchain/probe.h"
#include "support/clock.h"

#include <math.h>
#include <stdlib.h>

enum { EXPERIMENT_OUTPUT_LIMIT = 4 << 20 };

typedef struct ExperimentRun {
    Experiments *experiments;
    Outcome outcome;
    const Pipeline *pipeline;
    const char *directory; // for what is kept
    double run_started;
    bool concluded;
} ExperimentRun;

double experiment_time_left(const Experiments *experiments) {
    return experiments->deadline ? experiments->deadline - clock_seconds() : HUGE_VAL;
}

static bool experiment_may_continue(Experiments *experiments) {
    Error error;
    if (!experiments->halt && !context_may_continue(experiments->context, &error))
        experiments->halt = text_copy(&experiments->context->arena, error.message);
    if (!experiments->halt && experiment_time_left(experiments) <= 0)
        experiments->halt = "the time budget ran out";
    return !experiments->halt;
}

static void experiment_halt(Experiments *experiments, const Error *error) {
    experiments->halt =
        experiments->halt ? experiments->halt : text_copy(&experiments->context->arena, error->message);
}

const char *experiment_directory(Experiments *experiments) {
    char *path = path_join(&experiments->context->arena, experiments->context->site->scratch_directory,
                           "experiment-XXXXXX");
    Error error;
    if (!mkdtemp(path) && !error_set_system(&error, "cannot create %s", path))
        experiment_halt(experiments, &error);
    return path;
}

static bool experiment_fill(void *self, Graph *graph) {
    ExperimentRun *run = self;
    const Experiment *experiment = &run->outcome.experiment;
    TextList variables = {0};
    text_list_append(&graph->arena, &variables, &experiment->variables);
    text_list_append(&graph->arena, &variables, &run->experiments->variables);
    run->pipeline = pipeline_add(
        run->experiments->context, graph,
        (Pipeline){{experiment->test, .suite = run->experiments->suite},
                   experiment->configuration,
                   run->experiments->timeout_seconds,
                   .policy = experiment->test->goal == TEST_GOAL_RUN ? CACHE_RECHECK : CACHE_READ_WRITE,
                   .supplied = experiment->supplied,
                   .variables = variables});
    return false;
}

static bool experiment_idle(void *self) {
    ExperimentRun *run = self;
    const Task *task = run->concluded || !run->pipeline ? NULL : goal_last_task(run->pipeline->attempt.goal);
    if (task && task->program && !run->run_started) {
        run->run_started = clock_seconds();
        run->experiments->runs++;
    }
    return experiment_may_continue(run->experiments);
}

// The absolute path of a copy; NULL if the file was not made.
static const char *experiment_keep(ExperimentRun *run, const char *name) {
    Graph *graph = run->pipeline->attempt.goal->graph;
    if (!name || *name == '/')
        return name;
    const char *made = path_join(&graph->arena, run->pipeline->directory, name);
    const Task *writer = table_get(&graph->writers, made);
    if (!writer || writer->state != TASK_DONE)
        return NULL;
    Error error;
    run->directory = run->directory ? run->directory : experiment_directory(run->experiments);
    const char *path = path_join(&run->experiments->context->arena, run->directory, path_name(name));
    const Artifact *artifact = graph_read(graph, made, &error);
    if (!artifact ||
        (!file_exists(path) && !file_write(path, artifact->contents.data, artifact->contents.size, &error)))
        experiment_halt(run->experiments, &error);
    return path;
}

static TextList experiment_keep_all(ExperimentRun *run, const TextList *names) {
    TextList paths = {0};
    VECTOR_EACH (name, names)
        VECTOR_PUSH(&run->experiments->context->arena, &paths, experiment_keep(run, *name));
    return paths;
}

static Bytes experiment_copy_bytes(Arena *arena, Bytes bytes) {
    return (Bytes){text_copy_range(arena, bytes.data ? bytes.data : "", bytes.size), bytes.size};
}

static void experiment_note_last_task(ExperimentRun *run, const Task *task) {
    Arena *arena = &run->experiments->context->arena, *scratch = &task->graph->arena;
    Outcome *outcome = &run->outcome;
    const Test *test = outcome->experiment.test;
    outcome->last = (JobResult){task->result.end, task->result.code,
                                .output = experiment_copy_bytes(arena, task->result.output)};
    outcome->ended_in_library = task_builds_library(task);
    for (size_t i = 0; i < test->sources.count; i++)
        if (text_list_contains(&task->job.inputs, test->sources.items[i].path))
            outcome->last_source = i;
    Bytes output;
    if (task->program && file_read(scratch, path_join(scratch, task->job.directory, task->job.output_path),
                                   EXPERIMENT_OUTPUT_LIMIT, &output, &(Error){""}))
        outcome->output = experiment_copy_bytes(arena, output);
}

static bool experiment_conclude(void *self, Goal *goal) {
    ExperimentRun *run = self;
    Context *context = run->experiments->context;
    Arena *arena = &context->arena;
    const Pipeline *pipeline = run->pipeline;
    Outcome *outcome = &run->outcome;
    Result own = judge_attempt(&goal->graph->arena, &pipeline->attempt), result = own;
    AttemptResults results = check_judge(&goal->graph->arena, &pipeline->attempt, &own);
    VECTOR_EACH (row, &results.rows)
        result = run->experiments->check && text_equal(row->test, run->experiments->check) ? *row : result;
    run->concluded = true;
    outcome->run_seconds = run->run_started ? clock_seconds() - run->run_started : 0;
    outcome->result = (Result){text_copy(arena, result.test),
                               result.verdict,
                               result.phase,
                               result.reason ? text_copy(arena, result.reason) : NULL,
                               .commands = experiment_copy_bytes(arena, result.commands),
                               .log = experiment_copy_bytes(arena, result.log)};
    result_mask(arena, &context->console.secrets, &outcome->result);
    outcome->stages = (Stages){experiment_keep_all(run, &pipeline->stages.compiled),
                               experiment_keep(run, pipeline->stages.module),
                               experiment_keep_all(run, &pipeline->stages.objects)};
    if (run->experiments->keeps_programs)
        outcome->program = experiment_keep(run, pipeline->executable);
    if (goal->tasks.count)
        experiment_note_last_task(run, goal_last_task(goal));
    pipeline_accept(context, pipeline, check_all_passed(&results));
    return true;
}

Outcome experiment_try(Experiments *experiments, Experiment experiment) {
    // A check may read what any tool wrote.
    if (experiments->check)
        experiment.supplied = (Stages){0};
    ExperimentRun run = {experiments, .outcome = {.experiment = experiment}};
    if (experiment_may_continue(experiments))
        engine_run(experiments->context->engine,
                   (EngineClient){&run, experiment_fill, experiment_conclude, experiment_idle});
    if (!run.concluded)
        experiment_may_continue(experiments);
    if (experiments->halt)
        run.outcome.result = (Result){experiment.test->name, VERDICT_ERROR, .reason = experiments->halt};
    return run.outcome;
}

Outcome experiment_try_until(Experiments *experiments, Experiment experiment, TestGoal goal) {
    Test *test = arena_copy(&experiments->context->arena, experiment.test, sizeof *test);
    test->goal = MAXIMUM(test->goal, goal);
    experiment.test = test;
    return experiment_try(experiments, experiment);
}

const char *experiment_execute(Experiments *experiments, const TextList *command, const char *directory) {
    SuiteCommandResult result;
    bool succeeded =
        experiment_may_continue(experiments) && command->items[0] &&
        probe_execute(experiments->context, command, directory,
                      MINIMUM(experiment_time_left(experiments), experiments->context->limits.tool.seconds),
                      &result, &(Error){""}) &&
        result.status == 0;
    experiment_may_continue(experiments);
    return succeeded ? result.output : NULL;
}

Stages experiment_front_stages(const Outcome *outcome) {
    return (Stages){outcome->stages.compiled, outcome->stages.module, {0}};
}

Experiment experiment_repetition(const Outcome *outcome) {
    Experiment experiment = outcome->experiment;
    if (outcome_passed(outcome) || outcome_ran_wrongly(outcome))
        experiment.supplied = outcome->stages;
    return experiment;
}

bool experiment_pair(Experiments *experiments, const Outcome *trusted, const Outcome *suspect, Hybrid *hybrid,
                     Error *error) {
    const char *paths[] = {VECTOR_LAST(&trusted->stages.objects), VECTOR_LAST(&suspect->stages.objects)};
    return hybrid_pair(&experiments->context->arena, paths, hybrid, error);
}

bool experiment_splice(Experiments *experiments, const Outcome *whole, const Hybrid *hybrid,
                       const bool *chosen, const char *directory, Experiment *experiment, Error *error) {
    Arena *arena = &experiments->context->arena;
    const char *paths[] = {path_join(arena, directory, "trusted.o"),
                           path_join(arena, directory, "suspect.o")};
    TextList objects = {0};
    text_list_append(arena, &objects, &whole->stages.objects);
    VECTOR_LAST(&objects) = paths[SIDE_TRUSTED];
    VECTOR_PUSH(arena, &objects, paths[SIDE_SUSPECT]);
    *experiment = (Experiment){whole->experiment.test, whole->experiment.configuration,
                               .supplied = {.objects = objects}};
    return hybrid_write(hybrid, chosen, paths, error);
}
