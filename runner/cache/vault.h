// The cache's files: byte strings by key, within a size limit. Any number of runners may share a vault, and
// die at any moment. Nothing here is an error: what cannot be written or read back is simply not there.
#ifndef RUNNER_CACHE_VAULT_H
#define RUNNER_CACHE_VAULT_H

#include "suites/common/fingerprint.h"

typedef struct Vault {
    int directory; // owned
    size_t limit;
    size_t unreported; // bytes written since the shared total was brought up to date
} Vault;

typedef enum VaultAnswer { VAULT_FOUND, VAULT_ABSENT, VAULT_DAMAGED } VaultAnswer;

bool vault_open(Vault *vault, const char *path, size_t limit, Error *error);
// Leaves the vault within its limit.
void vault_close(Vault *vault);

VaultAnswer vault_read(const Vault *vault, Arena *arena, const Fingerprint *key, Bytes *contents);
// Replaces what the key had. False if it is too large, or the disk refuses it.
bool vault_write(Vault *vault, const Fingerprint *key, Bytes contents);
void vault_remove(const Vault *vault, const Fingerprint *key);

#endif
