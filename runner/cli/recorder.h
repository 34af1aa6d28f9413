// The database of `run` and `bot`, from before their set-up until their end.
#ifndef RUNNER_CLI_RECORDER_H
#define RUNNER_CLI_RECORDER_H

#include "results/store.h"
#include "runner/cli/config/axes.h"

// Fill in the first part, and close it whatever happens.
typedef struct Recorder {
    Context *context;
    const Settings *settings;
    const char *path;
    bool is_nightly;

    Store *store;       // NULL until it is opened
    RunRecord run;      // that is to be announced; its `machine` is NULL if none is
    double next_notice; // in seconds of waiting for one lock
} Recorder;

// Does nothing if it is open. The store waits for other programs' locks until the runner is interrupted.
bool recorder_open(Recorder *recorder, StoreMode mode, Error *error);

// The run as it is to begin.
RunRecord recorder_describe(const Recorder *recorder);

// Call before plan_make, or with a NULL plan if it cannot come to that. From here on a run that fails or is
// killed stays in the history as incomplete, unless its options are at fault.
bool recorder_announce(Recorder *recorder, const Plan *plan, Error *error);
// Records why the run did not get past its set-up. Does nothing if it did.
void recorder_note_failure(Recorder *recorder, const Error *failure);

void recorder_close(Recorder *recorder);

#endif
