// Experiments: pipelines that are run one at a time, and whose files outlast them.
// The context's arena and its scratch directory own all that comes back.
#ifndef RUNNER_TOOLS_EXPERIMENT_H
#define RUNNER_TOOLS_EXPERIMENT_H

#include "runner/plan/pipeline.h"
#include "runner/tools/hybrid/hybrid.h"

// Zero it and fill in the first part.
typedef struct Experiments {
    Context *context;
    const Suite *suite;     // judges runs
    double timeout_seconds; // for a run, before the test's own factor
    double deadline;        // by clock_seconds; 0 for none
    TextList variables;     // NAME=VALUE, for every run
    bool keeps_programs;
    const char *check; // of the test, whose result stands for the test's; or NULL

    size_t runs;      // of the test's program
    const char *halt; // why no more can be tried; NULL until then
} Experiments;

typedef struct Experiment {
    const Test *test;
    const Configuration *configuration;
    Stages supplied;
    TextList variables; // NAME=VALUE, for its runs
} Experiment;

typedef struct Outcome {
    Experiment experiment;
    Result result;       // an ERROR if the experiments have halted
    Stages stages;       // those that were reached; a source that did not compile has NULL
    const char *program; // only with Experiments.keeps_programs
    JobResult last;      // of the last job that was tried: only its end, code and output
    size_t last_source;  // the index of the source that it compiled, if it did
    bool ended_in_library;
    Bytes output;       // the program's standard output; its `data` is NULL if that was too long to keep
    double run_seconds; // on the wall clock
} Outcome;

// The program always runs afresh. Tools may be answered from the cache.
Outcome experiment_try(Experiments *experiments, Experiment experiment);

// The same for a test that is taken no further than `goal`.
Outcome experiment_try_until(Experiments *experiments, Experiment experiment, TestGoal goal);

// A new, empty directory.
const char *experiment_directory(Experiments *experiments);

// Seconds until the deadline.
double experiment_time_left(const Experiments *experiments);

// Runs a tool to its end, within the deadline. NULL unless it succeeds; else what it printed.
const char *experiment_execute(Experiments *experiments, const TextList *command, const char *directory);

// What spares another back end the front end's work.
Stages experiment_front_stages(const Outcome *outcome);

// The outcome's experiment, without the work that it has got past.
Experiment experiment_repetition(const Outcome *outcome);

// Pairs the objects that two back ends wrote.
bool experiment_pair(Experiments *experiments, const Outcome *trusted, const Outcome *suspect, Hybrid *hybrid,
                     Error *error);
// The experiment that links, in place of the object of `whole`, those of a hybrid. They take the place of the
// last ones in `directory`.
bool experiment_splice(Experiments *experiments, const Outcome *whole, const Hybrid *hybrid,
                       const bool *chosen, const char *directory, Experiment *experiment, Error *error);

static inline bool outcome_passed(const Outcome *outcome) {
    return outcome->result.verdict == VERDICT_PASS;
}

static inline bool outcome_failed(const Outcome *outcome) {
    return outcome->result.verdict == VERDICT_FAIL || outcome->result.verdict == VERDICT_TIMEOUT;
}

// The program was built, and then misbehaved.
static inline bool outcome_ran_wrongly(const Outcome *outcome) {
    return outcome_failed(outcome) && outcome->result.phase >= PHASE_RUN;
}

#endif
