// Failures of different causes go first, and no one failure may take the whole budget.
#include "runner/tools/triage/new_failures.h"

#include "results/cause.h"
#include "results/compare/compare.h"
#include "runner/judge/sinks/summary.h"
#include "runner/tools/triage/hosted_check.h"
#include "support/clock.h"

enum { NEW_FAILURES_PER_STEP = 3, NEW_FAILURES_SHARE = 4 };

typedef VECTOR(Result) ResultList;

typedef struct FailureSearch {
    Arena *arena;
    Table tests;  // of the step, by name; a result with another name is a check, which triage cannot narrow
                  // unless it is a hosted run
    Table old;    // the tests that failed the time before
    Table causes; // of the failures in `first`
    ResultList first, repeated;
} FailureSearch;

static void new_failures_note_new(void *self, const Result *result) {
    FailureSearch *search = self;
    Arena *arena = search->arena;
    if (!(result->verdict == VERDICT_FAIL || result->verdict == VERDICT_TIMEOUT) ||
        table_get(&search->old, result->test) ||
        !(result->origin ? result->phase == PHASE_RUN : table_get(&search->tests, result->test) != NULL))
        return;
    // A hosted file tends to fail at each of its levels.
    const char *cause =
        result->origin ? text_copy(arena, result->origin)
                       : text_format(arena, "%d %s", result->phase, cause_message(arena, result->reason));
    bool is_known = table_get(&search->causes, cause);
    table_put(arena, &search->causes, cause, search);
    // Programs that die alike may well have different faults. Tools that say the same seldom do.
    if (!is_known || result->phase >= PHASE_RUN)
        VECTOR_PUSH(arena, is_known ? &search->repeated : &search->first,
                    (Result){text_copy(arena, result->test), result->verdict, result->phase,
                             .reason = text_copy(arena, result->reason ? result->reason : "")});
}

static bool new_failures_find(Store *store, FinishedStep step, FailureSearch *search, Error *error) {
    VECTOR_EACH (test, &step.group->tests)
        table_put(search->arena, &search->tests, test->name, test);
    Comparison comparison;
    if (!compare_step(store, search->arena, step.run, step.record, &comparison, error))
        return false;
    VECTOR_EACH (difference, &comparison.differences[DIFFERENCE_STILL_FAILING])
        table_put(search->arena, &search->old, difference->test, search);
    if (!store_visit_results(
            store,
            &(ResultQuery){step.run->id, step.record->id, .visit = new_failures_note_new, .self = search},
            error))
        return false;
    VECTOR_EACH (result, &search->repeated)
        VECTOR_PUSH(search->arena, &search->first, *result);
    return true;
}

// The error says why the failure cannot be triaged.
static bool new_failures_note_refusal(NewFailures *triage, FinishedStep step, const Result *failure,
                                      Error *error) {
    Remark remark = {failure->test, REMARK_TRIAGE,
                     context_hide(triage->context, text_copy(&triage->context->arena, error->message))};
    return context_may_continue(triage->context, error) &&
           store_set_remark(triage->store, step.run->id, step.record->id, &remark, error);
}

static bool new_failures_triage_one(NewFailures *triage, FinishedStep step, const Result *failure,
                                    Error *error) {
    Context *context = triage->context;
    double started = clock_seconds();
    TriageRequest request = {step.run->id,
                             step.record,
                             *failure,
                             .settings = triage->settings,
                             .suite = step.group->suite->settings,
                             .configuration = step.configuration,
                             .budget_seconds =
                                 MINIMUM(triage->seconds_left, triage->budget_seconds / NEW_FAILURES_SHARE)};
    VECTOR_EACH (test, &step.group->tests)
        request.test = text_equal(test->name, failure->test) ? test : request.test;
    console_notice(&context->console, "triage of %s",
                   summary_result_text(&context->arena, step.record, failure));
    Finding finding;
    bool done = !step.configuration->tool || hosted_check_adopt(context, triage->store, &request, error)
                    ? triage_failure(context, triage->store, &request, &finding, error)
                    : new_failures_note_refusal(triage, step, failure, error);
    triage->seconds_left -= clock_seconds() - started;
    return done;
}

void new_failures_triage(void *self, FinishedStep step) {
    NewFailures *triage = self;
    Context *context = triage->context;
    Store *store = triage->store;
    FailureSearch search = {.arena = &context->arena};
    Error error;
    bool sound = new_failures_find(store, step, &search, &error);
    size_t done = 0;
    for (; sound && done < MINIMUM(search.first.count, NEW_FAILURES_PER_STEP) && triage->seconds_left > 0;
         done++)
        sound = new_failures_triage_one(triage, step, &search.first.items[done], &error);
    if (sound && done < search.first.count) {
        const char *text = text_format(search.arena, "%s not triaged%s",
                                       summary_count(search.arena, search.first.count - done, "new failure"),
                                       triage->seconds_left > 0 ? "" : ": the time budget ran out");
        sound = store_set_remark(store, step.run->id, step.record->id, &(Remark){NULL, REMARK_TRIAGE, text},
                                 &error);
    }
    if (!sound && context_may_continue(context, &(Error){""}))
        console_warning(&context->console, "triage: %s", error.message);
}
