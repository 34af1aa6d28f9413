// Private to the engine. A task's key in the cache: all that its job is given and, for a program, all that it
// is judged by. Files outside the scratch directory count by name; their contents are the cache's concern.
#ifndef RUNNER_ENGINE_ACTION_KEY_H
#define RUNNER_ENGINE_ACTION_KEY_H

#include "runner/engine/graph.h"
#include "support/fingerprint.h"

typedef struct ActionKey {
    Fingerprint key;   // a link's leaves out the names of its artifacts, so that equal objects share it
    Fingerprint named; // has them; for other tasks the two are equal
} ActionKey;

// Continues `base`. False if an artifact cannot be read.
bool action_key_make(const Task *task, Fingerprint base, ActionKey *key);

// Whether what a job gave shows a name that its `key` leaves out.
bool action_key_is_named_in(const Job *job, Bytes outputs);

#endif
