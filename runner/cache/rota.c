// A count in each record would have an unchanged run write them all. One count for the whole cache would let
// other suites' runs use up a suite's period, or always take its turn. So keys share the counts of one small
// record; those that collide only come round sooner.
#include "runner/cache/rota.h"

#include <string.h>
#include <unistd.h>

static Fingerprint rota_key(void) {
    Fingerprint key = {0};
    fingerprint_text(&key, "rota");
    return key;
}

static void rota_read(Rota *rota) {
    Arena arena = {0};
    Fingerprint key = rota_key();
    Bytes found;
    memset(rota->turns, 0, sizeof rota->turns);
    if (storage_read(rota->storage, &arena, &key, &found) == STORAGE_FOUND &&
        found.size == sizeof rota->turns)
        memcpy(rota->turns, found.data, found.size);
    arena_release(&arena);
}

static size_t rota_find_slot(Rota *rota, const Fingerprint *key) {
    if (!rota->loaded) {
        rota_read(rota);
        rota->stuck = faccessat(rota->storage->directory, ".", W_OK, 0) != 0;
        rota->loaded = true;
    }
    return key->low % ROTA_SLOTS;
}

uint64_t rota_turn(Rota *rota, const Fingerprint *key) {
    size_t slot = rota_find_slot(rota, key);
    return (uint16_t)(rota->turns[slot] + rota->advanced[slot]);
}

// Each key has its own place in the period, so a large suite does not come round all at once.
bool rota_is_due(Rota *rota, const Fingerprint *key, uint64_t turn) {
    rota->advanced[rota_find_slot(rota, key)] = true;
    uint64_t now = rota_turn(rota, key);
    bool has_its_place = ++rota->asked > ROTA_SPARED && (now + key->high) % ROTA_PERIOD == 0;
    return rota->stuck || has_its_place || (uint16_t)(now - turn) >= ROTA_PERIOD;
}

void rota_save(Rota *rota) {
    if (!rota->asked)
        return;
    // Another runner may have counted meanwhile.
    rota_read(rota);
    for (size_t slot = 0; slot < ROTA_SLOTS; slot++)
        rota->turns[slot] += rota->advanced[slot];
    Fingerprint key = rota_key();
    storage_write(rota->storage, &key, (Bytes){(const char *)rota->turns, sizeof rota->turns});
}
