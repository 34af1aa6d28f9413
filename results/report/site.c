// Telling our files from others', and putting a new report in the place of the old.
#include "results/report/site.h"

#include "support/visible.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Later releases must know these marks too.
#define SITE_MARK "Written by tcrun report, which replaces this file."
static const char SITE_PAGE_MARK[] = "<!DOCTYPE html><!-- " SITE_MARK " -->\n";
static const char SITE_SCRIPT_MARK[] = "/* " SITE_MARK " */\n";
static const char SITE_DOCTYPE[] = "<!DOCTYPE html>\n";
static const char SITE_FOLDER_PREFIX[] = "tcrun-report-";
static const char SITE_PAGE[] = "index.html";

enum { SITE_ASSET_LIMIT = 1 << 20 };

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

// The folder stays if someone else has put a file in it.
static void site_delete_folder(Site *site, const char *folder) {
    struct stat status;
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode))
        return;
    bool ours = text_equal(folder, site->folder);
    TextList names = site_list(&site->arena, folder);
    VECTOR_EACH (name, &names) {
        const char *path = path_join(&site->arena, folder, *name);
        ours |= site_has_mark(path, SITE_SCRIPT_MARK) && unlink(path) == 0;
    }
    if (ours)
        rmdir(folder);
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
    // A name that was never used before keeps browsers from mixing in what they have cached.
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    site->folder_name =
        text_format(&site->arena, "%s%llx%08lx", SITE_FOLDER_PREFIX, (long long)now.tv_sec, now.tv_nsec);
    const char *folder = path_join(&site->arena, site->directory, site->folder_name);
    if (mkdir(folder, 0777) != 0)
        return error_set_system(error, "cannot create %s", folder);
    site->folder = folder;
    return true;
}

bool site_open(Site *site, const char *directory) {
    *site = (Site){.directory = directory, .descriptor = -1};
    site->failed = !site_claim(site, &site->failure);
    return !site->failed;
}

static void site_append(Site *site, Bytes bytes) {
    VECTOR_RESERVE(&site->arena, &site->buffer, site->buffer.count + bytes.size);
    memcpy(site->buffer.items + site->buffer.count, bytes.data, bytes.size);
    site->buffer.count += bytes.size;
}

static void site_write(Site *site, const char *path, const char *mark, const Bytes *parts, size_t count) {
    if (site->failed)
        return;
    site->buffer.count = 0;
    site_append(site, bytes_of_text(mark));
    for (size_t i = 0; i < count; i++)
        site_append(site, parts[i]);
    site->failed = !file_write(path, site->buffer.items, site->buffer.count, &site->failure);
}

void site_add(Site *site, const char *name, const Bytes *parts, size_t count) {
    site_write(site, path_join(&site->arena, site->folder, name), SITE_SCRIPT_MARK, parts, count);
}

static Bytes site_read_asset(Site *site, const char *page_directory, const char *name) {
    Bytes contents = {"", 0};
    site->failed = site->failed || !file_read(&site->arena, path_join(&site->arena, page_directory, name),
                                              SITE_ASSET_LIMIT, &contents, &site->failure);
    return contents;
}

static void site_publish(Site *site, const char *page_directory) {
    Arena *arena = &site->arena;
    TextList names = site_list(arena, page_directory);
    VECTOR_EACH (name, &names)
        if (**name != '.' && (text_ends_with(*name, ".js") || text_ends_with(*name, ".css")))
            site_add(site, *name, (Bytes[]){site_read_asset(site, page_directory, *name)}, 1);
    const char *page = site_read_asset(site, page_directory, SITE_PAGE).data;
    page = text_replace(arena, text_replace(arena, page, SITE_DOCTYPE, ""), "FOLDER", site->folder_name);
    site_write(site, path_join(arena, site->directory, SITE_PAGE), SITE_PAGE_MARK,
               (Bytes[]){bytes_of_text(page)}, 1);
}

bool site_close(Site *site, const char *page_directory, Error *error) {
    if (!site->failed)
        site_publish(site, page_directory);
    TextList names = site->folder ? site_list(&site->arena, site->directory) : (TextList){0};
    VECTOR_EACH (name, &names)
        if (text_starts_with(*name, SITE_FOLDER_PREFIX) &&
            text_equal(*name, site->folder_name) == site->failed)
            site_delete_folder(site, path_join(&site->arena, site->directory, *name));
    if (site->descriptor >= 0)
        close(site->descriptor);
    arena_release(&site->arena);
    if (site->failed)
        *error = site->failure;
    return !site->failed;
}
