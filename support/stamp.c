// The time of change, unlike that of modification, cannot be set back.
#include "support/stamp.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

static const int64_t STAMP_SECOND = 1000000000;
enum { STAMP_WAITS = 25, STAMP_WAIT_MICROSECONDS = 1000, STAMP_COARSEST_SECONDS = 2 };

static int64_t stamp_nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * (uint64_t)STAMP_SECOND + (uint64_t)time.tv_nsec);
}

static int64_t stamp_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return stamp_nanoseconds(now);
}

int64_t stamp_now(void) {
    return stamp_clock(CLOCK_REALTIME);
}

Stamp stamp_take(const char *path, bool listed) {
    struct stat status;
    uint64_t link = 0;
    int failure = lstat(path, &status) == 0 ? 0 : errno;
    if (!failure && S_ISLNK(status.st_mode)) {
        char target[PATH_MAX];
        ssize_t size = readlink(path, target, sizeof target);
        link = XXH3_64bits(target, size > 0 ? (size_t)size : 0);
        failure = stat(path, &status) == 0 ? 0 : errno;
    }
    if (failure)
        return (Stamp){link, .failure = (uint64_t)failure};
    Stamp stamp = {
        link, 0, status.st_mode, status.st_uid, status.st_gid, status.st_dev, .inode = status.st_ino};
    if (listed || !S_ISDIR(status.st_mode)) {
        stamp.size = (uint64_t)status.st_size;
        stamp.changed = stamp_nanoseconds(status.st_ctim);
    }
    return stamp;
}

bool stamp_take_settled(const char *path, bool listed, Stamp *stamp) {
    for (int wait = 0; wait < STAMP_WAITS; wait++) {
        int64_t tick = stamp_clock(CLOCK_REALTIME_COARSE), margin = STAMP_COARSEST_SECONDS * STAMP_SECOND;
        *stamp = stamp_take(path, listed);
        if (stamp->changed < tick - margin || stamp->changed > tick + margin)
            return true;
        // No fraction means a file system that counts whole seconds.
        if (stamp->changed % STAMP_SECOND == 0)
            return false;
        if (stamp->changed < tick)
            return true;
        usleep(STAMP_WAIT_MICROSECONDS);
    }
    return false;
}

bool stamp_equal(const Stamp *a, const Stamp *b) {
    return memcmp(a, b, sizeof *a) == 0;
}
