// The suites' part of the cache directory: folders named by a fingerprint, each made by one run at a time.
#ifndef SUITES_COMMON_SHELF_H
#define SUITES_COMMON_SHELF_H

#include "suites/common/fingerprint.h"
#include "suites/suite.h"

typedef struct Shelf {
    // Without links or "..": CMake respells such a path, and libarchive refuses to write through it.
    const char *directory;
    const char *seal; // what it was sealed with; NULL if it is not, and then the directory is empty
    int lock;
} Shelf;

// Waits until no other run holds the shelf. An uncertain key gets a folder that lasts only for this run.
// After a success the caller must call shelf_close.
bool shelf_open(SuiteContext *context, const char *kind, const Fingerprint *key, Shelf *shelf, Error *error);

// Declares the contents complete. Until then, the next shelf_open discards them. The seal is a short text,
// such as a fingerprint by which to tell later that they are still intact.
bool shelf_seal(Arena *arena, Shelf *shelf, const char *seal, Error *error);

// Discards the contents.
bool shelf_clear(Arena *arena, Shelf *shelf, Error *error);

// The directory stays usable: only shelves that nobody has opened for two weeks are deleted.
void shelf_close(Shelf *shelf);

#endif
