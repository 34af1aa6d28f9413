// A result is stored before anyone is told of it, so whatever was reported survives a crash.
#include "runner/plan/run.h"

#include "runner/cli/config/replay.h"
#include "runner/judge/check.h"
#include "runner/judge/judge.h"
#include "runner/judge/sinks/causes.h"
#include "runner/judge/sinks/json.h"
#include "runner/judge/sinks/sink.h"
#include "runner/judge/sinks/summary.h"
#include "runner/plan/expectations.h"
#include "runner/plan/order.h"
#include "runner/plan/pipeline.h"
#include "runner/schedule/reuse.h"
#include "runner/schedule/sample.h"
#include "runner/schedule/scheduler.h"
#include "runner/schedule/workspace.h"
#include "runner/tools/triage/new_failures.h"
#include "support/clock.h"
#include "support/command.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { RUN_QUEUE_LIMIT = 256 };
// A transaction costs as much as a short job, so results that come in quick succession share one.
static const double RUN_FLUSH_SECONDS = 0.05;

typedef struct RunStep {
    size_t index; // in the view
    PlanGroup *group;
    const Configuration *configuration;
} RunStep;

typedef struct Run {
    Context *context;
    const Plan *plan;
    Store *store;
    RunView view;
    VECTOR(RunStep) steps;
    Sink sink;
    size_t next_step, next_test; // the first step of the group in hand, and its next test
    Arena queue_arena;
    StepResultList queue;                // judged, and not yet stored
    size_t queue_steps[RUN_QUEUE_LIMIT]; // their indices in the view
    double next_flush;
    size_t failures;
    const char *first_failure;
    double triage_seconds;    // what is left of the budget
    bool pausing;             // for triage, which needs the launcher to itself
    const char *changed_tool; // which ended the run
    bool store_failed;
    Error *error;
} Run;

static const char *run_step_name(Arena *arena, const SuiteSettings *suite,
                                 const Configuration *configuration) {
    if (configuration_uses(configuration, OPT_NONE))
        return text_format(arena, "%s %s", suite->step_name, configuration->target->name);
    TextList words = text_split(arena, configuration->optset, ',');
    text_list_append(arena, &words, &configuration->variant);
    if (configuration->compiler_is_chosen)
        VECTOR_PUSH(arena, &words, configuration->compiler);
    return text_format(arena, "%s %s %s", suite->step_name, configuration->target->name,
                       text_join(arena, &words, " "));
}

static void run_add_step(Run *run, PlanGroup *group, const Configuration *configuration) {
    Arena *arena = &run->context->arena;
    const SuiteSettings *settings = group->suite->settings;
    bool is_path =
        settings->source && !text_equal(settings->source, "builtin") && file_exists(settings->source);
    StepRecord record = {
        .suite = settings->suite->name,
        .toolchain = configuration->compiler,
        .arch = configuration->target->name,
        .optset = configuration->optset,
        .filetype = configuration->filetype,
        .sandbox = configuration->is_sandboxed,
        .mattr = configuration->mattr->name,
        .source =
            is_path ? path_absolute(arena, settings->source) : context_hide(run->context, settings->source),
        .version = group->suite->source.version,
        .error = context_hide(run->context, configuration->problem),
        .planned = configuration->problem ? 0 : plan_count_results(group),
        .tools = configuration->tools,
    };
    VECTOR_PUSH(arena, &run->steps, (RunStep){run->steps.count, group, configuration});
    VECTOR_PUSH(arena, &run->view.steps, record);
    VECTOR_PUSH(arena, &run->view.step_names, run_step_name(arena, settings, configuration));
}

static void run_describe(Run *run) {
    Context *context = run->context;
    const Settings *settings = &context->settings;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    run->view.store = run->store;
    run->view.run = (RunRecord){
        .revision = settings->revision,
        .machine = settings->machine ? settings->machine : text_copy(&context->arena, host),
        .command = context->command_line,
        .selection = selection_describe(&context->arena, settings),
        .shard = run->plan->selection.shard,
        .shard_count = run->plan->selection.shard_count,
        .check_excludes = settings->check_excludes,
    };
    VECTOR_EACH (group, &run->plan->groups)
        VECTOR_EACH (configuration, &group->configurations)
            run_add_step(run, group, *configuration);
    run->view.awaits_triage = ARENA_ARRAY(&context->arena, bool, run->steps.count);
}

static bool run_record_options(Run *run) {
    Remark remark = {NULL, REMARK_OPTIONS, context_hide(run->context, replay_describe(run->context))};
    VECTOR_EACH (step, &run->view.steps)
        if (!store_set_remark(run->store, run->view.run.id, step->id, &remark, run->error))
            return false;
    return true;
}

static void run_add_trial(Run *run, Batch *batch, RunStep *step, const Test *test) {
    const SuiteSettings *suite = step->group->suite->settings;
    double timeout = run->context->settings.timeout;
    Attributes attributes = expectations_attributes(step->configuration);
    pipeline_add(
        run->context, batch,
        (Trial){.test = test,
                .suite = suite->suite,
                .configuration = step->configuration,
                .timeout_seconds = timeout ? timeout : suite->timeout * step->configuration->target->slowdown,
                .samples = run->context->settings.samples,
                .doubted = known_failures_mention(&batch->arena, &step->group->suite->known_failures,
                                                  &attributes, test),
                .owner = step});
}

// A batch is one test in all the configurations of its group.
static bool run_fill(void *self, Batch *batch) {
    Run *run = self;
    while (run->next_step < run->steps.count && !run->pausing) {
        RunStep *first = &run->steps.items[run->next_step];
        PlanGroup *group = first->group;
        if (!run->next_test && run->context->guardian.group_count > 1)
            order_longest_first(run->store, &run->view.steps.items[first->index], group->configurations.count,
                                &group->tests);
        if (run->next_test < group->tests.count) {
            const Test *test = &group->tests.items[run->next_test++];
            for (RunStep *step = first; step < first + group->configurations.count; step++)
                if (!step->configuration->problem)
                    run_add_trial(run, batch, step, test);
            return true;
        }
        run->next_step += group->configurations.count;
        run->next_test = 0;
    }
    return false;
}

static void run_count(Run *run, size_t index, const Result *result) {
    StepRecord *step = &run->view.steps.items[index];
    step->tally.verdicts[result->verdict]++;
    step->tally.reused += result->reused;
    run->context->console.done++;
    if (run->context->settings.triage_budget && tally_total(&step->tally) == step->planned &&
        step->tally.verdicts[VERDICT_FAIL] + step->tally.verdicts[VERDICT_TIMEOUT])
        run->pausing = run->view.awaits_triage[index] = true;
}

static bool run_flush(Run *run) {
    if (run->store_failed || !run->queue.count)
        return !run->store_failed;
    run->store_failed = !store_add_results(run->store, run->view.run.id, &run->queue, run->error);
    for (size_t i = 0; i < run->queue.count && !run->store_failed; i++) {
        const Result *result = &run->queue.items[i].result;
        run_count(run, run->queue_steps[i], result);
        run->sink.result(run->sink.self, run->queue_steps[i], result);
    }
    run->queue = (StepResultList){0};
    arena_reset(&run->queue_arena);
    run->next_flush = clock_seconds() + RUN_FLUSH_SECONDS;
    return !run->store_failed;
}

static bool run_idle(void *self) {
    Run *run = self;
    return clock_seconds() < run->next_flush || run_flush(run);
}

// The store and the sinks see only this copy.
static Result run_copy_result(Arena *arena, const SecretList *secrets, const Result *result) {
    Result copy = *result;
    copy.reason = result->reason ? text_copy(arena, result->reason) : NULL;
    copy.notes = result->notes ? text_copy(arena, result->notes) : NULL;
    copy.commands.data = arena_copy(arena, result->commands.data, result->commands.size);
    copy.log.data = arena_copy(arena, result->log.data, result->log.size);
    result_mask(arena, secrets, &copy);
    for (SampleList *list = copy.samples; list < copy.samples + METRIC_COUNT; list++)
        list->items = arena_copy(arena, list->items, list->count * sizeof *list->items);
    return copy;
}

// Results that arrive together, as those from the cache do, are stored in one transaction.
static bool run_record(Run *run, const RunStep *step, const Result *result) {
    run->queue_steps[run->queue.count] = step->index;
    VECTOR_PUSH(&run->queue_arena, &run->queue,
                (StepResult){run->view.steps.items[step->index].id,
                             run_copy_result(&run->queue_arena, &run->context->console.secrets, result)});
    if (run->queue.count == RUN_QUEUE_LIMIT && !run_flush(run))
        return false;
    if (verdict_severity(result->verdict, run->view.run.check_excludes) < SEVERITY_FAILURE)
        return true;
    if (!run->first_failure)
        run->first_failure = text_copy(&run->context->arena, result->test);
    run->failures++;
    return true;
}

static bool run_may_continue(const Run *run) {
    unsigned limit = run->context->settings.max_failures;
    return !run->changed_tool && (!limit || run->failures < limit);
}

static bool run_record_trial(Run *run, const Trial *trial, const TrialResults *results) {
    for (size_t i = 0; i < results->rows.count; i++)
        if (!(i && trial->test->checks.items[i - 1].is_left_out) &&
            !run_record(run, trial->owner, &results->rows.items[i]))
            return false;
    return run_may_continue(run);
}

static void run_explain_misses(Run *run, Arena *arena, const Trial *trial) {
    TextList lines = run->context->settings.verbose ? reuse_explain(arena, trial) : (TextList){0};
    VECTOR_EACH (line, &lines)
        console_print_tagged(&run->context->console, STYLE_DIM, "cache miss", ": %s", *line);
}

static bool run_is_retried(const Result *result) {
    return result->verdict == VERDICT_FAIL || result->verdict == VERDICT_TIMEOUT;
}

// A line for the file that excuses one of its checks has done its job, though the file's own row passes.
static void run_credit_checks(const Test *test, TrialResults *results) {
    Result *own = &results->rows.items[0];
    if (own->verdict != VERDICT_XPASS || test->expected_build_failure || test->expected_run_failure)
        return;
    for (size_t i = 1; i < results->rows.count; i++)
        if (results->rows.items[i].verdict == VERDICT_XFAIL && !test->checks.items[i - 1].expected_failure)
            own->verdict = VERDICT_PASS, own->reason = NULL;
}

// Applies what is expected, or what an earlier attempt gave. True if another attempt could change something.
static bool run_weigh(Arena *arena, const Trial *trial, TrialResults *results) {
    const RunStep *step = trial->owner;
    Attributes attributes = expectations_attributes(step->configuration);
    // A run that is expected to fail and gives the wrong output has failed in another way.
    Test expected = *trial->test;
    if (results->output_differs && results->rows.items[0].phase == PHASE_VERIFY)
        expected.expected_run_failure = NULL;
    bool failed = false;
    for (size_t i = 0; i < results->rows.count; i++) {
        Result *result = &results->rows.items[i];
        const Result *earlier = trial->earlier ? &trial->earlier[i] : NULL;
        if (!earlier || earlier->verdict == VERDICT_UNSUPPORTED)
            known_failures_apply(arena, &step->group->suite->known_failures, &attributes, &expected,
                                 configuration_uses(step->configuration, OPT_TRANSLATOR), result);
        else
            *result =
                run_is_retried(earlier) ? judge_retry(arena, earlier, result, trial->attempt) : *earlier;
        failed |= run_is_retried(result);
    }
    run_credit_checks(trial->test, results);
    return failed;
}

// A result counts only if the tools are still the recorded ones. Those from the cache started none.
static bool run_conclude(void *self, Batch *batch, Trial *trial) {
    Run *run = self;
    Arena *arena = &batch->arena;
    if (batch->on_disk && (run->changed_tool = monitor_find_change(run->context, run->plan->monitor)))
        return false;
    Result own = judge_trial(arena, trial);
    if (own.verdict == VERDICT_PASS && sample_repeat(trial))
        return true;
    TrialResults results = check_judge(arena, trial, &own);
    bool failed = run_weigh(arena, trial, &results);
    reuse_conclude(run->context, trial, own.verdict == VERDICT_PASS && !results.output_differs);
    workspace_clear(trial);
    run_explain_misses(run, arena, trial);
    if (!failed || trial->attempt == run->context->settings.retries)
        return run_record_trial(run, trial, &results);
    pipeline_add(run->context, batch,
                 (Trial){.test = trial->test,
                         .suite = trial->suite,
                         .configuration = trial->configuration,
                         .timeout_seconds = trial->timeout_seconds,
                         .attempt = trial->attempt + 1,
                         .samples = trial->samples,
                         .owner = trial->owner,
                         .earlier = results.rows.items});
    return true;
}

static void run_triage(Run *run) {
    VECTOR_EACH (step, &run->steps) {
        if (!run->view.awaits_triage[step->index])
            continue;
        FinishedStep finished = {&run->view.run, &run->view.steps.items[step->index], step->group,
                                 step->configuration};
        new_failures_triage(run->context, run->store, finished, &run->triage_seconds);
        run->view.awaits_triage[step->index] = false;
        run->sink.resume(run->sink.self);
    }
}

// The jobs under way finish before each triage, and the rest follow it.
static void run_schedule(Run *run) {
    Context *context = run->context;
    do {
        run->pausing = false;
        scheduler_run(context, (SchedulerClient){run, run_fill, run_conclude, run_idle});
        if (!run_flush(run) || launcher_interruption(context->launcher) || run->changed_tool)
            return;
        run_triage(run);
    } while (run->pausing && run_may_continue(run));
}

static void run_announce(Run *run) {
    Console *console = &run->context->console;
    const RunRecord *record = &run->view.run;
    size_t steps = run->view.steps.count;
    if (!console->quiet)
        console_print(console, STYLE_BOLD, "Run %lld: %zu test%s in %zu step%s, %zu at a time",
                      (long long)record->id, record->planned, record->planned == 1 ? "" : "s", steps,
                      steps == 1 ? "" : "s", run->context->guardian.group_count);
    VECTOR_EACH (each, &run->plan->matrix.configurations) {
        const Configuration *configuration = *each;
        if (run->context->settings.verbose) {
            console_print(console, STYLE_PLAIN, "%s:", configuration->label);
            summary_print_tools(console, &configuration->tools);
        }
        if (configuration->problem)
            console_error(console, text_format(&run->context->arena, "%s: %s", configuration->label,
                                               configuration->problem));
    }
    console_begin_progress(console, record->planned);
}

static void run_explain_change(Run *run) {
    Context *context = run->context;
    const char *message =
        text_format(&context->arena,
                    "%s changed during the run, so it was stopped; run again once the tools are in place",
                    run->changed_tool);
    if (context->settings.annotate)
        sink_annotate_failure(&context->console, message);
    console_error(&context->console, message);
}

static void run_explain_end(Run *run, int interruption) {
    Context *context = run->context;
    Arena *arena = &context->arena;
    if (interruption)
        console_warning(&context->console, "interrupted by SIG%s; the finished results are kept",
                        sigabbrev_np(interruption));
    else if (run->changed_tool)
        run_explain_change(run);
    else if (!run->store_failed && context->console.done < run->view.run.planned)
        console_warning(&context->console, "stopped early by --max-failures %u",
                        context->settings.max_failures);
    VECTOR_EACH (step, &run->view.steps)
        if (!step->error && step->tally.verdicts[VERDICT_UNSUPPORTED] == step->planned)
            console_error(&context->console,
                          text_format(arena, "%s %s: %s; 'tcrun show -v last' gives the reasons", step->suite,
                                      summary_configuration(arena, step), step_record_problem(arena, step)));
}

static void run_summarize(Run *run) {
    Context *context = run->context;
    Console *console = &context->console;
    Arena *arena = &context->arena;
    Causes causes = {.arena = arena};
    Error ignored;
    if (!console->quiet) {
        if (causes_read(&causes, run->store, run->view.run.id, &run->view.steps, &ignored))
            causes_print(console, &causes, false);
        console_print(console, STYLE_PLAIN, "%s", "");
        summary_print_matrix(console, &run->view.run, &run->view.steps);
        console_print(console, STYLE_PLAIN, "%s", "");
    }
    if (run->first_failure && !console->quiet) {
        bool named = settings_origin(&context->settings, "db").layer == LAYER_COMMAND_LINE;
        console_print(
            console, STYLE_DIM, "For a log and the commands that reproduce it: tcrun show %lld %s%s%s",
            (long long)run->view.run.id, command_quote_word(arena, run->first_failure), named ? " --db " : "",
            named ? command_quote_word(arena, context->settings.database) : "");
    }
    summary_print_verdict(console, &run->view.run, &run->view.steps);
}

static bool run_finish(Run *run, int *status) {
    Context *context = run->context;
    RunRecord *record = &run->view.run;
    int interruption = launcher_interruption(context->launcher);
    Severity severity = run->changed_tool ? SEVERITY_ERROR : summary_severity(record, &run->view.steps);
    *status = interruption ? 128 + interruption : severity_exit_status(severity);
    run_explain_end(run, interruption);
    Error ignored;
    if (run->store_failed) {
        store_end_run(run->store, record->id, severity_exit_status(SEVERITY_ERROR), &ignored);
        return false;
    }
    const char *number = text_format(&context->arena, "%lld", (long long)record->id);
    if (!store_end_run(run->store, record->id, *status, run->error) ||
        !store_find_run(run->store, &context->arena, number, record, run->error))
        return false;
    run_summarize(run);
    return !context->settings.json ||
           report_json_print_run(run->store, record, &run->view.steps, NULL, run->error);
}

bool run_plan(Context *context, const Plan *plan, Store *store, int *status, Error *error) {
    Run run = {context, plan, store, .triage_seconds = context->settings.triage_budget, .error = error};
    store_shrink_cache(store);
    run_describe(&run);
    if (!context_may_continue(context, error) ||
        !store_begin_run(store, &run.view.run, &run.view.steps, error) || !run_record_options(&run))
        return false;
    run_announce(&run);
    run.sink = (context->settings.annotate ? sink_for_buildbot : sink_for_terminal)(
        &context->arena, &context->console, &run.view, context->settings.verbose);
    run_schedule(&run);
    arena_release(&run.queue_arena);
    run.sink.end(run.sink.self);
    return run_finish(&run, status);
}
