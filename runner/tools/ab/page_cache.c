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
    PAGE_CACHE_SLICES = 512,             // of each file
    PAGE_CACHE_HARMLESS_BYTES = 2 << 20, // of a file; so little is not worth a fault more or less
    PAGE_CACHE_PAUSE_MICROSECONDS = 100000,
};

typedef struct CachedFile {
    const char *path;
    int descriptor;
    int64_t size;
    int64_t fetched; // from the disk, in the try in hand
    bool is_level;
} CachedFile;

typedef VECTOR(CachedFile) CachedFileList;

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

TextList page_cache_own_files(Arena *arena, const ToolMonitor *a, const ToolMonitor *b) {
    Table sides[] = {page_cache_identify(arena, a), page_cache_identify(arena, b)};
    TextList paths = {0};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (size_t i = 0; i < sides[side].capacity; i++)
            if (sides[side].slots[i].key && !table_get(&sides[!side], sides[side].slots[i].key))
                VECTOR_PUSH(arena, &paths, sides[side].slots[i].value);
    return paths;
}

// Without read-ahead, the kernel makes no large pages. A tmpfs has none unless it was mounted so.
static CachedFileList page_cache_open(Arena *arena, const TextList *paths) {
    CachedFileList files = {0};
    VECTOR_EACH (path, paths) {
        int descriptor = open(*path, O_RDONLY | O_CLOEXEC);
        struct statfs system;
        if (descriptor < 0)
            continue;
        posix_fadvise(descriptor, 0, 0, POSIX_FADV_RANDOM);
        VECTOR_PUSH(
            arena, &files,
            (CachedFile){*path, descriptor, lseek(descriptor, 0, SEEK_END),
                         .is_level = fstatfs(descriptor, &system) == 0 && system.f_type == TMPFS_MAGIC});
    }
    return files;
}

// mincore would tell only a file's owner what is in memory.
static int64_t page_cache_bytes_fetched(void) {
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? (int64_t)usage.ru_inblock * PAGE_CACHE_BLOCK_BYTES : 0;
}

static void page_cache_ask_for_slice(CachedFile *file, int64_t slice) {
    int64_t page = sysconf(_SC_PAGESIZE), pages = file->size / page, before = page_cache_bytes_fetched();
    int64_t start = pages * slice / PAGE_CACHE_SLICES, end = pages * (slice + 1) / PAGE_CACHE_SLICES;
    if (end > start)
        posix_fadvise(file->descriptor, start * page, (end - start) * page, POSIX_FADV_WILLNEED);
    file->fetched += page_cache_bytes_fetched() - before;
}

static void page_cache_await(CachedFile *file, char *chunk) {
    int64_t before = page_cache_bytes_fetched(), offset = 0;
    for (ssize_t got; (got = pread(file->descriptor, chunk, PAGE_CACHE_CHUNK_BYTES, offset)) > 0;)
        offset += got;
    file->fetched += page_cache_bytes_fetched() - before;
    file->is_level |= file->size - file->fetched <= PAGE_CACHE_HARMLESS_BYTES;
}

// One file at a time, each would get back the pages that it has just given up.
static const char *page_cache_reload(const CachedFileList *files, char *chunk) {
    const char *pinned = NULL;
    VECTOR_EACH (file, files) {
        fdatasync(file->descriptor);
        posix_fadvise(file->descriptor, 0, 0, POSIX_FADV_DONTNEED);
        file->fetched = 0;
    }
    for (int64_t slice = 0; slice < PAGE_CACHE_SLICES; slice++)
        VECTOR_EACH (file, files)
            page_cache_ask_for_slice(file, slice);
    VECTOR_EACH (file, files) {
        page_cache_await(file, chunk);
        pinned = file->is_level ? pinned : file->path;
    }
    return pinned;
}

const char *page_cache_level(const TextList *paths, unsigned tries) {
    Arena arena = {0};
    CachedFileList files = page_cache_open(&arena, paths);
    char *chunk = arena_allocate(&arena, PAGE_CACHE_CHUNK_BYTES);
    const char *pinned;
    while ((pinned = page_cache_reload(&files, chunk)) && --tries)
        usleep(PAGE_CACHE_PAUSE_MICROSECONDS);
    VECTOR_EACH (file, &files)
        close(file->descriptor);
    arena_release(&arena);
    return pinned;
}
