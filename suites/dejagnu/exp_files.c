#include "suites/dejagnu/exp_files.h"

#include "support/spelling.h"

#include <dirent.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

// DejaGnu looks for no tests in these.
static const char *const SKIPPED[] = {"testsuite", "config", "lib", "CVS", "RCS", "SCCS"};

static bool exp_files_enters(const FTSENT *entry, const char *tool) {
    for (size_t i = 0; i < COUNT_OF(SKIPPED); i++)
        if (text_equal(entry->fts_name, SKIPPED[i]))
            return false;
    return entry->fts_name[0] != '.' && (entry->fts_level > 1 || text_starts_with(entry->fts_name, tool));
}

static int exp_files_compare(const void *a, const void *b) {
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    size_t left_top = strcspn(left, "/"), right_top = strcspn(right, "/");
    int order = strncmp(left, right, MINIMUM(left_top, right_top));
    return order ? order : left_top != right_top ? (left_top < right_top ? -1 : 1) : strcmp(left, right);
}

// As under runtest, a tool with no directory of its own has the whole testsuite. Not so if its name is likely
// a mistake: a GCC tool, which is the default, without its library; or any tool without one in GCC's
// testsuite.
static bool exp_files_takes_all(Arena *arena, const char *root, const char *tool) {
    struct dirent **entries = NULL;
    bool has_own = false;
    for (int i = 0, count = scandir(root, &entries, NULL, NULL); i < count; i++) {
        has_own |= text_starts_with(entries[i]->d_name, tool) &&
                   file_is_directory(path_join(arena, root, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return !has_own && (file_exists(text_format(arena, "%s/lib/%s.exp", root, tool)) ||
                        (!harness_tool_is_gcc(tool) && !file_exists(path_join(arena, root, "lib/gcc.exp"))));
}

// Those in the directories whose names begin with the tool's.
static bool exp_files_walk(Arena *arena, const char *root, const char *tool, TextList *paths, Error *error) {
    bool takes_all = exp_files_takes_all(arena, root, tool);
    FTS *walk = fts_open((char *const[]){(char *)root, NULL}, FTS_LOGICAL | FTS_NOSTAT | FTS_NOCHDIR, NULL);
    bool is_read = walk != NULL;
    for (FTSENT *entry; is_read && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && entry->fts_level && !exp_files_enters(entry, takes_all ? "" : tool))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            is_read = error_set(error, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP &&
                 (takes_all || entry->fts_level > 1) && entry->fts_name[0] != '.' &&
                 text_ends_with(entry->fts_name, ".exp"))
            VECTOR_PUSH(arena, paths, text_copy(arena, entry->fts_path + strlen(root) + 1));
    }
    if (walk)
        fts_close(walk);
    if (paths->count)
        qsort(paths->items, paths->count, sizeof *paths->items, exp_files_compare);
    return is_read || (!walk && error_set_system(error, "cannot read %s", root));
}

static const char *exp_files_name_of(Arena *arena, const char *wanted) {
    return text_copy_range(arena, wanted, strcspn(wanted, "="));
}

static bool exp_files_matches(const char *name, const char *path) {
    return fnmatch(name, strchr(name, '/') ? path : path_name(path), FNM_PATHNAME) == 0;
}

// NULL if it is not wanted.
static const char *exp_files_patterns(Arena *arena, const char *path, const TextList *wanted) {
    TextList patterns = {0};
    VECTOR_EACH (each, wanted) {
        const char *equals = strchr(*each, '=');
        if (!exp_files_matches(exp_files_name_of(arena, *each), path))
            continue;
        if (!equals || !equals[1])
            return "";
        VECTOR_PUSH(arena, &patterns, equals + 1);
    }
    return patterns.count || !wanted->count ? text_join(arena, &patterns, " ") : NULL;
}

// Where each value of --exp has its directory, only those are read.
static bool exp_files_list(Arena *arena, const char *root, const char *tool, const TextList *wanted,
                           TextList *paths, Error *error) {
    TextList named = {0};
    size_t exact = 0;
    VECTOR_EACH (each, wanted) {
        const char *name = exp_files_name_of(arena, *each);
        if (!strchr(name, '/') || !text_starts_with(name, tool) || !file_exists(path_join(arena, root, name)))
            break;
        exact++;
        if (!text_list_contains(&named, name))
            VECTOR_PUSH(arena, &named, name);
    }
    if (!named.count || exact < wanted->count)
        return exp_files_walk(arena, root, tool, paths, error);
    qsort(named.items, named.count, sizeof *named.items, exp_files_compare);
    text_list_append(arena, paths, &named);
    return true;
}

static bool exp_files_check_wanted(Arena *arena, const char *root, const TextList *tools, const char *wanted,
                                   Error *error) {
    const char *name = exp_files_name_of(arena, wanted);
    TextList paths = {0}, names = {0};
    VECTOR_EACH (tool, tools)
        if (!exp_files_list(arena, root, *tool, &(TextList){&wanted, 1, 1}, &paths, error))
            return false;
    VECTOR_EACH (path, &paths) {
        if (exp_files_matches(name, *path))
            return true;
        VECTOR_PUSH(arena, &names, strchr(name, '/') ? *path : path_name(*path));
    }
    if (file_exists(path_join(arena, root, name)))
        return error_set(error, "--exp: %s is not among the tests of %s; name its tool with --tool", name,
                         text_join(arena, tools, " or "));
    return error_set(error, "--exp: %s", spelling_unknown(arena, ".exp file", name, &names));
}

bool exp_files_find(Arena *arena, const char *root, const char *tool, const TextList *all_tools,
                    const TextList *wanted, ExpFileList *files, Error *error) {
    TextList paths = {0};
    if (!exp_files_list(arena, root, tool, wanted, &paths, error))
        return false;
    if (!paths.count)
        return error_set(
            error,
            "%s has no .exp file in a directory whose name begins with '%s'; name the tool with --tool", root,
            tool);
    VECTOR_EACH (each, wanted) {
        bool is_found = false;
        VECTOR_EACH (path, &paths)
            is_found |= exp_files_matches(exp_files_name_of(arena, *each), *path);
        if (!is_found && !exp_files_check_wanted(arena, root, all_tools, *each, error))
            return false;
    }
    VECTOR_EACH (path, &paths) {
        const char *patterns = exp_files_patterns(arena, *path, wanted);
        if (patterns)
            VECTOR_PUSH(arena, files, (ExpFile){*path, patterns});
    }
    return true;
}
