// Finding a recorded failure and setting it up again, for the commands that study one.
#ifndef RUNNER_CLI_TRIAGE_H
#define RUNNER_CLI_TRIAGE_H

#include "runner/cli/config/settings.h"
#include "runner/plan/plan.h"
#include "runner/tools/triage/triage.h"

// The operands are [RUN] TEST. Fills in what the store knows of the failure, and the settings that repeat it.
// `verb` is the command's name, for messages.
bool triage_pick(Context *context, const Settings *settings, Store *store, const char *verb,
                 const TextList *operands, TriageRequest *request, Settings *repeat, Error *error);

// Leaves the one test in the step's configuration, planned as --list would: without canaries.
void triage_narrow_settings(Arena *arena, const TriageRequest *request, Settings *repeat);

// Gives the request its suite and configuration, and its test unless the suite is hosted. The caller releases
// the plan, which starts with only its settings.
bool triage_plan(Context *context, const Settings *settings, TriageRequest *request, Plan *plan,
                 Error *error);

#endif
