// History is read only for a test that has run for a while, so most runs read none. It can only shorten a
// wait, so one that cannot be read is no error here.
#include "runner/plan/adaptive_timeout.h"

#include "suites/common/tests.h"

#include <math.h>
#include <stdlib.h>

enum {
    ADAPTIVE_TIMEOUT_FACTOR = 100,
    ADAPTIVE_TIMEOUT_FIRST_SHARE = 5, // the first try gets a fifth
    ADAPTIVE_TIMEOUT_RUN_LIMIT = 100, // how far back to look
};

typedef struct PastRun {
    RunRecord run;
    StepRecordList steps;
    bool is_read;
} PastRun;

typedef struct Wait {
    int64_t step_id;
    Remark remark;
} Wait;

struct AdaptiveTimeouts {
    Context *context;
    Store *store;
    const RunRecord *run;
    bool has_listed;
    VECTOR(PastRun) past; // newest first
    VECTOR(Wait) waits;
    VECTOR(int64_t) step_ids; // of those that are watched
};

// The most that a test took in its recent passes. The latest alone may be that of a better compiler, a faster
// machine or another source.
typedef struct Usual {
    int64_t run_id; // of the longest; 0 if it never passed
    double busy_seconds;
    double still_seconds; // negative if that is not known
} Usual;

typedef struct Try {
    JobSoftLimit hook;
    AdaptiveTimeouts *timeouts;
    const StepRecord *step;
    const Test *test;
    double least_seconds, full_seconds;
    bool is_wrapped;      // so that it may sleep while it waits for a board, which others keep busy
    Usual usual;          // once the hook has been asked
    double first_seconds; // after which the first try was stopped; 0 if this is that one
} Try;

AdaptiveTimeouts *adaptive_timeout_create(Context *context, Store *store, const RunRecord *run) {
    return arena_copy(&context->arena, &(AdaptiveTimeouts){context, store, .run = run},
                      sizeof(AdaptiveTimeouts));
}

static void adaptive_timeout_list_runs(AdaptiveTimeouts *timeouts) {
    Arena *arena = &timeouts->context->arena;
    RunRecordList runs = {0};
    timeouts->has_listed = true;
    store_list_runs(timeouts->store, arena, ADAPTIVE_TIMEOUT_RUN_LIMIT, &runs, &(Error){""});
    for (size_t i = runs.count; i-- > 0;)
        if (runs.items[i].id != timeouts->run->id && !runs.items[i].imported)
            VECTOR_PUSH(arena, &timeouts->past, (PastRun){.run = runs.items[i]});
}

static const char *adaptive_timeout_command(const StepRecord *step, const char *role) {
    const ToolRecord *tool = step_record_tool(step, role);
    return tool ? tool->command : "";
}

// Another compiler or emulator will do, or an upgrade would have no history. Flags and CMake's options may
// choose the size of a problem, and nothing is known of another wrapper.
static bool adaptive_timeout_is_precedent(const StepRecord *past, const StepRecord *step) {
    static const char *const ROLES[] = {"run wrapper", STEP_ROLE_CMAKE};
    for (size_t i = 0; i < COUNT_OF(ROLES); i++)
        if (!text_equal(adaptive_timeout_command(past, ROLES[i]), adaptive_timeout_command(step, ROLES[i])))
            return false;
    return step_record_alike(past, step) && step_record_same_flags(past, step) &&
           !step_record_tool(past, "emulator") == !step_record_tool(step, "emulator");
}

static void adaptive_timeout_take_pass(void *self, const Result *result) {
    if (verdict_passed(result->verdict))
        *(Result *)self =
            (Result){.reused = result->reused, .metrics[METRIC_RUN] = result->metrics[METRIC_RUN]};
}

static double adaptive_timeout_longest(const Usual *usual) {
    return fmax(usual->busy_seconds, usual->still_seconds);
}

// A pass from the cache has the processor time of its first run, but does not say whether that waited.
static void adaptive_timeout_read_pass(Try *try, int64_t run_id, const StepRecord *step) {
    Store *store = try->timeouts->store;
    Usual *usual = &try->usual;
    Result pass = {0};
    store_visit_results(
        store,
        &(ResultQuery){run_id, step->id, try->test->name, .visit = adaptive_timeout_take_pass, .self = &pass},
        &(Error){""});
    if (!pass.metrics[METRIC_RUN].known)
        return;
    double longest = adaptive_timeout_longest(usual);
    usual->busy_seconds =
        fmax(usual->busy_seconds, metric_in_seconds(METRIC_RUN, (double)pass.metrics[METRIC_RUN].value));
    Arena arena = {0};
    RemarkList remarks;
    if (!pass.reused && store_read_remarks(store, &arena, run_id, step->id, &remarks, &(Error){""}) &&
        remarks_find(&remarks, NULL, REMARK_WAIT)) {
        const char *wait = remarks_find(&remarks, try->test->name, REMARK_WAIT);
        usual->still_seconds = fmax(usual->still_seconds, wait ? strtod(wait, NULL) : 0);
    }
    arena_release(&arena);
    if (!usual->run_id || adaptive_timeout_longest(usual) > longest)
        usual->run_id = run_id;
}

static void adaptive_timeout_find_usual(Try *try) {
    AdaptiveTimeouts *timeouts = try->timeouts;
    if (!timeouts->has_listed)
        adaptive_timeout_list_runs(timeouts);
    try->usual = (Usual){.still_seconds = -1};
    for (size_t i = 0; i < timeouts->past.count; i++) {
        PastRun *past = &timeouts->past.items[i];
        if (!past->is_read)
            store_read_steps(timeouts->store, &timeouts->context->arena, past->run.id, &past->steps,
                             &(Error){""});
        past->is_read = true;
        VECTOR_EACH (step, &past->steps)
            if (adaptive_timeout_is_precedent(step, try->step))
                adaptive_timeout_read_pass(try, past->run.id, step);
    }
}

// Two tries must be well short of the suite's limit, or one try with that limit is better.
static bool adaptive_timeout_pays(const Try *try, double seconds) {
    return 2 * seconds <= try->full_seconds;
}

static JobAllowance adaptive_timeout_ask(void *self) {
    Try *try = self;
    if (!try->first_seconds)
        adaptive_timeout_find_usual(try);
    const Usual *usual = &try->usual;
    double seconds =
        fmax(try->least_seconds, floor(ADAPTIVE_TIMEOUT_FACTOR * adaptive_timeout_longest(usual)));
    if (!usual->run_id || !adaptive_timeout_pays(try, seconds))
        return (JobAllowance){0};
    seconds /= try->first_seconds ? 1 : ADAPTIVE_TIMEOUT_FIRST_SHARE;
    return (JobAllowance){seconds, usual->still_seconds < 0 || try->is_wrapped ? 0 : seconds};
}

static void adaptive_timeout_attach(Arena *arena, const Try *model, Pipeline *pipeline) {
    Try *try = arena_copy(arena, model, sizeof *model);
    try->hook = (JobSoftLimit){try->least_seconds / ADAPTIVE_TIMEOUT_FIRST_SHARE, adaptive_timeout_ask, try};
    pipeline->soft_limit = &try->hook;
}

void adaptive_timeout_watch(AdaptiveTimeouts *timeouts, Arena *arena, const StepRecord *step,
                            const LimitSettings *limits, Pipeline *pipeline) {
    const Test *test = pipeline->attempt.test;
    double factor = test->timeout_factor > 0 ? test->timeout_factor : 1;
    Try try = {.timeouts = timeouts,
               step,
               test,
               limits->least_seconds * factor,
               .full_seconds = limits->timeout_seconds ? 0 : pipeline->timeout_seconds * factor,
               .is_wrapped = pipeline->configuration->platform.is_wrapped};
    // A run with --timeout is watched only for what it tells later runs.
    if (tests_request(test) || (!limits->timeout_seconds && !adaptive_timeout_pays(&try, try.least_seconds)))
        return;
    bool is_known = false;
    for (size_t i = timeouts->step_ids.count; i-- > 0 && !is_known;)
        is_known = timeouts->step_ids.items[i] == step->id;
    if (!is_known)
        VECTOR_PUSH(&timeouts->context->arena, &timeouts->step_ids, step->id);
    adaptive_timeout_attach(arena, &try, pipeline);
}

// The allowance that stopped it, or 0.
static double adaptive_timeout_spent(const Pipeline *pipeline) {
    const Task *last = goal_last_task(pipeline->attempt.goal);
    return pipeline->soft_limit && last && last->result.end == JOB_TIMED_OUT ? last->result.spent_allowance
                                                                             : 0;
}

bool adaptive_timeout_wants_second_try(Arena *arena, const Pipeline *pipeline, Pipeline *second) {
    if (!adaptive_timeout_spent(pipeline))
        return false;
    Try try = *(const Try *)pipeline->soft_limit->self;
    if (try.first_seconds)
        return false;
    try.first_seconds = adaptive_timeout_spent(pipeline);
    *second = *pipeline;
    adaptive_timeout_attach(arena, &try, second);
    return true;
}

static void adaptive_timeout_note_wait(const Try *try, double seconds) {
    Arena *arena = &try->timeouts->context->arena;
    VECTOR_PUSH(arena, &try->timeouts->waits,
                (Wait){try->step->id, {try->test->name, REMARK_WAIT, text_format(arena, "%.3f", seconds)}});
}

void adaptive_timeout_amend(Arena *arena, const Pipeline *pipeline, Result *result) {
    if (!pipeline->soft_limit)
        return;
    const Try *try = pipeline->soft_limit->self;
    double still = 0, busy = 0;
    VECTOR_EACH (task, &pipeline->attempt.goal->tasks)
        if ((*task)->program)
            still += (*task)->result.still_seconds, busy += (double)(*task)->result.cpu_microseconds / 1e6;
    if (result->verdict == VERDICT_PASS && still >= try->hook.least_seconds / 4)
        adaptive_timeout_note_wait(try, still);
    if (adaptive_timeout_spent(pipeline)) {
        const char *note = text_format(
            arena,
            "it took %s in run %lld, and was stopped after %g s and again after %g s; if it needs longer now, run it once with --timeout",
            console_duration(arena, adaptive_timeout_longest(&try->usual)), (long long)try->usual.run_id,
            try->first_seconds, adaptive_timeout_spent(pipeline));
        result->notes = result->notes ? text_format(arena, "%s\n%s", result->notes, note) : note;
        result->reason =
            text_format(arena, "%s, far beyond its history; --timeout gives it longer", result->reason);
    } else if (result->verdict == VERDICT_PASS && 2 * fmax(still, busy) < try->first_seconds) {
        result->verdict = VERDICT_FLAKY;
        result->phase = PHASE_RUN;
        result->reason = text_format(
            arena, "timed out after %g s, far beyond its history; passed at once when tried again",
            try->first_seconds);
    }
}

bool adaptive_timeout_record(const AdaptiveTimeouts *timeouts, Error *error) {
    VECTOR_EACH (wait, &timeouts->waits)
        if (!store_set_remark(timeouts->store, timeouts->run->id, wait->step_id, &wait->remark, error))
            return false;
    VECTOR_EACH (id, &timeouts->step_ids)
        if (!store_set_remark(timeouts->store, timeouts->run->id, *id, &(Remark){NULL, REMARK_WAIT, "noted"},
                              error))
            return false;
    return true;
}
