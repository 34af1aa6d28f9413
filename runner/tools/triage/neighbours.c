// Finds the layer at fault. Neighbours are tried from the nearest outwards, each with more of the toolchain
// replaced, and the first that passes tells what its replacement took away.
#include "runner/tools/triage/stages.h"

// True if the search is over.
static bool neighbours_try(Triage *triage, Layer layer, const char *label, Experiment experiment) {
    Outcome outcome = triage_try_neighbour(triage, label, experiment);
    if (!outcome_passed(&outcome))
        return triage->experiments.halt;
    triage->finding->layer = layer;
    triage->good = outcome;
    triage->has_good = true;
    return true;
}

static const Configuration *neighbours_resolve(Triage *triage, Variant change) {
    Error error;
    const Configuration *configuration =
        variant_resolve(triage->context, triage->request->configuration, change,
                        triage->bad.result.phase >= PHASE_RUN, &error);
    if (!configuration && !triage->experiments.halt)
        triage_note(triage, "a neighbour was left out: %s", error.message);
    return configuration;
}

// The same program, without the wrapper that the user chose.
static bool neighbours_try_unwrapped(Triage *triage) {
    if (!triage->request->configuration->settings->run_under.count || !outcome_ran_wrongly(&triage->bad))
        return false;
    const Configuration *configuration = neighbours_resolve(triage, (Variant){.unwrapped = true});
    return configuration &&
           neighbours_try(triage, LAYER_EMULATOR, "the same program without --run-under",
                          (Experiment){triage->request->test, configuration, .supplied = triage->bad.stages});
}

static bool neighbours_try_back_end(Triage *triage, Layer layer, Variant change) {
    const Configuration *configuration = neighbours_resolve(triage, change);
    return configuration &&
           neighbours_try(
               triage, layer, configuration->label,
               (Experiment){triage->request->test,
                            triage->is_split ? variant_split(triage->arena, configuration) : configuration,
                            .supplied = experiment_front_stages(&triage->bad)});
}

// Wrong code in an object is held against text later, when one function's worth will do.
static bool neighbours_try_back_ends(Triage *triage) {
    const Configuration *configuration = triage->request->configuration;
    if (!triage->bad.stages.module)
        return false;
    bool is_text = configuration->assembler.count;
    if (configuration_uses(configuration, OPT_TRANSLATOR) && (is_text || !triage->is_split) &&
        neighbours_try_back_end(triage, LAYER_FILETYPE, (Variant){.filetype = is_text ? "obj" : "asm"}))
        return true;
    TextList partners = variant_partners(triage->arena, configuration);
    VECTOR_EACH (partner, &partners)
        if (neighbours_try_back_end(triage, LAYER_BACK_END, (Variant){.back = *partner}))
            return true;
    return false;
}

static bool neighbours_try_host_platform(Triage *triage) {
    if (!triage->request->configuration->platform.host)
        return false;
    const Configuration *same = neighbours_resolve(triage, (Variant){.on_host = true});
    if (!same || neighbours_try(triage, LAYER_PLATFORM, same->label,
                                (Experiment){triage->request->test, .configuration = same}))
        return same;
    if (same->needs_reference)
        return false;
    const Configuration *llc = neighbours_resolve(triage, (Variant){.back = "O2b", .on_host = true});
    return llc && neighbours_try(triage, LAYER_BACK_END, llc->label,
                                 (Experiment){triage->request->test, .configuration = llc});
}

// The test's own flags may name a level, so -O0 follows them.
static bool neighbours_try_unoptimised(Triage *triage, Layer layer, Variant change) {
    const Configuration *configuration = neighbours_resolve(triage, change);
    const Test *test = triage_test_with_flags(triage, triage->request->test, SIZE_MAX, "-O0", NULL);
    return configuration &&
           neighbours_try(
               triage, layer,
               change.cc ? text_format(triage->arena, "%s %s", configuration->label, configuration->compiler)
                         : configuration->label,
               (Experiment){test, .configuration = configuration});
}

static bool neighbours_optimises(const Triage *triage) {
    VECTOR_EACH (source, &triage->request->test->sources)
        VECTOR_EACH (flag, &source->flags)
            if (text_starts_with(*flag, "-O") && !text_equal(*flag, "-O0"))
                return true;
    return !text_list_contains(&triage->request->configuration->front->flags, "-O0");
}

static bool neighbours_try_compilers(Triage *triage) {
    const Configuration *configuration = triage->request->configuration;
    if (neighbours_optimises(triage) &&
        neighbours_try_unoptimised(triage, LAYER_OPTIMISER,
                                   (Variant){.front = configuration->back ? "O0f" : "O0"}))
        return true;
    if (last_good_try(triage))
        return true;
    const char *other = triage_compiles_with_clang(triage) ? "gcc" : triage_llvm_tool(triage, "clang");
    bool splits = configuration->back || !outcome_ran_wrongly(&triage->bad);
    return other && neighbours_try_unoptimised(triage, splits ? LAYER_FRONT_END : LAYER_COMPILER,
                                               (Variant){.front = "O0", .cc = other});
}

// Whether the failure belongs to the target. If it does not, the host's gcc can speak for a cross compiler,
// which is seldom installed.
static bool neighbours_try_host(Triage *triage) {
    const Configuration *tested = triage->request->configuration;
    const Target *host = triage_host(triage);
    if (!host || host == tested->target)
        return false;
    const Configuration *same = neighbours_resolve(triage, (Variant){.arch = host->name});
    if (!same)
        return false;
    bool is_emulated = !tested->target->native && outcome_ran_wrongly(&triage->bad);
    Experiment experiment = {triage->request->test, .configuration = same};
    if (!is_emulated)
        triage_try_neighbour(triage, same->label, experiment);
    else if (neighbours_try(triage, LAYER_EMULATOR, same->label, experiment) && triage->has_good)
        triage_note(
            triage,
            "only the host passes, so the target's C library, or a test that is not portable, would look the same");
    if (triage->has_good || triage->experiments.halt)
        return true;
    return tested->back &&
           VECTOR_LAST(&triage->finding->neighbours).result.phase == triage->bad.result.phase &&
           neighbours_try_unoptimised(triage, LAYER_FRONT_END, (Variant){host->name, "O0", .cc = "gcc"});
}

// A neighbour that could not be judged leaves its own layer under suspicion.
static bool neighbours_leave_doubt(const Triage *triage) {
    const Finding *finding = triage->finding;
    VECTOR_EACH (neighbour, &finding->neighbours)
        if (neighbour->result.verdict == VERDICT_ERROR && finding->layer != LAYER_BACK_END)
            return true;
    // A newer compiler may be right to refuse what an older one took.
    if (triage->has_tried_last_good && !finding->last_good.obstacle && finding->layer == LAYER_FRONT_END &&
        !outcome_ran_wrongly(&triage->bad) && !crash_is_evident(&triage->bad))
        return true;
    return triage->good.experiment.configuration->target != triage->request->configuration->target;
}

static void neighbours_blame_unaided(Triage *triage, bool is_back_end) {
    Finding *finding = triage->finding;
    const Outcome *bad = &triage->bad;
    if (triage->runs_are_cut && bad->result.verdict == VERDICT_TIMEOUT) {
        triage_give_up(triage, "no configuration passes within a tenth of the time budget");
        return;
    }
    bool crashed = bad->result.phase == PHASE_COMPILE && crash_is_evident(bad);
    if (!is_back_end && !crashed && last_good_blame_untried(triage))
        return;
    finding->layer = is_back_end ? LAYER_BACK_END : crashed ? LAYER_FRONT_END : LAYER_TEST;
    finding->is_inferred = finding->layer == LAYER_TEST || outcome_ran_wrongly(bad);
    if (outcome_ran_wrongly(bad))
        triage_give_up(triage, "no configuration passes on %s", triage->request->step->arch);
}

void neighbours_find_layer(Triage *triage) {
    const Outcome *bad = &triage->bad;
    // Where llc is the reference, both back ends get the same bitcode, so nothing before them is at fault.
    bool is_back_end = bad->stages.module &&
                       (bad->result.phase < PHASE_LINK || triage->request->configuration->needs_reference);
    bool is_over = neighbours_try_unwrapped(triage) || neighbours_try_back_ends(triage) ||
                   neighbours_try_host_platform(triage) ||
                   (!is_back_end && (neighbours_try_compilers(triage) || neighbours_try_host(triage)));
    is_over |= last_good_try(triage);
    if (!is_over)
        neighbours_blame_unaided(triage, is_back_end);
    else if (triage->has_good)
        triage->finding->is_inferred = neighbours_leave_doubt(triage);
    else
        triage_give_up(triage, "no neighbour was tried");
}

void neighbours_check_filetype(Triage *triage, const char *label, Experiment experiment) {
    Outcome outcome = triage_try_neighbour(triage, label, experiment);
    if (outcome_passed(&outcome)) {
        triage->finding->layer = LAYER_FILETYPE;
    } else if (!outcome_ran_wrongly(&outcome) && !triage->experiments.halt) {
        triage->finding->is_inferred = true;
        triage_note(triage, "the other filetype could not be run, so the fault may belong to this one");
    }
}
