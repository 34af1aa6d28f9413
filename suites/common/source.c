#include "suites/common/source.h"

#include "suites/common/tests.h"
#include "support/fetch/download.h"
#include "support/fetch/unpack.h"
#include "support/secret.h"
#include "support/spelling.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char BUILTIN[] = "builtin";

const char *source_setting(const SuiteContext *context, const char *key, const char *fallback) {
    VECTOR_EACH (option, &context->options)
        if (text_starts_with(*option, key) && (*option)[strlen(key)] == '=')
            fallback = *option + strlen(key) + 1;
    return fallback;
}

static bool source_check_settings(SuiteContext *context, const SourceLayout *layout, Error *error) {
    Arena *arena = context->arena;
    TextList keys = layout->settings ? text_split(arena, layout->settings, ' ') : (TextList){0};
    VECTOR_PUSH(arena, &keys, "version");
    VECTOR_EACH (option, &context->options) {
        const char *key = text_copy_range(arena, *option, strcspn(*option, "="));
        if (!text_list_contains(&keys, key))
            return error_set(error, "suite %s: %s", layout->suite,
                             spelling_unknown(arena, "setting", key, &keys));
    }
    return true;
}

static const char *source_root_at(Arena *arena, const SourceLayout *layout, const char *top) {
    if (!layout->marker || file_exists(path_join(arena, top, layout->marker)))
        return top;
    for (const char *rest = layout->nested_root; rest;
         rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL) {
        const char *nested = path_join(arena, top, rest);
        if (file_exists(path_join(arena, nested, layout->marker)))
            return nested;
    }
    return NULL;
}

static int source_is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

// Archives usually wrap their contents in one directory, which is no part of a test's name.
static const char *source_unwrap(Arena *arena, const char *top) {
    struct dirent **entries = NULL;
    int count = scandir(top, &entries, source_is_visible, NULL);
    const char *only = count == 1 ? path_join(arena, top, entries[0]->d_name) : top;
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return file_is_directory(only) ? only : top;
}

static bool source_locate(SuiteContext *context, const SourceLayout *layout, const char *source,
                          const char **root, Error *error) {
    Arena *arena = context->arena;
    // A mistyped URL is taken for a path.
    const char *shown = secret_hide(arena, source);
    char *real = realpath(source, NULL);
    struct stat status;
    if (!real || stat(real, &status) != 0) {
        error_set_system(error, "%s=%s should be %s", layout->suite, shown, layout->description);
        free(real);
        return false;
    }
    const char *top = text_copy(arena, real);
    free(real);
    *root = S_ISDIR(status.st_mode) ? source_root_at(arena, layout, top) : NULL;
    if (S_ISREG(status.st_mode)) {
        FolderCache folders = tests_folders(context);
        if (!unpack_archive(&folders, top, &layout->archive_parts, &top, error))
            return false;
        *root = source_root_at(arena, layout, source_unwrap(arena, top));
        *root = *root ? *root : source_root_at(arena, layout, top);
    }
    return *root || error_set(error, "%s=%s is not %s%s%s", layout->suite, shown, layout->description,
                              layout->marker ? ": it has no " : "", layout->marker ? layout->marker : "");
}

// A list describes every version that its name begins: gcc-12.txt and gcc-12.2.txt both cover gcc-12.2.0.
static TextList source_known_failures(SuiteContext *context, const char *suite, const char *version) {
    TextList lists = {0};
    char *prefix = text_copy(context->arena, version);
    for (char *end = prefix + strlen(prefix); end; end = strrchr(prefix, '.')) {
        *end = '\0';
        const char *list = text_format(context->arena, "%s/%s/known-failures/%s.txt", context->data_directory,
                                       suite, prefix);
        if (file_exists(list))
            VECTOR_PUSH(context->arena, &lists, list);
    }
    return lists;
}

bool source_open(SuiteContext *context, const SourceLayout *layout, const char *source, SuiteSource *opened,
                 Error *error) {
    Arena *arena = context->arena;
    if (!source_check_settings(context, layout, error))
        return false;
    if (!source || !*source)
        return error_set(
            error,
            "name the source of the suite, as in %s=DIR, where DIR is %s; %s=builtin is a small sample",
            layout->suite, layout->description, layout->suite);
    FolderCache folders = tests_folders(context);
    if (download_is_url(source) && !download_file(&folders, source, &source, error))
        return error_set(error, "suite %s: %s", layout->suite, error->message);
    const char *version = NULL;
    if (text_equal(source, BUILTIN)) {
        source = text_format(arena, "%s/%s/sample", context->data_directory, layout->suite);
        version = BUILTIN;
    }
    *opened = (SuiteSource){0};
    if (!source_locate(context, layout, source, &opened->root, error))
        return false;
    version = version ? version : source_setting(context, "version", NULL);
    if (!version && layout->recognize)
        version = layout->recognize(arena, opened->root);
    opened->version = version ? version : "unknown";
    opened->known_failures = source_known_failures(context, layout->suite, opened->version);
    return true;
}
