// Lists of inputs with the states that they had. Many jobs use the same tools and headers, so such a list is
// kept once, under a name that comes from its contents, and checked once for all of them.
#ifndef RUNNER_CACHE_MANIFEST_H
#define RUNNER_CACHE_MANIFEST_H

#include "runner/cache/input.h"

// Zero it, and set the inputs, whose storage holds the lists.
typedef struct Manifests {
    Inputs *inputs;
    Arena arena;
    Table by_name;
    unsigned epoch; // raise it to have each shared list checked again
} Manifests;

// The inputs must have been examined.
Bytes manifest_encode(Arena *arena, const InputList *inputs);

// For a list that has passed manifest_check.
InputList manifest_decode(Inputs *inputs, Arena *arena, Bytes list);

// NULL if each input is as the list says; else the first difference, in `arena`.
const char *manifest_check(Inputs *inputs, Arena *arena, Bytes list);

// Keeps a list for sharing, and gives its name. False if it cannot be written.
bool manifests_share(Manifests *manifests, Bytes list, Fingerprint *name);

// As manifest_check, for a shared list.
const char *manifests_check(Manifests *manifests, Arena *arena, const Fingerprint *name);

#endif
