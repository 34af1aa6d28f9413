// Stores one side of a study as a run of its own.
#ifndef RUNNER_TOOLS_AB_KEEP_H
#define RUNNER_TOOLS_AB_KEEP_H

#include "runner/judge/sinks/sink.h"
#include "runner/tools/ab/study.h"

// Copies the run that `draft` shows into `store`, with the study's samples in place of its own times. `kept`
// is the new run.
bool keep_side(const Study *study, size_t side, const RunView *draft, Store *store, RunRecord *kept,
               Error *error);

#endif
