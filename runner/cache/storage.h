// The cache's files: byte strings by key, within a size limit. Any number of runners may share them, and
// die at any moment. Nothing here is an error: what cannot be written or read back is simply not there.
#ifndef RUNNER_CACHE_STORAGE_H
#define RUNNER_CACHE_STORAGE_H

#include "support/fingerprint.h"

typedef struct Storage {
    int directory; // owned
    size_t limit;
    size_t unreported; // bytes written since the shared total was brought up to date
} Storage;

typedef enum StorageAnswer { STORAGE_FOUND, STORAGE_ABSENT, STORAGE_DAMAGED } StorageAnswer;

bool storage_open(Storage *storage, const char *path, size_t limit, Error *error);
// Leaves the storage within its limit.
void storage_close(Storage *storage);

StorageAnswer storage_read(const Storage *storage, Arena *arena, const Fingerprint *key, Bytes *contents);
// Replaces what the key had. False if it is too large, or the disk refuses it.
bool storage_write(Storage *storage, const Fingerprint *key, Bytes contents);
void storage_remove(const Storage *storage, const Fingerprint *key);

#endif
