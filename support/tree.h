// Walking directory trees.
#ifndef SUPPORT_TREE_H
#define SUPPORT_TREE_H

#include "support/file.h"

enum { TREE_DEPTH_LIMIT = 64 };

typedef enum TreeReach {
    TREE_TOP,     // the directory's own files, without names that start with a dot
    TREE_VISIBLE, // the same, in all directories below it too
    TREE_ALL,     // every file below it
} TreeReach;

// Appends the files in `directory` of `root`, as paths relative to `root`, in a fixed order. Links are
// followed; a dangling one counts as a file, and a loop is walked once. What cannot be read is an error,
// since it may hold tests.
bool tree_list(Arena *arena, const char *root, const char *directory, TreeReach reach, TextList *files,
               Error *error);

// Deletes a tree as far as it can, without following links.
void tree_remove(const char *path);

#endif
