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
    Table by_last_component, by_glob; // to a TextList of tests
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
    const TextList *tests = table_get(&indexer->by_glob, name);
    for (size_t i = 0; tests && i < tests->count; i++) {
        line->is_glob = known_failures_is_glob(name);
        known_failures_tie(indexer, tests->items[i], line, check);
    }
    return tests && tests->count;
}

// A name that means no test may be a test's name, a space, and one of its checks. These are the tests' names.
static TextList known_failures_readings(Arena *arena, const char *name) {
    TextList readings = text_list_of(arena, name);
    for (const char *space = strchr(name, ' '); space; space = strchr(space + 1, ' '))
        VECTOR_PUSH(arena, &readings, text_copy_range(arena, name, (size_t)(space - name)));
    return readings;
}

static void known_failures_place(Indexer *indexer, KnownFailure *line) {
    TextList readings = known_failures_readings(&indexer->scratch, line->name);
    VECTOR_EACH (name, &readings)
        if (known_failures_match(indexer, line, *name,
                                 *name == line->name ? NULL : line->name + strlen(*name) + 1))
            return;
}

static TextList known_failures_gather_globs(Indexer *indexer, const KnownFailureList *list) {
    Arena *arena = &indexer->scratch;
    TextList globs = {0};
    VECTOR_EACH (line, list) {
        TextList readings = known_failures_readings(arena, (*line)->name);
        VECTOR_EACH (name, &readings) {
            bool is_glob =
                indexer->is_hosted ? known_failures_is_glob(*name) : strpbrk(*name, "*?[\\") != NULL;
            if (!is_glob || table_get(&indexer->by_glob, *name))
                continue;
            table_put(arena, &indexer->by_glob, *name, ARENA_NEW(arena, TextList));
            VECTOR_PUSH(arena, &globs, *name);
        }
    }
    return globs;
}

// A glob for some files must not take in all the others through the name of their .exp.
static bool known_failures_glob_means(const Indexer *indexer, const char *glob, const char *test) {
    bool is_short = known_failures_last_component(glob) == glob;
    return !(indexer->is_hosted && text_ends_with(test, ".exp") && !text_ends_with(glob, ".exp")) &&
           fnmatch(glob, is_short ? known_failures_last_component(test) : test, 0) == 0;
}

static void known_failures_expand_globs(Indexer *indexer, const KnownFailureList *list) {
    TextList globs = known_failures_gather_globs(indexer, list);
    if (!globs.count)
        return;
    GlobSet set = glob_set_make(&indexer->scratch, &globs);
    Arena arena = {0};
    VECTOR_EACH (test, indexer->test_names) {
        GlobPositions candidates = glob_set_candidates(&arena, &set, *test);
        VECTOR_EACH (position, &candidates) {
            if (!known_failures_glob_means(indexer, globs.items[*position], *test))
                continue;
            TextList *tests = table_get(&indexer->by_glob, globs.items[*position]);
            VECTOR_PUSH(&indexer->scratch, tests, *test);
        }
        arena_reset(&arena);
    }
    arena_release(&arena);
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
    known_failures_expand_globs(&indexer, list);
    VECTOR_EACH (line, list) {
        if (indexer.is_hosted || (*line)->excuse != EXCUSE_UNRESOLVED)
            known_failures_place(&indexer, *line);
        if (indexer.is_hosted)
            known_failures_place_by_name(&indexer, *line);
    }
    TextList checks = {0};
    VECTOR_EACH (glob, &indexer.index.globs)
        VECTOR_PUSH(&indexer.scratch, &checks, (*glob)->check);
    indexer.index.glob_set = glob_set_make(indexer.arena, &checks);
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
    GlobPositions candidates = glob_set_candidates(arena, &index->glob_set, name);
    VECTOR_EACH (position, &candidates)
        if (fnmatch(index->globs.items[*position]->check, name, 0) == 0)
            known_failures_add_once(arena, lines, index->globs.items[*position], is_file);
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
