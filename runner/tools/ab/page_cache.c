#include "runner/tools/ab/page_cache.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    PAGE_CACHE_BLOCK_BYTES = 512,
    PAGE_CACHE_CHUNK_BYTES = 256 << 10,
    PAGE_CACHE_HARMLESS_BYTES = 2 << 20, // of a file; so little is not worth a fault more or less
    PAGE_CACHE_TRIES = 20,
    PAGE_CACHE_PAUSE_MICROSECONDS = 100000,
};

typedef struct Leveller {
    char *chunk;
    unsigned tries; // that are left, for files that another process has mapped
    const char *worst_file;
    int64_t worst_bytes;
} Leveller;

// mincore would tell only a file's owner what is in memory.
static int64_t page_cache_bytes_fetched(void) {
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? (int64_t)usage.ru_inblock * PAGE_CACHE_BLOCK_BYTES : 0;
}

// Returns how many bytes did not come from the disk. Without read-ahead, the kernel makes no large pages.
static int64_t page_cache_reload(int descriptor, char *chunk) {
    fdatasync(descriptor);
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_RANDOM);
    int64_t before = page_cache_bytes_fetched(), size = 0;
    for (ssize_t got; (got = pread(descriptor, chunk, PAGE_CACHE_CHUNK_BYTES, size)) > 0;)
        size += got;
    return size - (page_cache_bytes_fetched() - before);
}

// A tmpfs has small pages unless it was mounted otherwise.
static void page_cache_level_file(Leveller *leveller, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct statfs system;
    if (descriptor < 0)
        return;
    bool is_level = fstatfs(descriptor, &system) == 0 && system.f_type == TMPFS_MAGIC;
    int64_t left = is_level ? 0 : page_cache_reload(descriptor, leveller->chunk);
    for (; left > PAGE_CACHE_HARMLESS_BYTES && leveller->tries; leveller->tries--) {
        usleep(PAGE_CACHE_PAUSE_MICROSECONDS);
        left = page_cache_reload(descriptor, leveller->chunk);
    }
    close(descriptor);
    if (left > leveller->worst_bytes)
        leveller->worst_bytes = left, leveller->worst_file = path;
}

// The paths of its regular files, by device and inode.
static Table page_cache_identify(Arena *arena, const ToolMonitor *monitor) {
    Table paths = {0};
    struct stat status;
    VECTOR_EACH (file, &monitor->files)
        if (stat(file->path, &status) == 0 && S_ISREG(status.st_mode))
            table_put(arena, &paths,
                      text_format(arena, "%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino),
                      text_copy(arena, file->path));
    return paths;
}

static void page_cache_level_own(Leveller *leveller, const Table *own, const Table *other) {
    for (size_t i = 0; i < own->capacity; i++)
        if (own->slots[i].key && !table_get(other, own->slots[i].key))
            page_cache_level_file(leveller, own->slots[i].value);
}

const char *page_cache_level(Arena *arena, const ToolMonitor *a, const ToolMonitor *b) {
    Table files[] = {page_cache_identify(arena, a), page_cache_identify(arena, b)};
    Leveller leveller = {arena_allocate(arena, PAGE_CACHE_CHUNK_BYTES), PAGE_CACHE_TRIES,
                         .worst_bytes = PAGE_CACHE_HARMLESS_BYTES};
    page_cache_level_own(&leveller, &files[0], &files[1]);
    page_cache_level_own(&leveller, &files[1], &files[0]);
    return leveller.worst_file;
}
