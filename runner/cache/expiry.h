// Says when a program that passed must run again although nothing has changed. That bounds how long a pass
// can outlive a change that we cannot see.
#ifndef RUNNER_CACHE_EXPIRY_H
#define RUNNER_CACHE_EXPIRY_H

#include "runner/cache/storage.h"

enum {
    EXPIRY_PERIOD = 32, // a program runs at least once in so many runs that have it
    EXPIRY_SPARED = 16, // so many passes of a run are reused until their period is up
    EXPIRY_SLOTS = 4096,
};

// Zero it and set the storage.
typedef struct Expiry {
    Storage *storage;
    bool loaded;
    bool stuck;                   // the storage is not ours to write
    size_t asked;                 // by this run
    uint16_t turns[EXPIRY_SLOTS]; // how many runs have asked about a key of the slot
    bool advanced[EXPIRY_SLOTS];  // by this run
} Expiry;

// To be kept with a new pass.
uint64_t expiry_turn(Expiry *expiry, const Fingerprint *key);
// Whether the pass that was kept with this turn must not be reused by this run.
bool expiry_is_due(Expiry *expiry, const Fingerprint *key, uint64_t turn);
// Counts this run.
void expiry_save(Expiry *expiry);

#endif
