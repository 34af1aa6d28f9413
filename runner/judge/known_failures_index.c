// Ties the lines of known-failures lists to tests and checks.
#include "runner/judge/known_failures.h"

#include "results/hosted.h"
#include "runner/judge/manifest.h"

#include <fnmatch.h>
#include <string.h>

static const char *known_failures_last_component(const char *name) {
    const char *last = path_name(name), *separator = strstr(last, LIT_SEPARATOR);
    return separator ? separator + strlen(LIT_SEPARATOR) : last;
}

typedef struct Indexer {
    Arena *arena, scratch;
    const TextList *test_names;
    bool is_hosted;
    Table by_last_component;
    KnownFailureIndex index;
} Indexer;

// Whether it has a wildcard that no backslash escapes.
static bool known_failures_is_glob(const char *pattern) {
    for (; *pattern; pattern++) {
        if (strchr("*?[", *pattern))
            return true;
        pattern += *pattern == '\\' && pattern[1];
    }
    return false;
}

static void known_failures_attach(Arena *arena, Table *table, const char *name, KnownFailure *line) {
    KnownFailureList *lines = table_get(table, name);
    if (!lines) {
        lines = ARENA_NEW(arena, KnownFailureList);
        table_put(arena, table, name, lines);
    }
    VECTOR_PUSH(arena, lines, line);
}

// `check` is the part of the line's name that follows the test's, or NULL. It may be the name of one of our
// checks, or DejaGnu's for a result, so the line is attached under both readings.
static void known_failures_tie(Indexer *indexer, const char *test_name, KnownFailure *line,
                               const char *check) {
    Arena *arena = indexer->arena;
    line->matched = true;
    if (!check) {
        known_failures_attach(arena, &indexer->index.by_test, test_name, line);
        return;
    }
    KnownFailure copy = *line;
    copy.check = manifest_squeeze(arena, check);
    copy.is_glob |= known_failures_is_glob(check);
    known_failures_attach(arena, &indexer->index.by_test, test_name, arena_copy(arena, &copy, sizeof copy));
    if (!indexer->is_hosted && manifest_interpret(arena, copy.check, &copy))
        known_failures_attach(arena, &indexer->index.by_test, test_name,
                              arena_copy(arena, &copy, sizeof copy));
}

// Attaches the line to the tests that `name` means, and says whether it means any.
static bool known_failures_match(Indexer *indexer, KnownFailure *line, const char *name, const char *check) {
    const char *last = known_failures_last_component(name);
    const TextList *namesakes = table_get(&indexer->by_last_component, last);
    for (size_t i = 0; namesakes && i < namesakes->count; i++) {
        if (text_equal(namesakes->items[i], name) || (last == name && namesakes->count == 1)) {
            known_failures_tie(indexer, namesakes->items[i], line, check);
            return true;
        }
    }
    if (namesakes && last == name) {
        line->ambiguity = text_format(indexer->arena, "%s, %s%s", namesakes->items[0], namesakes->items[1],
                                      namesakes->count > 2 ? ", ..." : "");
        return true;
    }
    bool found = false;
    if (indexer->is_hosted ? !known_failures_is_glob(name) : !strpbrk(name, "*?[\\"))
        return false;
    // A glob for some files must not take in all the others through the name of their .exp.
    bool skips_parts = indexer->is_hosted && !text_ends_with(name, ".exp");
    VECTOR_EACH (test, indexer->test_names) {
        if (skips_parts && text_ends_with(*test, ".exp"))
            continue;
        if (fnmatch(name, last == name ? known_failures_last_component(*test) : *test, 0) != 0)
            continue;
        found = true;
        line->is_glob = known_failures_is_glob(name);
        known_failures_tie(indexer, *test, line, check);
    }
    return found;
}

// A name that means no test may be a test's name, a space, and one of its checks.
static void known_failures_place(Indexer *indexer, KnownFailure *line) {
    bool found = known_failures_match(indexer, line, line->name, NULL);
    for (const char *space = strchr(line->name, ' '); space && !found; space = strchr(space + 1, ' ')) {
        const char *file = text_copy_range(&indexer->scratch, line->name, (size_t)(space - line->name));
        found = known_failures_match(indexer, line, file, space + 1);
    }
}

static const char *known_failures_unescape(Arena *arena, const char *name) {
    char *plain = text_copy(arena, name), *end = plain;
    for (; *name; *end++ = *name++)
        name += *name == '\\' && name[1];
    *end = '\0';
    return plain;
}

static void known_failures_place_by_name(Indexer *indexer, KnownFailure *line) {
    Arena *arena = indexer->arena;
    KnownFailure *copy = arena_copy(arena, line, sizeof *line);
    line->matched = true;
    copy->check = manifest_squeeze(arena, line->name);
    copy->is_glob = known_failures_is_glob(copy->check);
    known_failures_attach(arena, &indexer->index.by_name, copy->check, copy);
    if (copy->is_glob)
        VECTOR_PUSH(arena, &indexer->index.globs, copy);
    else if (strpbrk(copy->check, "*?["))
        known_failures_attach(arena, &indexer->index.by_name, known_failures_unescape(arena, copy->check),
                              copy);
}

static KnownFailureIndex known_failures_build_index(Indexer indexer, const KnownFailureList *list) {
    VECTOR_EACH (name, indexer.test_names) {
        const char *last = known_failures_last_component(*name);
        TextList *namesakes = table_get(&indexer.by_last_component, last);
        if (!namesakes) {
            namesakes = ARENA_NEW(&indexer.scratch, TextList);
            table_put(&indexer.scratch, &indexer.by_last_component, last, namesakes);
        }
        VECTOR_PUSH(&indexer.scratch, namesakes, *name);
    }
    VECTOR_EACH (line, list) {
        if (indexer.is_hosted || (*line)->excuse != EXCUSE_UNRESOLVED)
            known_failures_place(&indexer, *line);
        if (indexer.is_hosted)
            known_failures_place_by_name(&indexer, *line);
    }
    arena_release(&indexer.scratch);
    return indexer.index;
}

KnownFailureIndex known_failures_index(Arena *arena, const KnownFailureList *list,
                                       const TextList *test_names) {
    return known_failures_build_index((Indexer){arena, .test_names = test_names}, list);
}

KnownFailureIndex known_failures_index_hosted(Arena *arena, const KnownFailureList *list,
                                              const TextList *names) {
    return known_failures_build_index((Indexer){arena, .test_names = names, .is_hosted = true}, list);
}

// `check` is empty for the test's own result.
static bool known_failures_covers(const KnownFailure *line, const char *check) {
    return !line->check || text_equal(line->check, check) ||
           (*check && strpbrk(line->check, "*?[") && fnmatch(line->check, check, 0) == 0);
}

KnownFailureList known_failures_find(Arena *arena, const KnownFailureIndex *index, const char *test_name,
                                     const char *result_name) {
    const KnownFailureList *listed = table_get(&index->by_test, test_name);
    const char *rest = result_name + (text_starts_with(result_name, test_name) ? strlen(test_name) : 0);
    const char *check = listed ? manifest_squeeze(arena, rest) : "";
    KnownFailureList lines = {0};
    for (size_t i = 0; listed && i < listed->count; i++)
        if (known_failures_covers(listed->items[i], check))
            VECTOR_PUSH(arena, &lines, listed->items[i]);
    return lines;
}

// A line may be found in several ways, as copies that share its `place`. The first counts.
static void known_failures_add_once(Arena *arena, KnownFailureList *lines, KnownFailure *line,
                                    bool is_for_file) {
    VECTOR_EACH (known, lines)
        if ((*known)->place == line->place)
            return;
    if (is_for_file && line->check) {
        line = arena_copy(arena, line, sizeof *line);
        line->check = NULL;
    }
    VECTOR_PUSH(arena, lines, line);
}

static void known_failures_add_named(Arena *arena, const KnownFailureIndex *index, const char *name,
                                     bool is_file, KnownFailureList *lines) {
    const KnownFailureList *listed = table_get(&index->by_name, name);
    for (size_t i = 0; listed && i < listed->count; i++)
        known_failures_add_once(arena, lines, listed->items[i], is_file);
    VECTOR_EACH (glob, &index->globs)
        if (fnmatch((*glob)->check, name, 0) == 0)
            known_failures_add_once(arena, lines, *glob, is_file);
}

// The file that a name begins with need not be its origin's, as when a whole part is one test.
KnownFailureList known_failures_find_hosted(Arena *arena, const KnownFailureIndex *index, const char *origin,
                                            const char *name) {
    if (!index->by_name.count)
        return (KnownFailureList){0};
    const char *file = hosted_file(origin), *part = hosted_part(arena, origin);
    const char *head = text_copy_range(arena, name, strcspn(name, " \t"));
    KnownFailureList lines = known_failures_find(arena, index, file, text_equal(head, file) ? name : file);
    KnownFailureList of_part = known_failures_find(arena, index, part, part);
    VECTOR_EACH (line, &of_part)
        known_failures_add_once(arena, &lines, *line, true);
    if (strchr(head, '/') && !text_equal(head, name))
        known_failures_add_named(arena, index, head, true, &lines);
    known_failures_add_named(arena, index, manifest_squeeze(arena, name), false, &lines);
    return lines;
}
