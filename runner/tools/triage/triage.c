// The course of a triage: reproduce, find the layer, narrow, and check that chance played no part.
#include "runner/tools/triage/folder.h"
#include "runner/tools/triage/stages.h"
#include "suites/common/tests.h"
#include "support/clock.h"

#include <math.h>
#include <unistd.h>

enum {
    TRIAGE_FIRST_TRIES = 2, // that make a failure steady enough to search
    TRIAGE_DOUBTFUL_TRIES = 6,
    TRIAGE_AUDIT_ROUNDS = 6,
    TRIAGE_HANG_SHARE = 10, // of the budget, for one run of a test that timed out
    // Once a neighbour has passed, a run that takes so much longer counts as hung.
    TRIAGE_HANG_FACTOR = 10,
    TRIAGE_HANG_SECONDS = 3,
};

// True if the limit was longer.
static bool triage_shorten_runs(Triage *triage, double seconds) {
    double factor = triage->request->test->timeout_factor;
    double limit = ceil(seconds) / (factor > 0 ? factor : 1);
    if (limit >= triage->experiments.timeout_seconds)
        return false;
    triage->experiments.timeout_seconds = limit;
    return true;
}

// The first try translates as a hybrid needs, so that the back end runs only once. If that hides the failure,
// the recorded commands get their turn.
static Outcome triage_first_try(Triage *triage) {
    const TriageRequest *request = triage->request;
    Experiment experiment = {request->test, .configuration = request->configuration};
    if (!request->configuration->back || request->recorded.phase < PHASE_RUN)
        return triage_try(triage, experiment);
    Outcome split = triage_try(
        triage,
        (Experiment){request->test, .configuration = variant_split(triage->arena, request->configuration)});
    triage->is_split = outcome_ran_wrongly(&split);
    if (triage->is_split)
        return split;
    triage->finding->tries = triage->finding->failed_tries = 0;
    return triage_try(triage, experiment);
}

static void triage_reproduce(Triage *triage) {
    Finding *finding = triage->finding;
    Outcome last = triage->bad = triage_first_try(triage);
    bool is_doubtful = !outcome_failed(&last) || triage->request->recorded.verdict == VERDICT_FLAKY ||
                       triage->past.same_program_run;
    size_t wanted =
        (is_doubtful ? TRIAGE_DOUBTFUL_TRIES : TRIAGE_FIRST_TRIES) + triage->request->settings->retries;
    triage->output_repeats = true;
    while ((outcome_failed(&last) || outcome_passed(&last)) && finding->tries < wanted &&
           (!finding->failed_tries || finding->failed_tries == finding->tries)) {
        last = triage_repeat(triage, &last);
        if (outcome_failed(&last) && !outcome_failed(&triage->bad))
            triage->bad = last;
    }
    if (finding->failed_tries)
        finding->failure = triage->bad.result;
    if (!outcome_failed(&last) && !outcome_passed(&last))
        triage_give_up(triage, "the test could not be tried: %s",
                       finding_describe_result(triage->arena, &last.result));
    else
        finding->steadiness = !finding->failed_tries                    ? STEADINESS_GONE
                              : finding->failed_tries == finding->tries ? STEADINESS_STEADY
                                                                        : STEADINESS_FLAKY;
}

static void triage_narrow_wrong_code(Triage *triage) {
    Layer layer = triage->finding->layer;
    const Outcome *bad = &triage->bad;
    double usual =
        MAXIMUM(triage->good.run_seconds, bad->result.verdict == VERDICT_TIMEOUT ? 0 : bad->run_seconds);
    triage_shorten_runs(triage, TRIAGE_HANG_SECONDS + TRIAGE_HANG_FACTOR * usual);
    if (layer == LAYER_BACK_END || layer == LAYER_FILETYPE) {
        functions_narrow(triage);
    } else if (layer == LAYER_OPTIMISER || layer == LAYER_COMPILER) {
        const bool *files = files_narrow(triage);
        if (files && layer == LAYER_OPTIMISER && triage_compiles_with_clang(triage))
            passes_narrow(triage, files);
    }
}

// False if the failing build passes, or the passing one fails.
static bool triage_audit_round(Triage *triage) {
    Finding *finding = triage->finding;
    triage_try(triage, experiment_repetition(&triage->bad));
    if (finding->failed_tries != finding->tries)
        return false;
    if (!triage->has_good || !outcome_ran_wrongly(&triage->bad))
        return true;
    Outcome other;
    triage_ask(triage, "the passing neighbour again", experiment_repetition(&triage->good), &other);
    if (outcome_failed(&other))
        finding->unsteadiness = "the neighbour that passed has also failed";
    return !outcome_failed(&other);
}

// A flake can fail again, and then lead a search anywhere, however orderly that looks. So the two builds that
// the finding rests on must each do the same again, and history must not have seen the failing one pass.
static bool triage_audit(Triage *triage) {
    Finding *finding = triage->finding;
    if (triage->has_good && triage->past.same_program_run) {
        finding->unsteadiness = text_format(triage->arena, "the very same program passed in run %lld",
                                            (long long)triage->past.same_program_run);
        return false;
    }
    for (size_t round = 0; round < TRIAGE_AUDIT_ROUNDS; round++)
        if (!triage_audit_round(triage))
            return false;
    return true;
}

static void triage_retract(Triage *triage) {
    Finding *finding = triage->finding;
    finding->steadiness = STEADINESS_FLAKY;
    finding->layer = LAYER_UNKNOWN;
    finding->is_inferred = false;
    finding->culprits = (Culprits){0};
    finding->obstacle = NULL;
    triage->exhibits[SIDE_TRUSTED].count = triage->exhibits[SIDE_SUSPECT].count = 0;
}

// The sanitizers come after the audit, as they may explain a flake.
static void triage_check(Triage *triage) {
    Finding *finding = triage->finding;
    if (finding->steadiness == STEADINESS_STEADY && !triage_audit(triage))
        triage_retract(triage);
    if (outcome_ran_wrongly(&triage->bad))
        sanitize_check(triage);
    if (!triage->experiments.halt || !finding->layer)
        return;
    finding->is_inferred = true;
    triage_note(triage, "a flake or undefined behaviour is not ruled out: %s", triage->experiments.halt);
}

static void triage_demangle(Triage *triage) {
    VECTOR_EACH (function, &triage->finding->culprits.functions) {
        TextList command = {0};
        if (!text_starts_with(*function, "_Z"))
            continue;
        VECTOR_PUSH(triage->arena, &command, triage_llvm_tool(triage, "llvm-cxxfilt"));
        VECTOR_PUSH(triage->arena, &command, *function);
        const char *name = experiment_execute(&triage->experiments, &command, NULL);
        if (name)
            triage_note(triage, "%s is %s", *function, text_trim(triage->arena, name));
    }
}

// What a check expects holds for one compiler and level, so the other neighbours say nothing about it.
static void triage_study_check(Triage *triage) {
    Finding *finding = triage->finding;
    if (finding->steadiness != STEADINESS_STEADY)
        return;
    finding->is_inferred = last_good_try(triage);
    if (!finding->is_inferred)
        triage_give_up(triage, "the test passes, and only this check of it fails");
}

// Why the stages, which take a program apart, cannot tell more of the failure; or NULL.
static const char *triage_find_obstacle(const Triage *triage) {
    if (triage->bad.ended_in_library)
        return "it is a library of the suite that does not build";
    if (tests_use_language(triage->request->test, TEST_LANGUAGE_FORTRAN))
        return "triage cannot narrow down Fortran";
    return NULL;
}

static void triage_investigate(Triage *triage) {
    Finding *finding = triage->finding;
    if (triage->request->recorded.verdict == VERDICT_TIMEOUT)
        triage->runs_are_cut =
            triage_shorten_runs(triage, triage->request->budget_seconds / TRIAGE_HANG_SHARE);
    triage_reproduce(triage);
    if (finding->steadiness != STEADINESS_STEADY && finding->steadiness != STEADINESS_FLAKY)
        return;
    if (!triage->request->test->sources.count) {
        if (finding->steadiness == STEADINESS_STEADY)
            triage_give_up(triage, "the suite %s builds its own tests", triage->request->step->suite);
        return;
    }
    if (triage_find_obstacle(triage)) {
        triage_give_up(triage, "%s", triage_find_obstacle(triage));
        return;
    }
    if (triage->experiments.check) {
        triage_study_check(triage);
        return;
    }
    bool ran = outcome_ran_wrongly(&triage->bad);
    if (!ran && triage->request->configuration->settings->is_as_hosted) {
        triage_give_up(triage, "outside the testsuite its program does not build, which is another failure");
        return;
    }
    if (finding->steadiness == STEADINESS_STEADY) {
        neighbours_find_layer(triage);
        if (!ran)
            crash_narrow(triage);
        else if (triage->has_good)
            triage_narrow_wrong_code(triage);
    }
    if (ran || finding->culprits.functions.count)
        triage_check(triage);
    triage_demangle(triage);
}

// A run's suites share their configurations, and only this test's suite says whether it needs llc beside
// them.
static const TriageRequest *triage_own_request(Arena *arena, const TriageRequest *given) {
    TriageRequest *request = arena_copy(arena, given, sizeof *given);
    Configuration *configuration = arena_copy(arena, given->configuration, sizeof *configuration);
    configuration->needs_reference = given->suite->suite->needs_reference;
    request->configuration = configuration;
    return request;
}

static bool triage_recall(Triage *triage, Store *store, Error *error) {
    const TriageRequest *request = triage->request;
    Past *past = &triage->past;
    if (!past_read(store, triage->arena, request, past, error))
        return false;
    triage->finding->last_good = past->last_good;
    // With other tools than the run's, it need not be the same program.
    if (past_tools_differ(triage->arena, &request->step->tools, &request->configuration->tools, NULL))
        past->same_program_run = 0;
    if (past->same_tools_run)
        triage_note(triage, "it passed in run %lld, whose tools look the same",
                    (long long)past->same_tools_run);
    return true;
}

// The finding does not depend on the folder, so a user who may only read the results still gets one.
static bool triage_choose_folder(Triage *triage, const char **folder, Error *error) {
    const TriageSettings *settings = triage->request->settings;
    const char *beside = path_directory(triage->arena, settings->database);
    if (triage->request->folder || eaccess(beside, W_OK) == 0) {
        *folder = folder_choose(triage->context, triage->request, error);
        return *folder;
    }
    triage_note(triage, "there is no folder, as you may not write in %s; -o names another", beside);
    return !settings->reduce || error_set(error, "you may not write in %s; name a folder with -o", beside);
}

bool triage_failure(Context *context, Store *store, const TriageRequest *given, Finding *finding,
                    Error *error) {
    const TriageRequest *request = triage_own_request(&context->arena, given);
    double started = clock_seconds();
    *finding = (Finding){request->run_id, request->step, .failure = request->recorded};
    Triage triage = {
        context, &context->arena, request, finding,
        .experiments = {context, request->suite->suite,
                        limits_run_seconds(&context->limits, request->suite, request->configuration->target),
                        .deadline = started + request->budget_seconds, .variables = request->variables,
                        .check = text_equal(request->recorded.test, request->test->name)
                                     ? NULL
                                     : request->recorded.test}};
    const char *folder = NULL;
    if (!triage_choose_folder(&triage, &folder, error) || !triage_recall(&triage, store, error))
        return false;
    triage_investigate(&triage);
    if (!context_may_continue(context, error))
        return false;
    bool written = !folder || !finding->failed_tries || triage.experiments.check ||
                   triage_find_obstacle(&triage) || folder_fill(&triage, folder, error);
    if (finding->folder && written && request->settings->reduce && finding->steadiness == STEADINESS_STEADY)
        crash_reduce(&triage);
    finding->runs = triage.experiments.runs;
    finding->seconds = clock_seconds() - started;
    if (store_is_read_only(store))
        triage_note(&triage, "this is not stored with the run, as you may only read the database");
    Remark remark = {request->recorded.test, REMARK_TRIAGE,
                     context_hide(context, finding_text(triage.arena, finding))};
    return written && (!finding->folder || folder_summarise(&triage, error)) &&
           context_may_continue(context, error) &&
           (store_is_read_only(store) ||
            store_set_remark(store, request->run_id, request->step->id, &remark, error));
}
