// The course of a triage: reproduce, find the layer, narrow, and check that chance played no part.
#include "runner/execute/clock.h"
#include "runner/triage/folder.h"
#include "runner/triage/inquiry.h"

#include <math.h>

enum {
    TRIAGE_FIRST_TRIES = 2, // that make a failure steady, so long as nothing surprising follows
    TRIAGE_DOUBTFUL_TRIES = 6,
    TRIAGE_AUDIT_ROUNDS = 3,
    TRIAGE_HANG_SHARE = 10, // of the budget, for one run of a test that timed out
    // Once a neighbour has passed, a run that takes so much longer counts as hung.
    TRIAGE_HANG_FACTOR = 10,
    TRIAGE_HANG_SECONDS = 3,
};

// True if the limit was longer.
static bool triage_shorten_runs(Inquiry *inquiry, double seconds) {
    double factor = inquiry->request->test->timeout_factor;
    double limit = ceil(seconds) / (factor > 0 ? factor : 1);
    if (limit >= inquiry->lab.timeout_seconds)
        return false;
    inquiry->lab.timeout_seconds = limit;
    return true;
}

// The first try translates as a hybrid needs, so that the back end runs only once. If that hides the failure,
// the recorded commands get their turn.
static Outcome triage_first_try(Inquiry *inquiry) {
    const TriageRequest *request = inquiry->request;
    Experiment experiment = {request->test, .configuration = request->configuration};
    if (!request->configuration->back || request->recorded.phase < PHASE_RUN)
        return inquiry_try(inquiry, experiment);
    Outcome split = inquiry_try(
        inquiry,
        (Experiment){request->test, .configuration = variant_split(inquiry->arena, request->configuration)});
    inquiry->is_split = outcome_ran_wrongly(&split);
    if (inquiry->is_split)
        return split;
    inquiry->is_routine = false;
    inquiry->finding->tries = inquiry->finding->failed_tries = 0;
    return inquiry_try(inquiry, experiment);
}

// One try will do where the neighbouring filetype and the sanitizers are yet to repeat the test. Their runs
// must go as a steady fault would have them, or the audit follows.
static size_t triage_count_tries(const Inquiry *inquiry) {
    const TriageRequest *request = inquiry->request;
    if (!inquiry->is_routine || !outcome_failed(&inquiry->bad) || request->recorded.verdict == VERDICT_FLAKY)
        return TRIAGE_DOUBTFUL_TRIES;
    bool is_checked_later = inquiry->is_split && configuration_uses(request->configuration, OPT_TRANSLATOR) &&
                            !request->configuration->is_compared;
    const char *recorded = request->recorded.reason;
    return is_checked_later && recorded && text_equal(recorded, inquiry->bad.result.reason)
               ? 1
               : TRIAGE_FIRST_TRIES;
}

static void triage_reproduce(Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    Outcome last = inquiry->bad = triage_first_try(inquiry);
    size_t wanted = triage_count_tries(inquiry) + inquiry->context->settings.retries;
    inquiry->output_repeats = true;
    while ((outcome_failed(&last) || outcome_passed(&last)) && finding->tries < wanted &&
           (!finding->failed_tries || finding->failed_tries == finding->tries)) {
        last = inquiry_repeat(inquiry, &last);
        if (outcome_failed(&last) && !outcome_failed(&inquiry->bad))
            inquiry->bad = last;
    }
    if (finding->failed_tries)
        finding->failure = inquiry->bad.result;
    if (!outcome_failed(&last) && !outcome_passed(&last))
        inquiry_give_up(inquiry, "the test could not be tried: %s",
                        finding_describe_result(inquiry->arena, &last.result));
    else
        finding->steadiness = !finding->failed_tries                    ? STEADINESS_GONE
                              : finding->failed_tries == finding->tries ? STEADINESS_STEADY
                                                                        : STEADINESS_FLAKY;
}

static void triage_narrow_wrong_code(Inquiry *inquiry) {
    Layer layer = inquiry->finding->layer;
    const Outcome *bad = &inquiry->bad;
    double usual =
        MAXIMUM(inquiry->good.run_seconds, bad->result.verdict == VERDICT_TIMEOUT ? 0 : bad->run_seconds);
    triage_shorten_runs(inquiry, TRIAGE_HANG_SECONDS + TRIAGE_HANG_FACTOR * usual);
    if (layer == LAYER_BACK_END || layer == LAYER_FILETYPE) {
        functions_narrow(inquiry);
    } else if (layer == LAYER_OPTIMISER || layer == LAYER_COMPILER) {
        const bool *files = files_narrow(inquiry);
        if (files && layer == LAYER_OPTIMISER && inquiry_compiles_with_clang(inquiry))
            passes_narrow(inquiry, files);
    }
}

// False if the failing build has ever passed, or the passing one fails now.
static bool triage_audit_round(Inquiry *inquiry) {
    const Finding *finding = inquiry->finding;
    if (finding->failed_tries == finding->tries)
        inquiry_try(inquiry, lab_repetition(&inquiry->bad));
    if (finding->failed_tries != finding->tries)
        return false;
    if (!inquiry->has_good)
        return true;
    Outcome other;
    inquiry_ask(inquiry, "the passing neighbour again", lab_repetition(&inquiry->good), &other);
    if (outcome_failed(&other))
        inquiry_note(inquiry, "the neighbour that passed has also failed");
    return !outcome_failed(&other);
}

// A flake can fail again, and then lead a search anywhere. So after anything but the routine course, the two
// builds that the finding rests on must each do the same again.
static void triage_audit(Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    for (size_t round = 0; round < TRIAGE_AUDIT_ROUNDS && finding->steadiness == STEADINESS_STEADY; round++) {
        if (triage_audit_round(inquiry))
            continue;
        finding->steadiness = STEADINESS_FLAKY;
        finding->layer = LAYER_UNKNOWN;
        finding->is_inferred = false;
        finding->culprits = (Culprits){0};
        finding->obstacle = NULL;
        inquiry->exhibits[SIDE_TRUSTED].count = inquiry->exhibits[SIDE_SUSPECT].count = 0;
    }
}

// The sanitizers come after the audit, as they may explain a flake, unless it is their run that raises the
// doubt.
static void triage_check(Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    bool is_audited = !inquiry->is_routine || inquiry->request->always_audits;
    if (is_audited)
        triage_audit(inquiry);
    sanitize_check(inquiry);
    if (!is_audited && !inquiry->is_routine)
        triage_audit(inquiry);
    if (!inquiry->lab.halt || !finding->layer)
        return;
    finding->is_inferred = true;
    inquiry_note(inquiry, "a flake or undefined behaviour is not ruled out: %s", inquiry->lab.halt);
}

static void triage_demangle(Inquiry *inquiry) {
    VECTOR_EACH (function, &inquiry->finding->culprits.functions) {
        TextList command = {0};
        if (!text_starts_with(*function, "_Z"))
            continue;
        VECTOR_PUSH(inquiry->arena, &command, variant_llvm_tool(inquiry->context, "llvm-cxxfilt"));
        VECTOR_PUSH(inquiry->arena, &command, *function);
        const char *name = lab_execute(&inquiry->lab, &command, NULL);
        if (name)
            inquiry_note(inquiry, "%s is %s", *function, text_trim(inquiry->arena, name));
    }
}

static void triage_investigate(Inquiry *inquiry) {
    Finding *finding = inquiry->finding;
    if (inquiry->request->recorded.verdict == VERDICT_TIMEOUT)
        inquiry->runs_are_cut =
            triage_shorten_runs(inquiry, inquiry->request->budget_seconds / TRIAGE_HANG_SHARE);
    triage_reproduce(inquiry);
    if (finding->steadiness != STEADINESS_STEADY && finding->steadiness != STEADINESS_FLAKY)
        return;
    if (!inquiry->request->test->sources.count) {
        if (finding->steadiness == STEADINESS_STEADY)
            inquiry_give_up(inquiry, "the suite %s builds its own tests", inquiry->request->step->suite);
        return;
    }
    bool ran = outcome_ran_wrongly(&inquiry->bad);
    if (finding->steadiness == STEADINESS_STEADY) {
        neighbours_find_layer(inquiry);
        if (!ran)
            crash_narrow(inquiry);
        else if (inquiry->has_good)
            triage_narrow_wrong_code(inquiry);
    }
    if (ran)
        triage_check(inquiry);
    triage_demangle(inquiry);
}

// A run's suites share their configurations, and only this test's suite says whether it is a cross test.
static const TriageRequest *triage_own_request(Arena *arena, const TriageRequest *given) {
    TriageRequest *request = arena_copy(arena, given, sizeof *given);
    Configuration *configuration = arena_copy(arena, given->configuration, sizeof *configuration);
    configuration->is_compared = given->suite->suite->compares;
    request->configuration = configuration;
    return request;
}

bool triage_failure(Context *context, Store *store, const TriageRequest *given, Finding *finding,
                    Error *error) {
    const TriageRequest *request = triage_own_request(&context->arena, given);
    double started = clock_seconds(), timeout = context->settings.timeout;
    *finding = (Finding){request->run_id, request->step, .failure = request->recorded};
    Inquiry inquiry = {
        context,
        &context->arena,
        request,
        finding,
        .lab = {context, request->suite->suite,
                timeout ? timeout : request->suite->timeout * request->configuration->target->slowdown,
                .deadline = started + request->budget_seconds},
        .is_routine = true};
    const char *folder = folder_choose(context, request, error);
    if (!folder)
        return false;
    triage_investigate(&inquiry);
    if (!context_may_continue(context, error))
        return false;
    bool written = !finding->failed_tries || folder_fill(&inquiry, folder, error);
    if (written && context->settings.reduce && finding->steadiness == STEADINESS_STEADY)
        crash_reduce(&inquiry);
    finding->runs = inquiry.lab.runs;
    finding->seconds = clock_seconds() - started;
    Remark remark = {request->recorded.test, REMARK_TRIAGE, finding_text(inquiry.arena, finding)};
    return written && (!finding->folder || folder_summarise(&inquiry, error)) &&
           context_may_continue(context, error) &&
           store_set_remark(store, request->run_id, request->step->id, &remark, error);
}
