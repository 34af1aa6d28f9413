#include "support/tree.h"

#include <errno.h>
#include <fts.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>

static int tree_compare(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool tree_walk(Arena *arena, FTS *walk, size_t top_length, const char *directory, TreeReach reach,
                      TextList *files, Error *error) {
    for (FTSENT *entry; (errno = 0, entry = fts_read(walk));) {
        bool below_top = entry->fts_level > 0;
        if (below_top && ((entry->fts_name[0] == '.' && reach != TREE_ALL) ||
                          (entry->fts_info == FTS_D && reach == TREE_TOP))) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
            return error_set(error, "cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
        } else if (entry->fts_level > TREE_DEPTH_LIMIT) {
            return error_set(error, "directories nest more than %d deep at %s", TREE_DEPTH_LIMIT,
                             entry->fts_path);
        } else if (below_top && (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE)) {
            VECTOR_PUSH(arena, files, path_join(arena, directory, entry->fts_path + top_length + 1));
        }
    }
    return errno == 0 || error_set_system(error, "cannot list %s", directory);
}

bool tree_list(Arena *arena, const char *root, const char *directory, TreeReach reach, TextList *files,
               Error *error) {
    char *tops[] = {path_join(arena, path_join(arena, root, directory), "."), NULL};
    FTS *walk = fts_open(tops, FTS_LOGICAL | FTS_NOCHDIR, tree_compare);
    if (!walk)
        return error_set_system(error, "cannot read %s", tops[0]);
    bool done = tree_walk(arena, walk, strlen(tops[0]), directory, reach, files, error);
    fts_close(walk);
    return done;
}

static int tree_remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void tree_remove(const char *path) {
    nftw(path, tree_remove_entry, TREE_DEPTH_LIMIT, FTW_DEPTH | FTW_PHYS);
}
