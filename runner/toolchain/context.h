// What one invocation of tcrun has to work with. Everything in it lasts until context_close.
#ifndef RUNNER_TOOLCHAIN_CONTEXT_H
#define RUNNER_TOOLCHAIN_CONTEXT_H

#include "runner/engine/engine.h"
#include "runner/judge/sinks/console.h"
#include "runner/toolchain/catalog.h"
#include "support/fetch/cache_folder.h"

typedef struct LimitSettings {
    JobLimits tool;         // of any job, but a test has its own time limit
    double timeout_seconds; // for a test's run, in place of its suite's; or 0
    double least_seconds;   // that a test's history may limit its run to
} LimitSettings;

typedef struct Context {
    Arena arena;
    Console console;
    Catalog catalog;

    // Set by context_start_work.
    Engine *engine;
    const EngineSite *site;
    LimitSettings limits;
    const char *database;
    Table answers; // what need be found out only once, by a name that its asker chooses
} Context;

// Starts the engine. Call it before opening the database, whose connection must not cross a fork.
bool context_start_work(Context *context, const EngineSettings *settings, const LimitSettings *limits,
                        const char *database, Error *error);
// Ends all jobs and deletes the scratch directory.
void context_close(Context *context);

// `text`, which may be NULL, as it can be stored or shown.
const char *context_hide(Context *context, const char *text);

// Fails if a signal has asked the runner to stop.
bool context_may_continue(const Context *context, Error *error);
Progress context_progress(Context *context);
FolderCache context_folders(Context *context);

// The time limit of one run of a test, before the test's own factor.
double limits_run_seconds(const LimitSettings *limits, const SuiteSettings *suite, const Target *target);

// A job with the usual environment and limits.
Job context_job(const Context *context, const char *directory);

#endif
