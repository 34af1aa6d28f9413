// What the planner is told, for a whole run and for some of its steps.
#ifndef RUNNER_PLAN_SETTINGS_H
#define RUNNER_PLAN_SETTINGS_H

#include "runner/plan/selection.h"
#include "runner/toolchain/context.h"

typedef struct PlanSettings {
    SelectionSettings selection;
    TextList overlays, known_failures;
    bool no_default_known_failures;
    bool list; // nothing is to be run
} PlanSettings;

// What may differ between steps besides their configurations. Steps with equal settings have the same
// pointer.
typedef struct StepSettings {
    PlanSettings plan; // apart from --filter, --shard, --failed and --list, which are the run's
    LimitSettings limits;
    unsigned retries, samples;
} StepSettings;

#endif
