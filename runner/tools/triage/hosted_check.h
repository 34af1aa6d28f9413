// A failed check of a hosted suite, as the one-step test that triage can narrow.
#ifndef RUNNER_TOOLS_TRIAGE_HOSTED_CHECK_H
#define RUNNER_TOOLS_TRIAGE_HOSTED_CHECK_H

#include "runner/tools/triage/triage.h"

// The request has the check and its step's configuration. This gives it a test, and a suite and configuration
// to match. Fails, naming the check and the reason, unless that is the run of one program on a board of ours.
bool hosted_check_adopt(Context *context, Store *store, TriageRequest *request, Error *error);

#endif
