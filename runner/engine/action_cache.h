// Private to the engine: tasks and the cache. Without a cache, nothing is found or kept.
#ifndef RUNNER_ENGINE_ACTION_CACHE_H
#define RUNNER_ENGINE_ACTION_CACHE_H

#include "runner/engine/action_key.h"
#include "runner/engine/state.h"

typedef enum EntryState {
    ENTRY_KEYED,
    ENTRY_MISSED,
    ENTRY_WRITING,    // this task does the work, and its equals wait for it
    ENTRY_RECHECKING, // see CACHE_RECHECK
    ENTRY_CLOSED,
} EntryState;

typedef struct CacheEntry {
    EntryState state;
    ActionKey key;
    Tracee *tracee;   // owned
    const char *near; // the directory of the files that few other tasks use; may be NULL
} CacheEntry;

typedef enum CacheLookup {
    LOOKUP_HIT,  // the task has its result and its artifacts
    LOOKUP_WAIT, // an equal task of the graph is under way; ask again later
    LOOKUP_MISS,
} CacheLookup;

// For a task that is ready.
CacheLookup action_cache_look_up(Engine *engine, Task *task);

// Call it just before the task's files are prepared. NULL if its job need not be traced.
const Observer *action_cache_trace(Engine *engine, Task *task);

// The task's job has ended. Its work is kept if it succeeded, unless it awaits its owner's judgement. A task
// that tracing has upset is left waiting, to run again without.
void action_cache_settle(Engine *engine, Task *task);

bool action_cache_shows_secret(Arena *arena, const SecretList *secrets, const JobResult *result);

// Keeps nothing more of the task.
void action_cache_close(Task *task);

#endif
