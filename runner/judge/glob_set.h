// Which of many globs could match a name, in time that does not grow with their number.
#ifndef RUNNER_JUDGE_GLOB_SET_H
#define RUNNER_JUDGE_GLOB_SET_H

#include "support/table.h"
#include "support/text.h"

typedef VECTOR(size_t) GlobPositions;

// A zeroed one is empty. The arena that made it owns it.
typedef struct GlobSet {
    Table by_piece;       // to the GlobPositions of the globs that are filed under it
    unsigned lengths;     // a bit for each length that a piece has
    GlobPositions others; // globs without plain characters
} GlobSet;

GlobSet glob_set_make(Arena *arena, const TextList *globs);
// The positions, in order, of all the globs that match the name or a part of it, and of a few that do not.
GlobPositions glob_set_candidates(Arena *arena, const GlobSet *set, const char *name);

#endif
