#include "support/fetch/unpack.h"

#include "support/fetch/cache_folder.h"
#include "support/fetch/package.h"

#include <archive.h>
#include <archive_entry.h>
#include <fnmatch.h>
#include <locale.h>
#include <string.h>
#include <sys/stat.h>

enum { UNPACK_ENTRY_LIMIT = 2000000, UNPACK_GIB_LIMIT = 16, UNPACK_BLOCK_SIZE = 1 << 16 };

// Part of a copy's key. Change it when an archive that was taken before is to be refused.
static const char UNPACK_RULES[] = "verified";

typedef struct Unpacking {
    const FolderCache *cache;
    const char *path, *destination;
    const TextList *parts;
    struct archive *reader, *writer;
    Arena entry_arena;
    size_t entries;
    int64_t bytes;
    Error *error;
} Unpacking;

static bool unpack_fail(const Unpacking *unpacking, struct archive *side) {
    const char *cause = archive_error_string(side);
    return error_set(unpacking->error, "cannot unpack %s: %s", unpacking->path, cause ? cause : "damaged");
}

static bool unpack_wants(const TextList *parts, const char *name) {
    for (const char *tail = name; *tail; tail++)
        VECTOR_EACH (part, parts)
            if ((tail == name || tail[-1] == '/') && fnmatch(*part, tail, 0) == 0)
                return true;
    return parts->count == 0;
}

// The place of an entry in the destination, or NULL with an error.
static const char *unpack_place(Unpacking *unpacking, const char *name) {
    TextList components = text_split(&unpacking->entry_arena, name, '/');
    if (name[0] != '/' && !text_list_contains(&components, ".."))
        return path_join(&unpacking->entry_arena, unpacking->destination, name);
    error_set(unpacking->error, "cannot unpack %s: its entry '%s' leads outside it", unpacking->path, name);
    return NULL;
}

// The tree is walked with links followed, so a link may only climb, at its start, as far as the top.
static bool unpack_check_link(Unpacking *unpacking, const char *name, const char *target) {
    TextList above = text_split(&unpacking->entry_arena, name, '/');
    const char *rest = target;
    for (size_t i = 0; i + 1 < above.count; i++)
        if (*above.items[i] && !text_equal(above.items[i], ".") &&
            (text_starts_with(rest, "../") || text_equal(rest, "..")))
            rest += strlen("..") + strspn(rest + strlen(".."), "/");
    TextList below = text_split(&unpacking->entry_arena, rest, '/');
    return (target[0] != '/' && !text_list_contains(&below, "..")) ||
           error_set(unpacking->error, "cannot unpack %s: its link '%s' leads outside it", unpacking->path,
                     name);
}

static bool unpack_count(Unpacking *unpacking, int64_t bytes) {
    unpacking->bytes += bytes;
    if (unpacking->bytes <= (int64_t)UNPACK_GIB_LIMIT << 30 && unpacking->entries <= UNPACK_ENTRY_LIMIT)
        return true;
    return error_set(unpacking->error,
                     "%s holds more than %d GiB or %d entries; unpack it and name the directory",
                     unpacking->path, UNPACK_GIB_LIMIT, UNPACK_ENTRY_LIMIT);
}

static bool unpack_data(Unpacking *unpacking) {
    char block[UNPACK_BLOCK_SIZE];
    for (la_ssize_t size; (size = archive_read_data(unpacking->reader, block, sizeof block));) {
        if (size < 0)
            return unpack_fail(unpacking, unpacking->reader);
        if (!unpack_count(unpacking, size))
            return false;
        if (archive_write_data(unpacking->writer, block, (size_t)size) != size)
            return unpack_fail(unpacking, unpacking->writer);
    }
    return true;
}

static bool unpack_entry(Unpacking *unpacking, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry), *original = archive_entry_hardlink(entry);
    if (!name)
        return error_set(unpacking->error, "cannot unpack %s: an entry's name is unreadable",
                         unpacking->path);
    mode_t type = archive_entry_filetype(entry);
    bool plain = type == AE_IFREG || type == AE_IFLNK || type == AE_IFDIR || original;
    // No checksum of a zip covers an entry's type.
    if (archive_format(unpacking->reader) == ARCHIVE_FORMAT_ZIP && type != AE_IFREG && type != AE_IFLNK &&
        archive_entry_size(entry) > 0)
        return error_set(unpacking->error,
                         "cannot unpack %s: its entry '%s' has data but is no file; get a new copy",
                         unpacking->path, name);
    // tar stores a file that it is given twice as a link to itself, as in the releases of binutils.
    if (!plain || (original && text_equal(original, name)) || !unpack_wants(unpacking->parts, name))
        return true;
    const char *place = unpack_place(unpacking, name);
    if (!place || (original && !(original = unpack_place(unpacking, original))))
        return false;
    if (archive_entry_symlink(entry) && !unpack_check_link(unpacking, name, archive_entry_symlink(entry)))
        return false;
    // A second name for a link would start its climb from another place.
    struct stat status;
    if (original && lstat(original, &status) == 0 && S_ISLNK(status.st_mode))
        return error_set(unpacking->error,
                         "cannot unpack %s: its entry '%s' is a hard link to a symbolic one", unpacking->path,
                         name);
    archive_entry_copy_pathname(entry, place);
    if (original)
        archive_entry_copy_hardlink(entry, original);
    archive_entry_set_perm(entry, type == AE_IFDIR || (archive_entry_perm(entry) & 0100) ? 0755 : 0644);
    if (archive_write_header(unpacking->writer, entry) != ARCHIVE_OK)
        return unpack_fail(unpacking, unpacking->writer);
    return unpack_data(unpacking) && (archive_write_finish_entry(unpacking->writer) == ARCHIVE_OK ||
                                      unpack_fail(unpacking, unpacking->writer));
}

static bool unpack_entries(Unpacking *unpacking, Package *package) {
    unpacking->reader = package->entries;
    archive_write_disk_set_options(unpacking->writer, ARCHIVE_EXTRACT_SECURE_SYMLINKS);
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(unpacking->reader, &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return unpack_fail(unpacking, unpacking->reader);
        unpacking->entries++;
        arena_reset(&unpacking->entry_arena);
        if (!unpack_count(unpacking, 0) ||
            !progress_may_continue(&unpacking->cache->progress, unpacking->error) ||
            !unpack_entry(unpacking, entry))
            return false;
    }
    if (!package_verify(package, unpacking->error))
        return error_set(unpacking->error, "cannot unpack %s: %s; get a new copy", unpacking->path,
                         unpacking->error->message);
    return archive_write_close(unpacking->writer) == ARCHIVE_OK || unpack_fail(unpacking, unpacking->writer);
}

static bool unpack_into(const FolderCache *cache, const char *path, const TextList *parts,
                        const char *destination, Error *error) {
    if (!file_make_directories(destination, error))
        return false;
    // libarchive converts names to the locale's encoding, and they must not depend on the user's.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), previous = uselocale(utf8);
    Unpacking unpacking = {.cache = cache,
                           .path = path,
                           .destination = destination,
                           .parts = parts,
                           .writer = archive_write_disk_new(),
                           .error = error};
    Package package;
    bool done = package_open(&package, path, error) && unpack_entries(&unpacking, &package);
    package_close(&package);
    archive_write_free(unpacking.writer);
    arena_release(&unpacking.entry_arena);
    uselocale(previous);
    if (utf8)
        freelocale(utf8);
    return done;
}

static const char *unpack_state(Arena *arena, const char *directory) {
    Fingerprint state = {0};
    fingerprint_directory(&state, directory, TREE_VISIBLE);
    return fingerprint_name(arena, &state);
}

// A copy that somebody has edited or cleaned would quietly be another suite, so the seal holds its state.
static bool unpack_fill(const FolderCache *cache, CacheFolder *folder, const char *path,
                        const TextList *parts, const char *directory, Error *error) {
    Arena *arena = cache->arena;
    if (folder->seal && text_equal(folder->seal, unpack_state(arena, directory)))
        return true;
    progress_notice(&cache->progress, "unpacking %s", path);
    return cache_folder_clear(arena, folder, error) && unpack_into(cache, path, parts, directory, error) &&
           cache_folder_seal(arena, folder, unpack_state(arena, directory), error);
}

bool unpack_archive(const FolderCache *cache, const char *path, const TextList *parts, const char **directory,
                    Error *error) {
    Fingerprint key = {0};
    CacheFolder folder;
    fingerprint_text(&key, UNPACK_RULES);
    fingerprint_list(&key, parts);
    if (!fingerprint_contents(&key, path, error) ||
        !cache_folder_open(cache, "sources", &key, &folder, error))
        return false;
    *directory = path_join(cache->arena, folder.directory, "files");
    bool done = unpack_fill(cache, &folder, path, parts, *directory, error);
    if (!done)
        cache_folder_clear(cache->arena, &folder, &(Error){0});
    cache_folder_close(&folder);
    return done;
}
