// A result is stored before anyone is told of it, so whatever was reported survives a crash.
#include "runner/plan/run.h"

#include "results/hosted.h"
#include "runner/judge/judge.h"
#include "runner/judge/metrics.h"
#include "runner/judge/sinks/summary.h"
#include "runner/judge/verdict.h"
#include "runner/plan/adaptive_timeout.h"
#include "runner/plan/expectations.h"
#include "runner/plan/order.h"
#include "runner/plan/pipeline.h"
#include "suites/common/tests.h"
#include "support/clock.h"
#include "support/command.h"

enum { RUN_QUEUE_LIMIT = 256 };
// A transaction costs as much as a short job, so results that come in quick succession share one.
static const double RUN_FLUSH_SECONDS = 0.05;

typedef struct RunStep {
    size_t index; // in the view
    PlanGroup *group;
    const Configuration *configuration;
    int64_t *costs; // of its group's tests; never 0
    Arena arena;
    Table names;           // of its results so far, if it is hosted
    bool has_shared_names; // between its tests
} RunStep;

typedef struct Run {
    Context *context;
    const Plan *plan;
    const RunRequest *request;
    const RunSettings *settings;
    RunEnd *end;
    RunView *view;
    VECTOR(RunStep) steps;
    Sink sink;
    AdaptiveTimeouts *timeouts;
    size_t next_step, next_test; // the first step of the group in hand, and its next test
    Arena queue_arena;
    StepResultList queue;                // judged, and not yet stored
    size_t queue_steps[RUN_QUEUE_LIMIT]; // their indices in the view
    double next_flush;
    size_t failures;
    bool pausing; // for a step to be examined
    Error *error;
} Run;

static const char *run_step_name(Arena *arena, const MatrixCell *cell) {
    const Configuration *configuration = cell->configuration;
    TextList words = {0}, opts = text_split(arena, configuration->optset, ',');
    text_list_add(arena, &words, cell->details.name ? cell->details.name : cell->suite->step_name,
                  configuration->target->name, NULL);
    if (!configuration_uses(configuration, OPT_NONE)) {
        text_list_append(arena, &words, &opts);
        text_list_append(arena, &words, &configuration->variant);
    }
    if (configuration->compiler_is_chosen) {
        TextList parts = text_split(arena, configuration->toolchain, TOOLCHAIN_LABEL_MARK);
        text_list_append(arena, &words, &parts);
    }
    return text_join(arena, &words, " ");
}

static const MatrixCell *run_find_cell(const Run *run, const RunStep *step) {
    const MatrixCell *cell = run->plan->matrix.cells.items;
    while (cell->suite != step->group->suite->settings || cell->configuration != step->configuration)
        cell++;
    return cell;
}

static void run_add_step(Run *run, PlanGroup *group, const Configuration *configuration) {
    Arena *arena = &run->context->arena;
    const SuiteSettings *settings = group->suite->settings;
    bool is_path =
        settings->source && !text_equal(settings->source, "builtin") && file_exists(settings->source);
    StepRecord record = configuration_as_step(configuration);
    record.suite = settings->suite->name;
    record.source =
        is_path ? path_absolute(arena, settings->source) : context_hide(run->context, settings->source);
    record.version = group->suite->source.version;
    record.error = context_hide(run->context, configuration->problem);
    record.planned = configuration->problem ? 0 : plan_count_results(group);
    VECTOR_PUSH(arena, &run->steps, (RunStep){run->steps.count, group, .configuration = configuration});
    VECTOR_PUSH(arena, &run->view->steps, record);
    VECTOR_PUSH(arena, &run->view->step_names,
                run_step_name(arena, run_find_cell(run, &VECTOR_LAST(&run->steps))));
}

static bool run_begin(Run *run) {
    RunView *view = run->view;
    VECTOR_EACH (group, &run->plan->groups)
        VECTOR_EACH (configuration, &group->configurations)
            run_add_step(run, group, *configuration);
    step_records_find_rivals(&view->steps);
    view->awaits_triage = ARENA_ARRAY(&run->context->arena, bool, run->steps.count);
    VECTOR_EACH (step, &run->steps)
        if (step->group->suite->steps->samples && step->configuration->tool)
            return error_set(run->error, "--samples cannot time the tests of %s, whose own harness runs them",
                             step->group->suite->settings->suite->name);
    if (!context_may_continue(run->context, run->error) ||
        !store_begin_run(view->store, &view->run, &view->steps, run->error))
        return false;
    VECTOR_EACH (step, &run->steps) {
        Remark remark = {NULL, REMARK_OPTIONS,
                         context_hide(run->context, run_find_cell(run, step)->details.options)};
        if (!store_set_remark(view->store, view->run.id, view->steps.items[step->index].id, &remark,
                              run->error))
            return false;
    }
    return true;
}

static void run_order_tests(Run *run) {
    for (RunStep *first = run->steps.items, *step; first < run->steps.items + run->steps.count;
         first = step) {
        PlanGroup *group = first->group;
        int64_t *costs =
            order_read_costs(run->view->store, &run->context->arena, &run->view->steps.items[first->index],
                             group->configurations.count, &group->tests);
        if (run->context->site->concurrency > 1)
            order_longest_first(&group->tests, costs);
        for (step = first; step < first + group->configurations.count; step++)
            step->costs = costs;
    }
}

// The cost of the whole run. A test without a history is taken to be an average one.
static double run_weigh_tests(Run *run) {
    int64_t sum = 0, known = 0;
    double work = 0;
    VECTOR_EACH (step, &run->steps)
        for (size_t i = 0; i < step->group->tests.count; i++)
            sum += step->costs[i], known += step->costs[i] != 0;
    VECTOR_EACH (step, &run->steps) {
        for (size_t i = 0; i < step->group->tests.count && !step->configuration->problem; i++) {
            step->costs[i] = step->costs[i] ? step->costs[i] : known ? sum / known : 1;
            work += (double)step->costs[i];
        }
    }
    return work;
}

// The pass of a test that is expected to fail is news, and so must be fresh.
static void run_insist_on_fresh(Pipeline *pipeline) {
    pipeline->policy = CACHE_RECHECK;
    pipeline->policy_reason = "the test is a known failure";
}

static void run_add_pipeline(Run *run, Graph *graph, RunStep *step, const Test *test) {
    const PlanSuite *suite = step->group->suite;
    Attributes attributes = expectations_attributes(step->configuration);
    Pipeline pipeline = {
        {test, suite->settings->suite, .samples = suite->steps->samples},
        step->configuration,
        limits_run_seconds(&suite->steps->limits, suite->settings, step->configuration->target),
        .owner = step,
        .limits = &suite->steps->limits.tool};
    if (known_failures_mention(&graph->arena, &suite->known_failures, &attributes, test))
        run_insist_on_fresh(&pipeline);
    else if (run->request->runs_every_program && test->goal == TEST_GOAL_RUN)
        pipeline.policy = CACHE_WRITE_ONLY, pipeline.policy_reason = "the nightly runs every program";
    adaptive_timeout_watch(run->timeouts, &graph->arena, &run->view->steps.items[step->index],
                           &suite->steps->limits, &pipeline);
    pipeline_add(run->context, graph, pipeline);
}

// A graph is one test in all the configurations of its group.
static bool run_fill(void *self, Graph *graph) {
    Run *run = self;
    while (run->next_step < run->steps.count && !run->pausing) {
        RunStep *first = &run->steps.items[run->next_step];
        PlanGroup *group = first->group;
        if (run->next_test < group->tests.count) {
            const Test *test = &group->tests.items[run->next_test++];
            for (RunStep *step = first; step < first + group->configurations.count; step++)
                if (!step->configuration->problem)
                    run_add_pipeline(run, graph, step, test);
            return true;
        }
        run->next_step += group->configurations.count;
        run->next_test = 0;
    }
    return false;
}

static void run_count(Run *run, size_t index, const StepResult *stored) {
    StepRecord *step = &run->view->steps.items[index];
    Console *console = &run->context->console;
    step->planned += (size_t)stored->plan_change;
    if (stored->result.test) {
        step->tally.verdicts[stored->result.verdict]++;
        step->tally.reused += stored->result.reused;
    }
    console->done += stored->plan_change <= 0;
    if (tally_total(&step->tally) == step->planned) {
        arena_release(&run->steps.items[index].arena);
        if (run->steps.items[index].has_shared_names)
            run->end->store_failed =
                !store_renumber_repeats(run->view->store, run->view->run.id, step->id, run->error);
    }
    if (run->request->examine && tally_total(&step->tally) == step->planned &&
        step->tally.verdicts[VERDICT_FAIL] + step->tally.verdicts[VERDICT_TIMEOUT])
        run->pausing = run->view->awaits_triage[index] = true;
}

static bool run_flush(Run *run) {
    if (run->end->store_failed || !run->queue.count)
        return !run->end->store_failed;
    run->end->store_failed = !store_add_results(run->view->store, run->view->run.id, &run->queue, run->error);
    for (size_t i = 0; i < run->queue.count && !run->end->store_failed; i++) {
        run_count(run, run->queue_steps[i], &run->queue.items[i]);
        if (run->queue.items[i].result.test)
            run->sink.result(run->sink.self, run->queue_steps[i], &run->queue.items[i].result);
        else
            run->sink.resume(run->sink.self);
    }
    run->queue = (StepResultList){0};
    arena_reset(&run->queue_arena);
    run->next_flush = clock_seconds() + RUN_FLUSH_SECONDS;
    return !run->end->store_failed;
}

static bool run_idle(void *self) {
    Run *run = self;
    return clock_seconds() < run->next_flush || run_flush(run);
}

// Results that arrive together, as those from the cache do, are stored in one transaction.
static bool run_enqueue(Run *run, const RunStep *step, Result result, int plan_change) {
    run->queue_steps[run->queue.count] = step->index;
    VECTOR_PUSH(&run->queue_arena, &run->queue,
                (StepResult){run->view->steps.items[step->index].id, result, plan_change});
    return run->queue.count < RUN_QUEUE_LIMIT || run_flush(run);
}

// The store and the sinks see only a copy, which outlives the graph. Two hosted tests may report the same
// name.
static bool run_record(Run *run, RunStep *step, const Result *result, bool is_unplanned) {
    Result copy = result_copy(&run->queue_arena, result);
    result_mask(&run->queue_arena, &run->context->console.secrets, &copy);
    if (copy.origin) {
        const char *name = hosted_name(&run->queue_arena, &copy);
        copy.test = text_copy(&run->queue_arena, check_take_name(&step->arena, &step->names, name));
        copy.is_repeat = !text_equal(copy.test, name);
        step->has_shared_names |= copy.is_repeat && !result->is_repeat;
    }
    if (!run_enqueue(run, step, copy, is_unplanned))
        return false;
    if (verdict_severity(result->verdict, run->settings->check_excludes) < SEVERITY_FAILURE)
        return true;
    if (!run->end->first_failure)
        run->end->first_failure = text_copy(&run->context->arena, result->test);
    run->failures++;
    return true;
}

static bool run_may_continue(const Run *run) {
    unsigned limit = run->settings->max_failures;
    return !run->end->changed_tool && (!limit || run->failures < limit);
}

// The checks that a filter wants may be among those that were never made.
static bool run_keeps_check(const RunStep *step, const Test *test, const Result *check) {
    return selection_keeps_check(&step->group->suite->selection, test->name, check->test) ||
           (check->origin && hosted_is_cut_short(check));
}

// Unplanned checks go first, so that their step does not look finished without them.
static bool run_record_all(Run *run, RunStep *step, const Test *test, const AttemptResults *results) {
    const Result *rows = results->rows.items;
    run->context->console.work_done += (double)step->costs[test - step->group->tests.items];
    for (size_t i = test->checks.count + 1; i < results->rows.count; i++)
        if (run_keeps_check(step, test, &rows[i]) && !run_record(run, step, &rows[i], true))
            return false;
    if (tests_origin(test) && rows->verdict == VERDICT_PASS)
        return run_enqueue(run, step, (Result){0}, -1) && run_may_continue(run);
    for (size_t i = 0; i <= test->checks.count; i++)
        if (!(i && test->checks.items[i - 1].is_left_out) && !run_record(run, step, &rows[i], false))
            return false;
    return run_may_continue(run);
}

// A task that several goals share is explained once.
static void run_explain_misses(Console *console, const Goal *goal) {
    VECTOR_EACH (task, &goal->tasks) {
        if (!(*task)->miss || !task_has_ended(*task))
            continue;
        console_print_tagged(console, STYLE_DIM, "cache miss", ": %s: %s", (*task)->label, (*task)->miss);
        (*task)->miss = NULL;
    }
}

static bool run_settle(Arena *arena, const Pipeline *pipeline, AttemptResults *results) {
    const RunStep *step = pipeline->owner;
    Expectations expectations = {&step->group->suite->known_failures,
                                 expectations_attributes(step->configuration),
                                 configuration_uses(step->configuration, OPT_TRANSLATOR)};
    return verdict_settle(arena, &pipeline->attempt, &expectations, &pipeline->earlier, results);
}

// Which lines concern a hosted test shows only in its results.
static bool run_rests_on_stale_pass(const Pipeline *pipeline, const AttemptResults *results) {
    bool is_reused = false;
    VECTOR_EACH (row, &results->rows)
        is_reused |= row->reused;
    return is_reused && results->has_listed_pass && pipeline->policy != CACHE_RECHECK;
}

// A result counts only if the tools are still the recorded ones. Those from the cache started none.
static bool run_conclude(void *self, Goal *goal) {
    Run *run = self;
    Graph *graph = goal->graph;
    const Pipeline *pipeline = goal->owner;
    const Attempt *attempt = &pipeline->attempt;
    if (graph->has_run_jobs &&
        (run->end->changed_tool = monitor_find_change(run->context, run->plan->monitor)))
        return false;
    Pipeline retry = *pipeline;
    if (adaptive_timeout_wants_second_try(&graph->arena, pipeline, &retry)) {
        engine_clean(goal);
        pipeline_add(run->context, graph, retry);
        return true;
    }
    Result own = judge_attempt(&graph->arena, attempt);
    if (own.verdict == VERDICT_PASS && metrics_want_sample(attempt)) {
        engine_repeat(goal);
        return true;
    }
    AttemptResults results = check_judge(&graph->arena, attempt, &own);
    adaptive_timeout_amend(&graph->arena, pipeline, results.rows.items);
    pipeline_accept(run->context, pipeline, check_all_passed(&results));
    bool failed = run_settle(&graph->arena, pipeline, &results);
    engine_clean(goal);
    if (run->context->console.verbose)
        run_explain_misses(&run->context->console, goal);
    if (run_rests_on_stale_pass(pipeline, &results)) {
        run_insist_on_fresh(&retry);
        pipeline_add(run->context, graph, retry);
        return true;
    }
    RunStep *step = pipeline->owner;
    if (!failed || attempt->number == step->group->suite->steps->retries)
        return run_record_all(run, step, attempt->test, &results);
    retry.attempt.number++;
    retry.earlier = results;
    pipeline_add(run->context, graph, retry);
    return true;
}

static void run_examine_steps(Run *run) {
    RunView *view = run->view;
    VECTOR_EACH (step, &run->steps) {
        if (!view->awaits_triage[step->index])
            continue;
        // The step's tests are tried again as they were run.
        LimitSettings limits = run->context->limits;
        run->context->limits = step->group->suite->steps->limits;
        run->request->examine(run->request->self, (FinishedStep){&view->run, &view->steps.items[step->index],
                                                                 step->group, step->configuration});
        run->context->limits = limits;
        view->awaits_triage[step->index] = false;
        run->sink.resume(run->sink.self);
    }
}

// The jobs under way finish before a step is examined, and the rest follow.
static void run_schedule(Run *run) {
    Engine *engine = run->context->engine;
    do {
        run->pausing = false;
        engine_run(engine, (EngineClient){run, run_fill, run_conclude, run_idle});
        if (!run_flush(run) || engine_interruption(engine) || run->end->changed_tool)
            return;
        run_examine_steps(run);
    } while (run->pausing && run_may_continue(run));
}

static void run_announce(Run *run) {
    Console *console = &run->context->console;
    const RunRecord *record = &run->view->run;
    size_t steps = run->view->steps.count;
    const char *title = run->request->title
                            ? run->request->title
                            : text_format(&run->context->arena, "Run %lld", (long long)record->id);
    if (!console->quiet)
        console_print(console, STYLE_BOLD, "%s: %zu test%s in %zu step%s, %zu at a time", title,
                      record->planned, record->planned == 1 ? "" : "s", steps, steps == 1 ? "" : "s",
                      run->context->site->concurrency);
    VECTOR_EACH (each, &run->plan->matrix.configurations) {
        const Configuration *configuration = *each;
        if (console->verbose) {
            console_print(console, STYLE_PLAIN, "%s:", configuration->label);
            summary_print_tools(console, &configuration->tools);
        }
        if (configuration->problem)
            console_error(console, text_format(&run->context->arena, "%s: %s", configuration->label,
                                               configuration->problem));
    }
    console_begin_progress(console, record->planned, run_weigh_tests(run));
}

bool run_plan(Context *context, const Plan *plan, Store *store, const RunRequest *request, RunEnd *end,
              Error *error) {
    *end = (RunEnd){.view = {request->record, .store = store}};
    Run run = {context, plan, request, request->settings, end, &end->view, .error = error};
    store_shrink_cache(store);
    if (!run_begin(&run))
        return false;
    run.timeouts = adaptive_timeout_create(context, store, &run.view->run);
    run_order_tests(&run);
    run_announce(&run);
    run.sink = run.settings->annotate
                   ? sink_for_steps(&context->arena, &context->console, run.view, run.settings->annotate)
                   : sink_for_terminal(&context->arena, &context->console, run.view);
    run_schedule(&run);
    end->store_failed = end->store_failed || !adaptive_timeout_record(run.timeouts, error);
    arena_release(&run.queue_arena);
    VECTOR_EACH (step, &run.steps)
        arena_release(&step->arena);
    run.sink.end(run.sink.self);
    return true;
}
