// Answers the search's questions: provides a revision, tries the test with it, and tells failures apart.
#include "runner/tools/bisect/bisection.h"

#include "results/cause.h"
#include "runner/tools/experiment.h"

typedef struct BisectionState {
    Bisector *bisector;
    Context *context;
    Error *error;
    const TriageRequest *request; // of the revision in hand; NULL between revisions
    const char *obstacle;         // the last thing that kept it from passing, other than the sought failure
    const char *last_verdict;
} BisectionState;

// Paths, numbers and quoted text differ from one revision to the next, so reasons are compared without them.
static bool bisection_is_same_kind(Arena *arena, const Result *a, const Result *b) {
    return a->verdict == b->verdict && a->phase == b->phase &&
           (a->verdict == VERDICT_TIMEOUT ||
            text_equal(cause_message(arena, a->reason), cause_message(arena, b->reason)));
}

// The bad end's first failure stands for the recorded one. A tool's message may hold its name, which need not
// be that of the recorded tool, so before the run only the phase must agree.
static bool bisection_adopt_failure(BisectionState *state, const Result *result) {
    Arena *arena = &state->context->arena;
    const Result *recorded = &state->bisector->recorded;
    if (state->bisector->is_recorded_kind && !bisection_is_same_kind(arena, recorded, result)) {
        if (result->verdict != recorded->verdict || result->phase != recorded->phase ||
            result->phase >= PHASE_RUN)
            return false;
        console_warning(&state->context->console,
                        "the bad revision fails in other words than the run did: %s",
                        finding_describe_result(arena, result));
    }
    state->bisector->failure = *result;
    return true;
}

// False if the search cannot go on. Otherwise there is a request or an obstacle.
static bool bisection_take_up(BisectionState *state, size_t revision) {
    Bisector *bisector = state->bisector;
    RevisionFolder folder;
    if (!revisions_provide(bisector->revisions, revision, &folder, state->error))
        return false;
    Error error;
    state->obstacle = folder.problem;
    if (folder.path && !(state->request = bisector->set_up(bisector->self, folder.path, &error)))
        state->obstacle = text_copy(&state->context->arena, error.message);
    return context_may_continue(state->context, state->error);
}

static Trial bisection_try_once(void *self, size_t revision) {
    BisectionState *state = self;
    Context *context = state->context;
    if (!state->request && !bisection_take_up(state, revision))
        return TRIAL_HALTED;
    const TriageRequest *request = state->request;
    if (!request)
        return TRIAL_UNTESTABLE;
    Experiments experiments = {
        context, request->suite->suite,
        limits_run_seconds(&context->limits, request->suite, request->configuration->target),
        .variables = request->variables,
        .check = text_equal(request->recorded.test, request->test->name) ? NULL : request->recorded.test};
    Outcome outcome =
        experiment_try(&experiments, (Experiment){request->test, .configuration = request->configuration});
    if (experiments.halt) {
        error_set(state->error, "%s", experiments.halt);
        return TRIAL_HALTED;
    }
    if (outcome_passed(&outcome))
        return TRIAL_PASSES;
    const Result *sought = &state->bisector->failure;
    if (outcome_failed(&outcome) &&
        (sought->test ? bisection_is_same_kind(&context->arena, sought, &outcome.result)
                      : bisection_adopt_failure(state, &outcome.result)))
        return TRIAL_FAILS;
    state->obstacle = text_format(&context->arena, "another result, %s",
                                  finding_describe_result(&context->arena, &outcome.result));
    return TRIAL_FAILS_OTHERWISE;
}

static void bisection_judged(void *self, size_t revision, const Evidence *evidence) {
    BisectionState *state = self;
    Arena *arena = &state->context->arena;
    Console *console = &state->context->console;
    state->last_verdict =
        evidence->standing == STANDING_SKIPPED ? text_format(arena, "skipped: %s", state->obstacle)
        : evidence->standing == STANDING_GOOD
            ? text_format(arena, "good: passed %zu of %zu", evidence->passes, evidence->tries)
            : text_format(arena, "bad: failed %zu of %zu", evidence->failures, evidence->tries);
    if (!console->quiet)
        console_print(console, STYLE_DIM, "  %s %s",
                      revisions_describe(state->bisector->revisions, revision, false), state->last_verdict);
    state->request = NULL;
}

bool bisection_run(Bisector *bisector, Error *error) {
    const Revisions *revisions = bisector->revisions;
    BisectionState state = {bisector, revisions->context, .error = error};
    size_t count = revisions->names.count;
    bisector->found = first_bad_search(&state.context->arena,
                                       (FirstBadSearch){count, &state, bisection_try_once, bisection_judged});
    if (bisector->found.end == FIRST_BAD_LAST_IS_NOT_BAD)
        return error_set(error, "the bad end, %s, does not show the failure (%s); check --bad and the tools",
                         revisions_describe(revisions, count - 1, false), state.last_verdict);
    if (bisector->found.end == FIRST_BAD_FIRST_IS_NOT_GOOD)
        return error_set(error, "the good end, %s, does not pass (%s); name another with --good",
                         revisions_describe(revisions, 0, false), state.last_verdict);
    return bisector->found.end == FIRST_BAD_NARROWED;
}
