// What one invocation of tcrun has to work with. Everything in it lasts until context_close.
#ifndef RUNNER_TOOLCHAIN_CONTEXT_H
#define RUNNER_TOOLCHAIN_CONTEXT_H

#include "runner/cli/config/config.h"
#include "runner/engine/process/launcher.h"
#include "runner/judge/sinks/console.h"

typedef struct Context {
    Arena arena;
    Settings settings;
    Config config;
    Console console;
    const char *command_line;
    bool runs_every_program; // and reuses only builds

    // Set by context_start_work.
    const char *scratch_directory;
    TextList environment; // all that jobs see
    Jobserver jobserver;
    Guardian guardian;
    Launcher *launcher;
    Table answers;   // of context_ask, by command
    Table libraries; // of library_provide, by their tools

    struct Cache *cache;    // set by context_open_cache; NULL for none
    struct Cache *verdicts; // the same, but also under --no-cache, whose failures must outweigh a kept pass
    struct Watch *watch;    // over the commands between context_recall and context_remember
} Context;

// Prepares to run jobs. Call it before opening the database, whose connection must not cross a fork.
bool context_start_work(Context *context, Error *error);
// After context_start_work. Without a cache, as after a warning or under --no-cache, all work is done afresh.
void context_open_cache(Context *context);
const char *context_cache_directory(Context *context);
// Ends all jobs and deletes the scratch directory.
void context_close(Context *context);

// Learns the secrets of the settings and the configuration as they now stand.
void context_find_secrets(Context *context);
// `text`, which may be NULL, as it can be stored or shown.
const char *context_hide(Context *context, const char *text);

// Fails if a signal has asked the runner to stop.
bool context_may_continue(const Context *context, Error *error);

// The limits of a tool.
JobLimits context_limits(const Context *context);

// Runs a command to its end while no other job runs. False if it did not end by itself.
bool context_execute(Context *context, const TextList *command, const char *directory, double seconds,
                     SuiteCommandResult *result, Error *error);
// As those of SuiteHost, for the commands of context_execute.
const char *context_recall(Context *context, const char *question);
void context_remember(Context *context, const char *question, const char *answer);
// What a tool prints when given one more argument, such as --version; "" if it fails, for the canaries to
// judge. A question is put again only when the tool has changed.
const char *context_ask(Context *context, const TextList *tool, const char *argument);

#endif
