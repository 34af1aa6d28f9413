// KIND/KEY/ holds the contents, KIND/KEY.lock is the lock and tells the time of the last use, and
// KIND/KEY/.sealed marks completion. The kernel releases the lock of a run that is killed.
#include "support/fetch/cache_folder.h"

#include "support/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    CACHE_FOLDER_LIFE_SECONDS = 14 * 24 * 60 * 60,
    CACHE_FOLDER_POLL_MICROSECONDS = 50000,
    CACHE_FOLDER_SEAL_LIMIT = 1024
};
static const char SEAL[] = ".sealed", LOCK_SUFFIX[] = ".lock";

static bool cache_folder_is_stale(int lock) {
    struct stat status;
    return fstat(lock, &status) == 0 && time(NULL) - status.st_mtime > CACHE_FOLDER_LIFE_SECONDS;
}

// The empty lock files stay, since another run may be waiting on one.
static void cache_folder_expire(Arena *arena, const char *parent) {
    TextList files = {0};
    Error ignored;
    tree_list(arena, parent, "", TREE_TOP, &files, &ignored);
    VECTOR_EACH (file, &files) {
        char *path = path_join(arena, parent, *file);
        int lock = text_ends_with(path, LOCK_SUFFIX) ? open(path, O_RDWR | O_CLOEXEC) : -1;
        if (lock < 0)
            continue;
        if (cache_folder_is_stale(lock) && flock(lock, LOCK_EX | LOCK_NB) == 0 &&
            cache_folder_is_stale(lock)) {
            path[strlen(path) - strlen(LOCK_SUFFIX)] = '\0';
            unlink(path_join(arena, path, SEAL));
            tree_remove(path);
        }
        close(lock);
    }
}

static bool cache_folder_lock(const FolderCache *cache, CacheFolder *folder, Error *error) {
    while (flock(folder->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return error_set_system(error, "cannot lock %s; choose another --cache-dir", folder->directory);
        if (!progress_may_continue(&cache->progress, error))
            return false;
        usleep(CACHE_FOLDER_POLL_MICROSECONDS);
    }
    futimens(folder->lock, NULL);
    return true;
}

bool cache_folder_open(const FolderCache *cache, const char *kind, const Fingerprint *key,
                       CacheFolder *folder, Error *error) {
    Arena *arena = cache->arena;
    const char *top = key->uncertain ? cache->scratch_directory : cache->directory;
    const char *parent = text_format(arena, "%s/suites/%s", top, kind);
    if (!file_make_directories(parent, error))
        return false;
    char *real = realpath(parent, NULL);
    if (!real)
        return error_set_system(error, "cannot open %s", parent);
    *folder = (CacheFolder){.directory = path_join(arena, real, fingerprint_name(arena, key))};
    free(real);
    const char *lock = text_format(arena, "%s%s", folder->directory, LOCK_SUFFIX);
    folder->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock < 0)
        return error_set_system(error, "cannot create %s", lock);
    if (cache_folder_lock(cache, folder, error)) {
        Bytes seal;
        if (file_read(arena, path_join(arena, folder->directory, SEAL), CACHE_FOLDER_SEAL_LIMIT, &seal,
                      error)) {
            folder->seal = seal.data;
            return true;
        }
        cache_folder_expire(arena, parent);
        if (cache_folder_clear(arena, folder, error))
            return true;
    }
    cache_folder_close(folder);
    return false;
}

bool cache_folder_seal(Arena *arena, CacheFolder *folder, const char *seal, Error *error) {
    folder->seal = seal;
    return file_write(path_join(arena, folder->directory, SEAL), seal, strlen(seal), error);
}

bool cache_folder_clear(Arena *arena, CacheFolder *folder, Error *error) {
    unlink(path_join(arena, folder->directory, SEAL));
    folder->seal = NULL;
    tree_remove(folder->directory);
    return mkdir(folder->directory, 0777) == 0 ||
           error_set_system(error, "cannot create %s", folder->directory);
}

void cache_folder_close(CacheFolder *folder) {
    close(folder->lock);
    folder->lock = -1;
}
