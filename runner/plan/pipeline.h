// The tasks of one attempt at one test in one configuration: compile, join, translate, assemble, link,
// inspect, run. The pipelines of a graph share their equal tasks, so a front end runs once for all back ends.
#ifndef RUNNER_PLAN_PIPELINE_H
#define RUNNER_PLAN_PIPELINE_H

#include "runner/judge/check.h"
#include "runner/toolchain/configuration.h"
#include "runner/toolchain/context.h"

// What a pipeline makes on the way to its program.
typedef struct Stages {
    TextList compiled;  // by source: bitcode, or in a one-step set an object
    const char *module; // what the back end reads
    TextList objects;   // what the link reads, apart from the runtime; the back end's comes last
} Stages;

typedef struct Pipeline {
    Attempt attempt; // the caller sets its test, suite, number and samples
    const Configuration *configuration;
    double timeout_seconds;    // for a run, before the test's own factor
    CachePolicy policy;        // for the tasks that give its verdict: its runs, or else all
    const char *policy_reason; // see Task
    bool is_plain;             // its tools take no short cuts
    Stages supplied;           // files that spare it the tasks that would make them; a source's may be NULL
    TextList variables;        // NAME=VALUE, for its runs alone
    void *owner;
    AttemptResults earlier;         // for the owner too
    const JobLimits *limits;        // in place of the context's; or NULL
    const JobSoftLimit *soft_limit; // for its runs; or NULL

    // Set by pipeline_add.
    const char *directory;  // absolute; where the tools run
    const char *executable; // relative to it
    Stages stages;          // likewise, unless supplied; only `objects` if those were
} Pipeline;

// Adds a goal, whose owner is a copy of `model` in the graph's arena. A test that is not ready gets no tasks.
Pipeline *pipeline_add(const Context *context, Graph *graph, Pipeline model);

// Call it as the goal is concluded, for the cache's sake.
void pipeline_accept(const Context *context, const Pipeline *pipeline, bool passed);

#endif
