// A count in each record would have an unchanged run write them all. One count for the whole cache would let
// other suites' runs use up a suite's period, or always take its turn. So keys share the counts of one small
// record; those that collide only come round sooner.
#include "runner/cache/expiry.h"

#include <string.h>
#include <unistd.h>

static Fingerprint expiry_key(void) {
    Fingerprint key = {0};
    fingerprint_text(&key, "expiry");
    return key;
}

static void expiry_read(Expiry *expiry) {
    Arena arena = {0};
    Fingerprint key = expiry_key();
    Bytes found;
    memset(expiry->turns, 0, sizeof expiry->turns);
    if (storage_read(expiry->storage, &arena, &key, &found) == STORAGE_FOUND &&
        found.size == sizeof expiry->turns)
        memcpy(expiry->turns, found.data, found.size);
    arena_release(&arena);
}

static size_t expiry_find_slot(Expiry *expiry, const Fingerprint *key) {
    if (!expiry->loaded) {
        expiry_read(expiry);
        expiry->stuck = faccessat(expiry->storage->directory, ".", W_OK, 0) != 0;
        expiry->loaded = true;
    }
    return key->low % EXPIRY_SLOTS;
}

uint64_t expiry_turn(Expiry *expiry, const Fingerprint *key) {
    size_t slot = expiry_find_slot(expiry, key);
    return (uint16_t)(expiry->turns[slot] + expiry->advanced[slot]);
}

// Each key has its own place in the period, so a large suite does not come round all at once.
bool expiry_is_due(Expiry *expiry, const Fingerprint *key, uint64_t turn) {
    expiry->advanced[expiry_find_slot(expiry, key)] = true;
    uint64_t now = expiry_turn(expiry, key);
    bool has_its_place = ++expiry->asked > EXPIRY_SPARED && (now + key->high) % EXPIRY_PERIOD == 0;
    return expiry->stuck || has_its_place || (uint16_t)(now - turn) >= EXPIRY_PERIOD;
}

void expiry_save(Expiry *expiry) {
    if (!expiry->asked)
        return;
    // Another runner may have counted meanwhile.
    expiry_read(expiry);
    for (size_t slot = 0; slot < EXPIRY_SLOTS; slot++)
        expiry->turns[slot] += expiry->advanced[slot];
    Fingerprint key = expiry_key();
    storage_write(expiry->storage, &key, (Bytes){(const char *)expiry->turns, sizeof expiry->turns});
}
