// Where results go as they arrive, after the store has them.
#ifndef RUNNER_JUDGE_SINKS_SINK_H
#define RUNNER_JUDGE_SINKS_SINK_H

#include "results/store.h"
#include "runner/judge/sinks/console.h"

// The run as it stands: tallies are brought up to date before a sink hears of a result.
typedef struct RunView {
    RunRecord run;
    StepRecordList steps;
    TextList step_names;
    Store *store;        // that has the run
    bool *awaits_triage; // by step: it has all its results, but is not to be closed yet
} RunView;

typedef struct Sink {
    void *self;
    void (*result)(void *self, size_t step, const Result *result);
    // A step may be over without a result to show it: it awaits triage no more, or has one less to come.
    void (*resume)(void *self);
    // Called once, even if steps are unfinished. Releases what the sink holds.
    void (*end)(void *self);
} Sink;

// Prints a line for each result that needs attention, or under -v for each.
Sink sink_for_terminal(Arena *arena, Console *console, const RunView *view);

// Prints the same lines, each inside a step of the CI service. Opens the first step at once.
Sink sink_for_steps(Arena *arena, Console *console, const RunView *view, const char *service);

// A red step for a run that could not begin, or could not be recorded.
void sink_annotate_failure(Console *console, const char *service, const char *message);

#endif
