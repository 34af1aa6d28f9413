// A name can match a glob only if it holds each piece of the glob's plain text. So each glob is filed under
// the piece that the fewest others have, and a name looks up all of its own pieces.
#include "runner/judge/glob_set.h"

#include <stdlib.h>
#include <string.h>

enum { GLOB_PIECE_LIMIT = 8 };

// What follows a bracket expression. One with classes or escapes is taken to reach as far as it possibly can.
static const char *glob_skip_brackets(const char *start) {
    const char *first = start + 1 + (start[1] == '!' || start[1] == '^');
    const char *end = *first ? first + 1 + strcspn(first + 1, "][\\") : first;
    if (*end == ']' && !strchr("[\\", *first))
        return end + 1;
    end = strrchr(start, ']');
    return end ? end + 1 : start + 1;
}

static TextList glob_pieces(Arena *arena, const char *glob) {
    TextList pieces = {0};
    char *plain = arena_allocate(arena, strlen(glob) + 1);
    while (*glob) {
        size_t length = 0;
        for (; *glob && !strchr("*?[", *glob); plain[length++] = *glob++)
            glob += *glob == '\\' && glob[1];
        size_t size = MINIMUM(length, (size_t)GLOB_PIECE_LIMIT);
        for (size_t i = 0; size && i + size <= length; i++)
            VECTOR_PUSH(arena, &pieces, text_copy_range(arena, plain + i, size));
        glob = *glob == '[' ? glob_skip_brackets(glob) : glob + (*glob != '\0');
    }
    return pieces;
}

static size_t *glob_count(Arena *arena, Table *counts, const char *piece) {
    size_t *count = table_get(counts, piece);
    if (!count)
        table_put(arena, counts, piece, count = ARENA_NEW(arena, size_t));
    return count;
}

// Of equally rare pieces, a longer one is in fewer names. NULL if there is none.
static const char *glob_rarest_piece(Arena *arena, Table *counts, const TextList *pieces) {
    const char *rarest = NULL;
    size_t least = 0;
    VECTOR_EACH (piece, pieces) {
        size_t count = *glob_count(arena, counts, *piece);
        if (!rarest || count < least || (count == least && strlen(*piece) > strlen(rarest)))
            rarest = *piece, least = count;
    }
    return rarest;
}

static GlobPositions *glob_set_file(Arena *arena, GlobSet *set, const char *piece) {
    GlobPositions *positions = piece ? table_get(&set->by_piece, piece) : &set->others;
    if (!positions) {
        table_put(arena, &set->by_piece, text_copy(arena, piece),
                  positions = ARENA_NEW(arena, GlobPositions));
        set->lengths |= 1u << strlen(piece);
    }
    return positions;
}

GlobSet glob_set_make(Arena *arena, const TextList *globs) {
    Arena scratch = {0};
    GlobSet set = {0};
    Table counts = {0};
    TextList *pieces = ARENA_ARRAY(&scratch, TextList, globs->count);
    for (size_t i = 0; i < globs->count; i++) {
        pieces[i] = glob_pieces(&scratch, globs->items[i]);
        VECTOR_EACH (piece, &pieces[i])
            ++*glob_count(&scratch, &counts, *piece);
    }
    for (size_t i = 0; i < globs->count; i++) {
        GlobPositions *positions =
            glob_set_file(arena, &set, glob_rarest_piece(&scratch, &counts, &pieces[i]));
        VECTOR_PUSH(arena, positions, i);
    }
    arena_release(&scratch);
    return set;
}

static int glob_compare_positions(const void *left, const void *right) {
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

static void glob_add_positions(Arena *arena, GlobPositions *found, const GlobPositions *more) {
    for (size_t i = 0; more && i < more->count; i++)
        VECTOR_PUSH(arena, found, more->items[i]);
}

GlobPositions glob_set_candidates(Arena *arena, const GlobSet *set, const char *name) {
    GlobPositions found = {0};
    glob_add_positions(arena, &found, &set->others);
    for (; *name && set->lengths; name++) {
        char piece[GLOB_PIECE_LIMIT + 1] = "";
        for (size_t length = 1; length <= GLOB_PIECE_LIMIT && name[length - 1]; length++) {
            piece[length - 1] = name[length - 1];
            if (set->lengths >> length & 1)
                glob_add_positions(arena, &found, table_get(&set->by_piece, piece));
        }
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, glob_compare_positions);
    size_t kept = 0;
    VECTOR_EACH (position, &found)
        if (!kept || found.items[kept - 1] != *position)
            found.items[kept++] = *position;
    found.count = kept;
    return found;
}
