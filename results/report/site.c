// Telling our files from others', and putting a new report in the place of the old.
#include "results/report/site.h"

#include "support/visible.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Later releases must know these marks too.
#define SITE_MARK "Written by tcrun report, which replaces this file."
static const char SITE_PAGE_MARK[] = "<!DOCTYPE html><!-- " SITE_MARK " -->\n";
static const char SITE_SCRIPT_MARK[] = "/* " SITE_MARK " */\n";
static const char SITE_FOLDER_PREFIX[] = "tcrun-report-";
static const char SITE_PAGE[] = "index.html";
// Begins the line of a memo that follows the mark. Its other words are the names of the parts.
static const char SITE_PARTS[] = "//";

enum { SITE_NAME_LENGTH = 24, SITE_MEMO_LIMIT = 64 << 20 };

typedef struct SiteFile {
    bool is_new, is_used;
} SiteFile;

// A link is never ours, whatever it leads to.
static bool site_has_mark(const char *path, const char *mark) {
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char start[sizeof SITE_PAGE_MARK] = "";
    bool marked = pread(descriptor, start, sizeof start - 1, 0) > 0 && text_starts_with(start, mark);
    close(descriptor);
    return marked;
}

static TextList site_list(Arena *arena, const char *directory) {
    TextList names = {0};
    DIR *stream = opendir(directory);
    if (!stream)
        return names;
    for (const struct dirent *entry; (entry = readdir(stream));)
        VECTOR_PUSH(arena, &names, text_copy(arena, entry->d_name));
    closedir(stream);
    return names;
}

static bool site_is_folder(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool site_claim(Site *site, Error *error) {
    if (!file_make_directories(site->directory, error))
        return false;
    site->descriptor = open(site->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (site->descriptor < 0)
        return error_set_system(error, "cannot open %s", site->directory);
    // Some network file systems lock no directories; one writer at a time still works there.
    flock(site->descriptor, LOCK_EX);
    const char *page = path_join(&site->arena, site->directory, SITE_PAGE);
    struct stat status;
    if (lstat(page, &status) == 0 && !site_has_mark(page, SITE_PAGE_MARK))
        return error_set(error, "%s is not a report of tcrun's; move it, or name another directory with -o",
                         page);
    const char *folder = path_join(&site->arena, site->directory, SITE_FOLDER);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return error_set_system(error, "cannot create %s", folder);
    if (!site_is_folder(folder))
        return error_set(error, "%s is not a folder; move it, or name another directory with -o", folder);
    site->folder = folder;
    TextList names = site_list(&site->arena, folder);
    VECTOR_EACH (name, &names)
        table_put(&site->arena, &site->files, *name, ARENA_NEW(&site->arena, SiteFile));
    return true;
}

bool site_open(Site *site, const char *directory, Fingerprint maker) {
    *site = (Site){.directory = directory, .descriptor = -1, .maker = maker};
    return site_check(site, site_claim(site, &site->failure));
}

bool site_check(Site *site, bool succeeded) {
    site->failed |= !succeeded;
    return !site->failed;
}

static void site_write(Site *site, const char *path, const char *start, const Bytes *parts, size_t count) {
    Arena arena = {0};
    size_t size = strlen(start);
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    char *contents = arena_allocate_uninitialized(&arena, size + 1), *end = stpcpy(contents, start);
    for (size_t i = 0; i < count; i++)
        end = mempcpy(end, parts[i].data, parts[i].size);
    site->failed = site->failed || !file_write(path, contents, size, &site->failure);
    arena_release(&arena);
}

static const char *site_name(Site *site, const Fingerprint *print) {
    return text_copy_range(&site->arena, fingerprint_spell(print).text, SITE_NAME_LENGTH);
}

// Marks the file as part of this report, and returns its path.
static const char *site_use(Site *site, const char *name, const char *suffix) {
    const char *whole = text_format(&site->arena, "%s%s", name, suffix);
    SiteFile *file = table_get(&site->files, whole);
    if (!file) {
        file = arena_copy(&site->arena, &(SiteFile){.is_new = true}, sizeof *file);
        table_put(&site->arena, &site->files, whole, file);
    }
    file->is_used = true;
    return path_join(&site->arena, site->folder, whole);
}

// A copy of the report that was cut short, or a crash, may have left a part of a file.
static bool site_has_size(const char *path, size_t size) {
    struct stat status;
    return stat(path, &status) == 0 && (size_t)status.st_size == size;
}

const char *site_add(Site *site, const char *suffix, const Bytes *parts, size_t count) {
    Fingerprint print = {0};
    size_t size = strlen(SITE_SCRIPT_MARK);
    for (size_t i = 0; i < count; i++) {
        fingerprint_bytes(&print, parts[i].data, parts[i].size);
        size += parts[i].size;
    }
    const char *name = site_name(site, &print), *path = site_use(site, name, suffix);
    if (!site_has_size(path, size))
        site_write(site, path, SITE_SCRIPT_MARK, parts, count);
    VECTOR_PUSH(&site->arena, &site->parts, text_format(&site->arena, "%s:%zu", name, size));
    return name;
}

// The names of a memo's parts; false unless it and they are whole.
static bool site_read_memo(Site *site, Arena *arena, const char *name, TextList *parts) {
    Bytes rest, line;
    if (!file_read(arena, text_format(arena, "%s/%s.js", site->folder, name), SITE_MEMO_LIMIT, &rest,
                   &(Error){""}) ||
        !text_starts_with(rest.data, SITE_SCRIPT_MARK) || !text_ends_with(rest.data, ");\n") ||
        !bytes_next_line(&rest, &line) || !bytes_next_line(&rest, &line))
        return false;
    TextList words = text_split(arena, text_copy_range(arena, line.data, line.size), ' ');
    for (size_t i = 1; i < words.count; i++) {
        const char *colon = strchr(words.items[i], ':');
        if (colon != words.items[i] + SITE_NAME_LENGTH)
            return false;
        VECTOR_PUSH(arena, parts, text_copy_range(arena, words.items[i], SITE_NAME_LENGTH));
        if (!site_has_size(text_format(arena, "%s/%s.js", site->folder, VECTOR_LAST(parts)),
                           strtoull(colon + 1, NULL, 10)))
            return false;
    }
    return true;
}

const char *site_recall(Site *site, Fingerprint key) {
    Arena arena = {0};
    TextList parts = {0};
    fingerprint_print(&key, &site->maker);
    const char *name = site_name(site, &key);
    bool is_whole = !key.uncertain && site_read_memo(site, &arena, name, &parts);
    if (is_whole) {
        site_use(site, name, ".js");
        VECTOR_EACH (part, &parts)
            site_use(site, *part, ".js");
    }
    arena_release(&arena);
    site->parts.count = 0;
    return is_whole ? name : NULL;
}

const char *site_add_memo(Site *site, Fingerprint key, const Bytes *parts, size_t count) {
    if (key.uncertain)
        return site_add(site, ".js", parts, count);
    fingerprint_print(&key, &site->maker);
    const char *name = site_name(site, &key);
    const char *start = text_format(&site->arena, "%s%s%s%s\n", SITE_SCRIPT_MARK, SITE_PARTS,
                                    site->parts.count ? " " : "", text_join(&site->arena, &site->parts, " "));
    site_write(site, site_use(site, name, ".js"), start, parts, count);
    return name;
}

// The folder stays if it has a file that is in use, or someone else's.
static void site_sweep(Site *site, const char *folder) {
    bool is_current = text_equal(folder, site->folder), is_ours = is_current;
    TextList names = site_is_folder(folder) ? site_list(&site->arena, folder) : (TextList){0};
    VECTOR_EACH (name, &names) {
        const SiteFile *file = is_current ? table_get(&site->files, *name) : NULL;
        if (site->failed ? !file || !file->is_new : file && file->is_used)
            continue;
        const char *path = path_join(&site->arena, folder, *name);
        is_ours |= site_has_mark(path, SITE_SCRIPT_MARK) && unlink(path) == 0;
    }
    if (is_ours)
        rmdir(folder);
}

bool site_close(Site *site, const char *page, Error *error) {
    if (!site->failed)
        site_write(site, path_join(&site->arena, site->directory, SITE_PAGE), SITE_PAGE_MARK,
                   (Bytes[]){bytes_of_text(page)}, 1);
    TextList names = site->folder ? site_list(&site->arena, site->directory) : (TextList){0};
    VECTOR_EACH (name, &names)
        if (text_starts_with(*name, SITE_FOLDER_PREFIX))
            site_sweep(site, path_join(&site->arena, site->directory, *name));
    if (site->descriptor >= 0)
        close(site->descriptor);
    arena_release(&site->arena);
    if (site->failed)
        *error = site->failure;
    return !site->failed;
}
