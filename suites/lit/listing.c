// A configuration may print anything, so the tests that are read are checked against lit's own counts.
#include "suites/lit/listing.h"

#include "support/file.h"
#include "support/table.h"

#include <stdlib.h>
#include <string.h>

static const char SEPARATOR[] = " :: ";

typedef struct Listing {
    Arena *arena;
    TextList configs;
    VECTOR(ListedSuite) suites;
} Listing;

// What follows `label` in the line, or NULL.
static const char *listing_after(const char *line, const char *label) {
    const char *found = strstr(line, label);
    return found ? found + strlen(label) : NULL;
}

// The path is a Python string literal.
static void listing_read_config(Listing *listing, const char *line) {
    const char *literal = listing_after(line, "loading suite config ");
    if (!literal || !*literal)
        return;
    char *path = text_copy(listing->arena, literal), *end = path;
    for (const char *next = literal + 1; *next && *next != *literal; next++)
        *end++ = *next == '\\' && next[1] ? *++next : *next;
    *end = '\0';
    VECTOR_PUSH(listing->arena, &listing->configs, path);
}

// "  NAME - 12 tests", then its roots.
static void listing_read_suite(Listing *listing, const TextList *lines, size_t index) {
    if (index + 2 >= lines->count)
        return;
    const char *line = lines->items[index], *dash = strrchr(line, '-');
    ListedSuite suite = {.source_root = listing_after(lines->items[index + 1], "    Source Root: "),
                         .exec_root = listing_after(lines->items[index + 2], "    Exec Root  : ")};
    if (!suite.source_root || !suite.exec_root || !dash || dash < line + 3)
        return;
    suite.name = text_copy_range(listing->arena, line + 2, (size_t)(dash - line - 3));
    suite.test_count = strtoul(dash + 1, NULL, 10);
    VECTOR_PUSH(listing->arena, &listing->suites, suite);
}

// lit finds a nested suite by a file in one of its roots. The first file that it loads is the outer suite's.
static const char *listing_config_of(const Listing *listing, const ListedSuite *suite) {
    const char *roots[] = {suite->exec_root, suite->source_root};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        VECTOR_EACH (config, &listing->configs)
            if (text_equal(path_directory(listing->arena, *config), roots[i]))
                return *config;
    return listing->configs.count ? listing->configs.items[0] : NULL;
}

static void listing_read_test(const Listing *listing, const char *line, ListedTestList *tests) {
    const char *path = listing_after(line, SEPARATOR);
    if (!path || !text_starts_with(line, "  "))
        return;
    VECTOR_EACH (suite, &listing->suites)
        if (text_starts_with(line + 2, suite->name) &&
            line + 2 + strlen(suite->name) + strlen(SEPARATOR) == path)
            VECTOR_PUSH(listing->arena, tests, (ListedTest){line + 2, path, suite});
}

static bool listing_check_suites(Listing *listing, size_t *counted, Error *error) {
    Table seen = {0};
    VECTOR_EACH (suite, &listing->suites) {
        if (table_get(&seen, suite->name))
            return error_set(error, "two of its suites are named '%s'; give each its own config.name",
                             suite->name);
        table_put(listing->arena, &seen, suite->name, suite);
        suite->config = listing_config_of(listing, suite);
        if (!suite->config)
            return error_set(error, "lit does not say which file configures '%s'", suite->name);
        *counted += suite->test_count;
    }
    return listing->suites.count || error_set(error, "lit lists no suite");
}

bool listing_read(Arena *arena, const char *text, ListedTestList *tests, Error *error) {
    Listing listing = {.arena = arena};
    TextList lines = text_split(arena, text, '\n');
    size_t index = 0, counted = 0;
    VECTOR_EACH (line, &lines)
        listing_read_config(&listing, *line);
    for (; index < lines.count && !text_equal(lines.items[index], "-- Available Tests --"); index++)
        listing_read_suite(&listing, &lines, index);
    if (!listing_check_suites(&listing, &counted, error))
        return false;
    *tests = (ListedTestList){0};
    for (; index < lines.count; index++)
        listing_read_test(&listing, lines.items[index], tests);
    return tests->count == counted ||
           error_set(error, "lit counts %zu tests, but lists %zu", counted, tests->count);
}
