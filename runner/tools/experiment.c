// Each experiment is one batch of one trial, with the scheduler to itself.
#include "runner/tools/experiment.h"

#include "runner/judge/check.h"
#include "runner/judge/judge.h"
#include "runner/plan/pipeline.h"
#include "runner/schedule/product.h"
#include "runner/schedule/reuse.h"
#include "runner/schedule/scheduler.h"
#include "support/clock.h"

#include <math.h>
#include <stdlib.h>

enum { EXPERIMENT_OUTPUT_LIMIT = 4 << 20 };

typedef struct LabVisit {
    Experiments *experiments;
    Outcome outcome;
    const Trial *trial;
    const char *directory; // for what is kept
    double run_started;
    bool concluded;
} LabVisit;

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
    char *path =
        path_join(&experiments->context->arena, experiments->context->scratch_directory, "lab-XXXXXX");
    Error error;
    if (!mkdtemp(path) && !error_set_system(&error, "cannot create %s", path))
        experiment_halt(experiments, &error);
    return path;
}

static bool experiment_fill(void *self, Batch *batch) {
    LabVisit *visit = self;
    const Experiment *experiment = &visit->outcome.experiment;
    if (visit->trial)
        return false;
    pipeline_add(visit->experiments->context, batch,
                 (Trial){.test = experiment->test,
                         .suite = visit->experiments->suite,
                         .configuration = experiment->configuration,
                         .timeout_seconds = visit->experiments->timeout_seconds,
                         .doubted = experiment->test->goal == TEST_GOAL_RUN,
                         .supplied = experiment->supplied});
    visit->trial = VECTOR_LAST(&batch->trials);
    return true;
}

static bool experiment_idle(void *self) {
    LabVisit *visit = self;
    const Trial *trial = visit->concluded ? NULL : visit->trial;
    if (trial && !visit->run_started && trial->next < trial->tasks.count &&
        trial->tasks.items[trial->next]->phase == PHASE_RUN) {
        visit->run_started = clock_seconds();
        visit->experiments->runs++;
    }
    return experiment_may_continue(visit->experiments);
}

static bool experiment_has_made(const Trial *trial, const char *name) {
    VECTOR_EACH (task, &trial->tasks)
        if ((*task)->state == TASK_DONE && text_list_contains(&(*task)->launch.job.outputs, name))
            return true;
    return false;
}

// The absolute path of a copy; NULL if the file was not made.
static const char *experiment_keep(LabVisit *visit, Batch *batch, const char *name) {
    Arena *arena = &visit->experiments->context->arena;
    if (!name || *name == '/')
        return name;
    if (!experiment_has_made(visit->trial, name))
        return NULL;
    Error error;
    visit->directory = visit->directory ? visit->directory : experiment_directory(visit->experiments);
    const char *path = path_join(arena, visit->directory, path_name(name));
    const Product *product =
        product_read(batch, path_join(&batch->arena, visit->trial->directory, name), &error);
    if (!product ||
        (!file_exists(path) && !file_write(path, product->contents.data, product->contents.size, &error)))
        experiment_halt(visit->experiments, &error);
    return path;
}

static TextList experiment_keep_all(LabVisit *visit, Batch *batch, const TextList *names) {
    TextList paths = {0};
    VECTOR_EACH (name, names)
        VECTOR_PUSH(&visit->experiments->context->arena, &paths, experiment_keep(visit, batch, *name));
    return paths;
}

static Bytes experiment_copy_bytes(Arena *arena, Bytes bytes) {
    return (Bytes){text_copy_range(arena, bytes.data ? bytes.data : "", bytes.size), bytes.size};
}

static void experiment_note_last_job(LabVisit *visit, Arena *scratch) {
    Arena *arena = &visit->experiments->context->arena;
    const Trial *trial = visit->trial;
    Outcome *outcome = &visit->outcome;
    const Task *task = trial->tasks.items[MINIMUM(trial->next, trial->tasks.count - 1)];
    const Launch *launch = &task->launch;
    outcome->last = (JobResult){launch->result.end, launch->result.code,
                                .output = experiment_copy_bytes(arena, launch->result.output)};
    for (size_t i = 0; task->phase == PHASE_COMPILE && i < trial->test->sources.count; i++)
        if (text_list_contains(&launch->job.inputs, trial->test->sources.items[i].path))
            outcome->last_source = i;
    Error ignored;
    if (task->phase == PHASE_RUN &&
        file_read(scratch, path_join(scratch, launch->job.directory, launch->job.output_path),
                  EXPERIMENT_OUTPUT_LIMIT, &outcome->output, &ignored))
        outcome->output = experiment_copy_bytes(arena, outcome->output);
    else
        outcome->output = (Bytes){0};
}

static bool experiment_conclude(void *self, Batch *batch, Trial *trial) {
    LabVisit *visit = self;
    Arena *arena = &visit->experiments->context->arena;
    Outcome *outcome = &visit->outcome;
    Result own = judge_trial(&batch->arena, trial), result = own;
    TrialResults results = check_judge(&batch->arena, trial, &own);
    VECTOR_EACH (row, &results.rows)
        result =
            visit->experiments->check && text_equal(row->test, visit->experiments->check) ? *row : result;
    visit->concluded = true;
    outcome->run_seconds = visit->run_started ? clock_seconds() - visit->run_started : 0;
    outcome->result = (Result){result.test ? text_copy(arena, result.test) : trial->test->name,
                               result.verdict,
                               result.phase,
                               result.reason ? text_copy(arena, result.reason) : NULL,
                               .commands = experiment_copy_bytes(arena, result.commands),
                               .log = experiment_copy_bytes(arena, result.log)};
    result_mask(arena, &visit->experiments->context->console.secrets, &outcome->result);
    outcome->stages = (Stages){experiment_keep_all(visit, batch, &trial->stages.compiled),
                               experiment_keep(visit, batch, trial->stages.module),
                               experiment_keep_all(visit, batch, &trial->stages.objects)};
    if (visit->experiments->keeps_programs)
        outcome->program = experiment_keep(visit, batch, trial->executable);
    if (trial->tasks.count)
        experiment_note_last_job(visit, &batch->arena);
    reuse_conclude(visit->experiments->context, trial,
                   own.verdict == VERDICT_PASS && !results.output_differs);
    return true;
}

Outcome experiment_try(Experiments *experiments, Experiment experiment) {
    // A check may read what any tool wrote.
    if (experiments->check)
        experiment.supplied = (Stages){0};
    LabVisit visit = {experiments, .outcome = {.experiment = experiment}};
    if (experiment_may_continue(experiments))
        scheduler_run(experiments->context,
                      (SchedulerClient){&visit, experiment_fill, experiment_conclude, experiment_idle});
    if (!visit.concluded)
        experiment_may_continue(experiments);
    if (experiments->halt)
        visit.outcome.result = (Result){experiment.test->name, VERDICT_ERROR, .reason = experiments->halt};
    return visit.outcome;
}

Outcome experiment_try_until(Experiments *experiments, Experiment experiment, TestGoal goal) {
    Test *test = arena_copy(&experiments->context->arena, experiment.test, sizeof *test);
    test->goal = MAXIMUM(test->goal, goal);
    experiment.test = test;
    return experiment_try(experiments, experiment);
}

const char *experiment_execute(Experiments *experiments, const TextList *command, const char *directory) {
    SuiteCommandResult result;
    Error ignored;
    bool succeeded = experiment_may_continue(experiments) && command->items[0] &&
                     context_execute(experiments->context, command, directory,
                                     MINIMUM(experiment_time_left(experiments),
                                             experiments->context->settings.compile_timeout),
                                     &result, &ignored) &&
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
    *experiment = (Experiment){whole->experiment.test, whole->experiment.configuration, {.objects = objects}};
    return hybrid_write(hybrid, chosen, paths, error);
}
