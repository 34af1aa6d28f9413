// Where tests are named after their files, the suite's tree says what else it has. Where they are not, only a
// line's directory can tell.
#include "runner/plan/elsewhere.h"

#include "support/tree.h"

#include <string.h>

// The directories that hold the suite's known tests, at any depth if `with_parents`.
static Table elsewhere_seen_directories(Arena *arena, const PlanSuite *suite, bool with_parents) {
    Table seen = {0};
    VECTOR_EACH (name, &suite->names) {
        const char *path = *name;
        do
            table_put(arena, &seen, path = path_directory(arena, path), name);
        while (with_parents && strchr(path, '/') && path[1]);
    }
    return seen;
}

// Copies take the index's other findings, such as that a name would be ambiguous there.
static void elsewhere_match_files(Arena *arena, const PlanSuite *suite, const KnownFailureList *lines) {
    TextList files = {0}, unseen = {0};
    tree_list(arena, suite->source.root, "", TREE_VISIBLE, &files, &(Error){""});
    Table seen = elsewhere_seen_directories(arena, suite, false);
    VECTOR_EACH (file, &files)
        if (!table_get(&seen, path_directory(arena, *file)))
            VECTOR_PUSH(arena, &unseen, *file);
    KnownFailureList copies = {0};
    VECTOR_EACH (line, lines)
        VECTOR_PUSH(arena, &copies, arena_copy(arena, *line, sizeof **line));
    known_failures_index(arena, &copies, &unseen);
    for (size_t i = 0; i < copies.count; i++)
        lines->items[i]->matched = copies.items[i]->matched || copies.items[i]->ambiguity;
}

static void elsewhere_match_directories(Arena *arena, const PlanSuite *suite, const KnownFailureList *lines) {
    Table seen = elsewhere_seen_directories(arena, suite, true);
    bool is_narrowed = suite->steps->plan.selection.directories.count;
    VECTOR_EACH (line, lines) {
        const char *plain = text_copy_range(arena, (*line)->name, strcspn((*line)->name, "*?["));
        const char *end = strrchr(plain, '/');
        const char *directory = end ? text_copy_range(arena, plain, (size_t)(end - plain)) : NULL;
        bool is_certain = directory && table_get(&seen, directory) && text_equal(plain, (*line)->name);
        (*line)->matched =
            !is_certain &&
            (is_narrowed || (directory && !table_get(&seen, directory) &&
                             file_is_directory(path_join(arena, suite->source.root, directory))));
    }
}

void elsewhere_match(const PlanSuite *suite) {
    Arena arena = {0};
    KnownFailureList lines = {0};
    VECTOR_EACH (line, &suite->user_failures)
        if (!(*line)->matched && !(*line)->ambiguity)
            VECTOR_PUSH(&arena, &lines, *line);
    if (lines.count && suite->names.count && suite->source.root) {
        const char *first = path_join(&arena, suite->source.root, suite->names.items[0]);
        bool has_files = file_exists(first) && !file_is_directory(first);
        (has_files ? elsewhere_match_files : elsewhere_match_directories)(&arena, suite, &lines);
    }
    arena_release(&arena);
}
