#include "runner/tools/bisect/revisions.h"

#include "runner/tools/bisect/repository.h"
#include "support/command.h"

#include <dirent.h>
#include <stdlib.h>

enum { REVISIONS_SHORT_HASH = 12 };

static bool revisions_read_folders(Arena *arena, const char *directory, TextList *names, Error *error) {
    struct dirent **entries;
    int count = scandir(directory, &entries, NULL, versionsort);
    if (count < 0)
        return error_set_system(error, "--toolchains: cannot read %s", directory);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (*name != '.' && file_is_directory(path_join(arena, directory, name)))
            VECTOR_PUSH(arena, names, text_copy(arena, name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

// What history knows counts only if a folder has that name. Else `index` stays as it is.
static bool revisions_find_folder(const TextList *names, const char *option, const char *given,
                                  const char *known, size_t *index, Error *error) {
    const char *name = given ? given : known;
    for (size_t i = 0; name && i < names->count; i++)
        if (text_equal(names->items[i], name)) {
            *index = i;
            return true;
        }
    return !given || error_set(error, "%s: --toolchains has no folder '%s'; its folders go from %s to %s",
                               option, given, names->items[0], VECTOR_LAST(names));
}

static bool revisions_list_folders(Revisions *revisions, Error *error) {
    const RevisionSettings *settings = &revisions->settings;
    TextList all = {0};
    if (!revisions_read_folders(&revisions->context->arena, settings->toolchains, &all, error))
        return false;
    if (all.count < 2)
        return error_set(error, "--toolchains: %s needs a folder for each of two or more revisions",
                         settings->toolchains);
    size_t good = 0, bad = all.count - 1;
    if (!revisions_find_folder(&all, "--good", settings->good, revisions->known_good, &good, error) ||
        !revisions_find_folder(&all, "--bad", settings->bad, revisions->known_bad, &bad, error))
        return false;
    if (good >= bad)
        return error_set(error,
                         "the good revision, %s, does not come before the bad one, %s; see --good and --bad",
                         all.items[good], all.items[bad]);
    revisions->names = (TextList){all.items + good, bad - good + 1, 0};
    return true;
}

bool revisions_list(Revisions *revisions, Error *error) {
    return revisions->settings.toolchains ? revisions_list_folders(revisions, error)
                                          : repository_list(revisions, error);
}

bool revisions_provide(Revisions *revisions, size_t index, RevisionFolder *folder, Error *error) {
    Arena *arena = &revisions->context->arena;
    const char *toolchains = revisions->settings.toolchains;
    if (!toolchains)
        return repository_build(revisions, index, folder, error);
    *folder = (RevisionFolder){
        .path = path_absolute(arena, path_join(arena, toolchains, revisions->names.items[index]))};
    return true;
}

const char *revisions_describe(const Revisions *revisions, size_t index, bool in_full) {
    const char *name = revisions->names.items[index];
    if (revisions->settings.toolchains)
        return name;
    return text_format(&revisions->context->arena, "%.*s%s", REVISIONS_SHORT_HASH, name,
                       in_full ? repository_describe(revisions, name) : "");
}
