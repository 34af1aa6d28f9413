// KIND/KEY/ holds the contents, KIND/KEY.lock is the lock and tells the time of the last use, and
// KIND/KEY/.sealed marks completion. The kernel releases the lock of a run that is killed.
#include "suites/common/shelf.h"

#include "suites/common/tests.h"
#include "suites/common/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { SHELF_LIFE_SECONDS = 14 * 24 * 60 * 60, SHELF_POLL_MICROSECONDS = 50000, SHELF_SEAL_LIMIT = 1024 };
static const char SEAL[] = ".sealed", LOCK_SUFFIX[] = ".lock";

static bool shelf_is_stale(int lock) {
    struct stat status;
    return fstat(lock, &status) == 0 && time(NULL) - status.st_mtime > SHELF_LIFE_SECONDS;
}

// The empty lock files stay, since another run may be waiting on one.
static void shelf_expire(Arena *arena, const char *parent) {
    TextList files = {0};
    Error ignored;
    tree_list(arena, parent, "", TREE_TOP, &files, &ignored);
    VECTOR_EACH (file, &files) {
        char *path = path_join(arena, parent, *file);
        int lock = text_ends_with(path, LOCK_SUFFIX) ? open(path, O_RDWR | O_CLOEXEC) : -1;
        if (lock < 0)
            continue;
        if (shelf_is_stale(lock) && flock(lock, LOCK_EX | LOCK_NB) == 0 && shelf_is_stale(lock)) {
            path[strlen(path) - strlen(LOCK_SUFFIX)] = '\0';
            unlink(path_join(arena, path, SEAL));
            tree_remove(path);
        }
        close(lock);
    }
}

static bool shelf_lock(SuiteContext *context, Shelf *shelf, Error *error) {
    while (flock(shelf->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return error_set_system(error, "cannot lock %s; choose another --cache-dir", shelf->directory);
        if (!tests_may_continue(context, error))
            return false;
        usleep(SHELF_POLL_MICROSECONDS);
    }
    futimens(shelf->lock, NULL);
    return true;
}

bool shelf_open(SuiteContext *context, const char *kind, const Fingerprint *key, Shelf *shelf, Error *error) {
    Arena *arena = context->arena;
    const char *top = key->uncertain ? context->scratch_directory : context->cache_directory;
    const char *parent = text_format(arena, "%s/suites/%s", top, kind);
    if (!file_make_directories(parent, error))
        return false;
    char *real = realpath(parent, NULL);
    if (!real)
        return error_set_system(error, "cannot open %s", parent);
    *shelf = (Shelf){.directory = path_join(arena, real, fingerprint_name(arena, key))};
    free(real);
    const char *lock = text_format(arena, "%s%s", shelf->directory, LOCK_SUFFIX);
    shelf->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (shelf->lock < 0)
        return error_set_system(error, "cannot create %s", lock);
    if (shelf_lock(context, shelf, error)) {
        Bytes seal;
        if (file_read(arena, path_join(arena, shelf->directory, SEAL), SHELF_SEAL_LIMIT, &seal, error)) {
            shelf->seal = seal.data;
            return true;
        }
        shelf_expire(arena, parent);
        if (shelf_clear(arena, shelf, error))
            return true;
    }
    shelf_close(shelf);
    return false;
}

bool shelf_seal(Arena *arena, Shelf *shelf, const char *seal, Error *error) {
    shelf->seal = seal;
    return file_write(path_join(arena, shelf->directory, SEAL), seal, strlen(seal), error);
}

bool shelf_clear(Arena *arena, Shelf *shelf, Error *error) {
    unlink(path_join(arena, shelf->directory, SEAL));
    shelf->seal = NULL;
    tree_remove(shelf->directory);
    return mkdir(shelf->directory, 0777) == 0 ||
           error_set_system(error, "cannot create %s", shelf->directory);
}

void shelf_close(Shelf *shelf) {
    close(shelf->lock);
    shelf->lock = -1;
}
