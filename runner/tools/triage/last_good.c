// The neighbour that history suggests: the toolchain with which the test last passed, on the test as it is
// now.
#include "runner/tools/triage/stages.h"

#include "runner/judge/sinks/summary.h"

// Those that options choose. The rest, such as the C library, come with the machine.
static const char CHOSEN_ROLES[] =
    "compiler,its cflags,its ldflags,driver,back end,translator,emulator,run wrapper";

static bool last_good_differs(const Triage *triage, const ToolRecordList *tools, const char *roles) {
    return past_tools_differ(triage->arena, tools, &triage->request->configuration->tools, roles);
}

static const Configuration *last_good_resolve_with(Triage *triage, const ToolSettings *tools, Error *error) {
    const Configuration *configuration = variant_resolve(triage->context, triage->request->configuration,
                                                         (Variant){.tools = tools}, true, error);
    if (!configuration || last_good_differs(triage, &configuration->tools, CHOSEN_ROLES))
        return configuration;
    error_set(error, "the tools that it had then have been replaced");
    return NULL;
}

// A compiler that has lost its old place, as `cc` does in an upgrade, may still be there under its own name.
static const Configuration *last_good_resolve(Triage *triage, Error *error) {
    const StepRecord *step = &triage->finding->last_good.step;
    const TriageSettings *settings = triage->request->settings;
    ToolSettings tools;
    if (last_good_differs(triage, &step->tools, "cflags,ldflags," STEP_ROLE_CMAKE)) {
        error_set(error, "triage keeps to the flags of the failing run");
        return NULL;
    }
    if (!settings->read_tools(settings->self, triage->past.options, step, &tools, error))
        return NULL;
    const Configuration *configuration = last_good_resolve_with(triage, &tools, error);
    if (configuration || text_equal(step->toolchain, triage->request->step->toolchain))
        return configuration;
    variant_choose_by_name(triage->arena, step, &tools);
    return last_good_resolve_with(triage, &tools, &(Error){""});
}

static Layer last_good_layer(const Triage *triage, const ToolRecordList *tools) {
    if (last_good_differs(triage, tools, "compiler,its cflags,its ldflags,driver")) {
        bool splits = triage->request->configuration->back || !outcome_ran_wrongly(&triage->bad);
        return splits ? LAYER_FRONT_END : LAYER_COMPILER;
    }
    return last_good_differs(triage, tools, "back end,translator")    ? LAYER_BACK_END
           : last_good_differs(triage, tools, "emulator,run wrapper") ? LAYER_EMULATOR
                                                                      : LAYER_UNKNOWN;
}

bool last_good_try(Triage *triage) {
    Arena *arena = triage->arena;
    Finding *finding = triage->finding;
    LastGood *last_good = &finding->last_good;
    if (!last_good->run.id || last_good->obstacle || triage->has_tried_last_good || triage->experiments.halt)
        return false;
    Error error;
    const Configuration *configuration = last_good_resolve(triage, &error);
    if (!configuration) {
        last_good->obstacle = text_format(arena, "that was not tried: %s", error.message);
        return false;
    }
    Layer layer = last_good_layer(triage, &configuration->tools);
    Experiment experiment = {triage->request->test, .configuration = configuration};
    if (layer == LAYER_BACK_END) {
        experiment.configuration = triage->is_split ? variant_split(arena, configuration) : configuration;
        experiment.supplied = experiment_front_stages(&triage->bad);
    }
    Outcome outcome = triage_try_neighbour(triage,
                                           text_format(arena, "%s %s, as in run %lld", configuration->label,
                                                       summary_toolchain(arena, &last_good->step),
                                                       (long long)last_good->run.id),
                                           experiment);
    triage->has_tried_last_good = outcome_passed(&outcome) || outcome_failed(&outcome);
    if (!outcome_passed(&outcome))
        last_good->obstacle =
            outcome_failed(&outcome) ? "that now fails too" : "that could not be judged now";
    if (!outcome_passed(&outcome) || triage->has_good || finding->layer)
        return false;
    finding->layer = layer;
    triage->good = outcome;
    triage->has_good = true;
    return true;
}

bool last_good_blame_untried(Triage *triage) {
    Finding *finding = triage->finding;
    if (!finding->last_good.run.id || triage->has_tried_last_good || triage->past.same_tools_run)
        return false;
    finding->layer = last_good_layer(triage, &finding->last_good.step.tools);
    finding->is_inferred = finding->layer != LAYER_UNKNOWN;
    triage_give_up(triage, "no configuration that could be tried passes on %s", triage->request->step->arch);
    return true;
}
