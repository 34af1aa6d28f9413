// Folders in the cache directory that are named by a fingerprint, each made by one run at a time.
#ifndef SUPPORT_FETCH_CACHE_FOLDER_H
#define SUPPORT_FETCH_CACHE_FOLDER_H

#include "support/fingerprint.h"
#include "support/progress.h"

typedef struct FolderCache {
    Arena *arena;                  // owns what is returned
    const char *directory;         // outlives the run, and is shared with concurrent runs
    const char *scratch_directory; // private to this run
    Progress progress;
} FolderCache;

typedef struct CacheFolder {
    // Without links or "..": CMake respells such a path, and libarchive refuses to write through it.
    const char *directory;
    const char *seal; // what it was sealed with; NULL if it is not, and then the directory is empty
    int lock;
} CacheFolder;

// Waits until no other run holds the folder. An uncertain key gets a folder that lasts only for this run.
// After a success the caller must call cache_folder_close.
bool cache_folder_open(const FolderCache *cache, const char *kind, const Fingerprint *key,
                       CacheFolder *folder, Error *error);

// Declares the contents complete. Until then, the next cache_folder_open discards them. The seal is a short
// text, such as a fingerprint by which to tell later that they are still intact.
bool cache_folder_seal(Arena *arena, CacheFolder *folder, const char *seal, Error *error);

// Discards the contents.
bool cache_folder_clear(Arena *arena, CacheFolder *folder, Error *error);

// The directory stays usable: only folders that nobody has opened for two weeks are deleted.
void cache_folder_close(CacheFolder *folder);

#endif
