// The inputs of several jobs together, for a record that stands for them all.
#ifndef RUNNER_CACHE_INPUT_SET_H
#define RUNNER_CACHE_INPUT_SET_H

#include "runner/cache/input.h"

typedef VECTOR(Fingerprint) ManifestNames;

// A zeroed one is empty. Its owner releases the arena.
typedef struct InputSet {
    Arena arena;
    ManifestNames manifests; // shared ones
    InputList inputs;        // all examined
    Table members;           // of both lists
    const char *problem;     // why these are not all; or NULL
    const char *variation;   // why the same inputs may give another result; or NULL
} InputSet;

void input_set_add(InputSet *set, const ManifestNames *manifests, const InputList *inputs);
// The first reason stands. Accepts NULL for none.
void input_set_give_up(InputSet *set, const char *problem);

#endif
