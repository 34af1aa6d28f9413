// One file for each key: a checksum of the key and the contents, then the contents. A file that is half
// written fails its checksum like a damaged one, so writers need neither locks nor temporary files.
//
// A file's time of modification is that of its last use. The file `total` estimates the space in use, so
// that the directory is listed only when something may have to go.
#include "runner/cache/storage.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum {
    STORAGE_FILE_LIMIT = 256 << 20,
    STORAGE_BLOCK_BYTES = 4096,
    STORAGE_TOUCH_SECONDS = 600, // a use this soon after the last is not noted
    STORAGE_REPORTS_PER_LIMIT = 64,
    STORAGE_SPARE_FRACTION = 5, // trimming frees this part of the limit
};
static const char TOTAL[] = "total";

typedef struct StorageSum {
    uint64_t low, high;
} StorageSum;

typedef struct StorageFile {
    FingerprintName name;
    int64_t used;
    size_t size;
} StorageFile;

static StorageSum storage_sum(const Fingerprint *key, Bytes contents) {
    Fingerprint sum = *key;
    fingerprint_bytes(&sum, contents.data, contents.size);
    return (StorageSum){sum.low, sum.high};
}

static size_t storage_space(size_t size) {
    return (size / STORAGE_BLOCK_BYTES + 1) * STORAGE_BLOCK_BYTES;
}

bool storage_open(Storage *storage, const char *path, size_t limit, Error *error) {
    if (!file_make_directories(path, error))
        return false;
    *storage = (Storage){open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), .limit = limit};
    return storage->directory >= 0 || error_set_system(error, "cannot open %s", path);
}

static bool storage_read_file(int descriptor, Arena *arena, const Fingerprint *key, Bytes *contents) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || status.st_size < (off_t)sizeof(StorageSum) ||
        status.st_size > STORAGE_FILE_LIMIT)
        return false;
    char *data = arena_allocate_uninitialized(arena, (size_t)status.st_size);
    if (read(descriptor, data, (size_t)status.st_size) != status.st_size)
        return false;
    if (time(NULL) - status.st_mtime > STORAGE_TOUCH_SECONDS)
        futimens(descriptor, NULL);
    *contents = (Bytes){data + sizeof(StorageSum), (size_t)status.st_size - sizeof(StorageSum)};
    StorageSum sum = storage_sum(key, *contents);
    return memcmp(&sum, data, sizeof sum) == 0;
}

StorageAnswer storage_read(const Storage *storage, Arena *arena, const Fingerprint *key, Bytes *contents) {
    FingerprintName name = fingerprint_spell(key);
    int descriptor = openat(storage->directory, name.text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return STORAGE_ABSENT;
    bool sound = storage_read_file(descriptor, arena, key, contents);
    close(descriptor);
    return sound ? STORAGE_FOUND : STORAGE_DAMAGED;
}

void storage_remove(const Storage *storage, const Fingerprint *key) {
    FingerprintName name = fingerprint_spell(key);
    unlinkat(storage->directory, name.text, 0);
}

static int storage_compare_uses(const void *left, const void *right) {
    const StorageFile *a = left, *b = right;
    return (a->used > b->used) - (a->used < b->used);
}

// Returns the space that is still in use.
static size_t storage_trim(const Storage *storage) {
    Arena arena = {0};
    VECTOR(StorageFile) files = {0};
    size_t total = 0;
    int descriptor = openat(storage->directory, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = descriptor < 0 ? NULL : fdopendir(descriptor);
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        StorageFile file;
        struct stat status;
        if (strlen(entry->d_name) != sizeof file.name.text - 1 ||
            fstatat(storage->directory, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        memcpy(file.name.text, entry->d_name, sizeof file.name.text);
        file.used = status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
        file.size = storage_space((size_t)status.st_size);
        total += file.size;
        VECTOR_PUSH(&arena, &files, file);
    }
    if (listing)
        closedir(listing);
    if (files.count && total > storage->limit) {
        qsort(files.items, files.count, sizeof *files.items, storage_compare_uses);
        for (size_t i = 0;
             i < files.count && total > storage->limit - storage->limit / STORAGE_SPARE_FRACTION; i++)
            total -= unlinkat(storage->directory, files.items[i].name.text, 0) == 0 ? files.items[i].size : 0;
    }
    arena_release(&arena);
    return total;
}

// A runner that is stopped while it holds the lock must not hold up the others: they report later.
static void storage_report(Storage *storage) {
    int descriptor = openat(storage->directory, TOTAL, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return;
    uint64_t words[2]; // the total, and its complement as a check
    enum { ATTEMPTS = 20, PAUSE_MICROSECONDS = 1000 };
    int attempt = 0;
    while (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && ++attempt < ATTEMPTS)
        usleep(PAUSE_MICROSECONDS);
    if (attempt < ATTEMPTS) {
        bool known = pread(descriptor, words, sizeof words, 0) == sizeof words && words[0] == ~words[1];
        words[0] = known && words[0] + storage->unreported <= storage->limit ? words[0] + storage->unreported
                                                                             : storage_trim(storage);
        words[1] = ~words[0];
        if (pwrite(descriptor, words, sizeof words, 0) == sizeof words)
            storage->unreported = 0;
    }
    close(descriptor);
}

// Overwriting spares the file system an inode. What cannot be overwritten, such as another user's file, goes.
static int storage_open_for_writing(const Storage *storage, const char *name) {
    const int flags = O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int descriptor = openat(storage->directory, name, flags, 0666);
    if (descriptor < 0 && unlinkat(storage->directory, name, 0) == 0)
        descriptor = openat(storage->directory, name, flags, 0666);
    return descriptor;
}

bool storage_write(Storage *storage, const Fingerprint *key, Bytes contents) {
    FingerprintName name = fingerprint_spell(key);
    size_t size = sizeof(StorageSum) + contents.size;
    bool fits = size <= MINIMUM(storage->limit / 2, (size_t)STORAGE_FILE_LIMIT);
    int descriptor = fits ? storage_open_for_writing(storage, name.text) : -1;
    if (descriptor < 0) {
        storage_remove(storage, key);
        return false;
    }
    StorageSum sum = storage_sum(key, contents);
    struct iovec parts[] = {{&sum, sizeof sum}, {(void *)contents.data, contents.size}};
    bool written = writev(descriptor, parts, COUNT_OF(parts)) == (ssize_t)size &&
                   (lseek(descriptor, 0, SEEK_END) == (off_t)size || ftruncate(descriptor, (off_t)size) == 0);
    close(descriptor);
    if (!written)
        storage_remove(storage, key);
    storage->unreported += storage_space(size);
    if (storage->unreported > storage->limit / STORAGE_REPORTS_PER_LIMIT)
        storage_report(storage);
    return written;
}

void storage_close(Storage *storage) {
    storage_report(storage);
    close(storage->directory);
}
