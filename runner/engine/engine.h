// A small build system, and the only way that tcrun runs anything. The cache and the warm tools are behind
// it: they change how long a task takes, never what it gives.
#ifndef RUNNER_ENGINE_ENGINE_H
#define RUNNER_ENGINE_ENGINE_H

#include "runner/engine/graph.h"
#include "support/fingerprint.h"
#include "support/secret.h"

enum { ENGINE_CONCURRENCY_LIMIT = 400 };

typedef struct Engine Engine;

typedef struct EngineSettings {
    unsigned concurrency; // 0 for make's, or else one job for each processor
    bool no_cache, no_warm;
    const char *cache_directory; // NULL for the user's
    size_t cache_size;
    TextList kept_variables;
} EngineSettings;

// All of it must outlast the engine.
typedef struct EngineHost {
    const char *warm_library;  // warm.so
    const SecretList *secrets; // what shows one is not kept
    void *self;
    void (*warn)(void *self, const char *message);
    // About ten times a second while jobs run, with the oldest of them.
    void (*waiting)(void *self, const char *label, double seconds, double limit);
    // Runs in another process, if the runner is killed.
    void (*after_death)(void *self);
} EngineHost;

// What an engine has settled for its users.
typedef struct EngineSite {
    const char *scratch_directory; // deleted with the engine
    const char *cache_directory;
    TextList environment; // all that jobs should see
    size_t concurrency;
} EngineSite;

// Forks, so no database may be open. From here on, signals that would end the runner stop the engine instead.
// The arena owns it. NULL on failure.
Engine *engine_open(Arena *arena, const EngineSettings *settings, EngineHost host, Error *error);
// Leaves no process of any job alive. Accepts NULL.
void engine_close(Engine *engine);
const EngineSite *engine_site(const Engine *engine);

// The signal that has asked the runner to stop, or 0. Accepts NULL.
int engine_interruption(Engine *engine);

// XXH3-128 of a file, which is read again only when it has changed.
bool engine_digest(Engine *engine, const char *path, Fingerprint *digest);

typedef struct EngineClient {
    void *self;
    // Adds goals to an empty graph. False when there is no more work. It is asked only while no task waits
    // for a slot, so memory and scratch space depend on the concurrency, not on the amount of work.
    bool (*fill)(void *self, Graph *graph);
    // The goal has ended, and its files still exist. False cancels all that is left.
    bool (*conclude)(void *self, Goal *goal);
    // All that can be done without waiting has been done. Called at least ten times a second. False cancels
    // all that is left. May be NULL.
    bool (*idle)(void *self);
} EngineClient;

// Returns when the work is done, the client cancels it, or a signal arrives. No job is left running. The
// client must not call it again meanwhile.
void engine_run(Engine *engine, EngineClient client);

// While a goal is concluded: what its owner makes of a task that `is_judged`. A program that has both passed
// and failed with the same bytes and inputs is never kept again.
void engine_accept(Engine *engine, Task *task, bool is_good);

// Likewise: deletes the goal's programs and all that they wrote. Not for goals that share an executable.
void engine_clean(Goal *goal);
// Likewise: cleans, and has the programs run again. The goal is then concluded once more.
void engine_repeat(Goal *goal);

#endif
