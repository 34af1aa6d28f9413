// What one invocation of tcrun has to work with. Everything in it lasts until context_close.
#ifndef RUNNER_CONTEXT_H
#define RUNNER_CONTEXT_H

#include "runner/config/config.h"
#include "runner/execute/launcher.h"
#include "runner/report/console.h"

typedef struct Context {
    Arena arena;
    Settings settings;
    Config config;
    Console console;
    const char *command_line;

    // Set by context_start_work.
    const char *scratch_directory;
    TextList environment; // all that jobs see
    Jobserver jobserver;
    Guardian guardian;
    Launcher *launcher;
    Table answers; // of context_ask, by command
} Context;

// Prepares to run jobs. Call it before opening the database, whose connection must not cross a fork.
bool context_start_work(Context *context, Error *error);
// Ends all jobs and deletes the scratch directory.
void context_close(Context *context);

// Fails if a signal has asked the runner to stop.
bool context_may_continue(const Context *context, Error *error);

// The limits of a tool.
JobLimits context_limits(const Context *context);

// Runs a command to its end while no other job runs. False if it did not end by itself.
bool context_execute(Context *context, const TextList *command, const char *directory, double seconds,
                     SuiteCommandResult *result, Error *error);
// What a tool prints when given one more argument, such as --version; "" if it fails, for the canaries to
// judge. Each question is put only once.
const char *context_ask(Context *context, const TextList *tool, const char *argument);

#endif
