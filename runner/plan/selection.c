// Patterns and shards.
#include "runner/plan/selection.h"

#include "support/command.h"

#include <stdlib.h>
#include <string.h>

bool selection_read_pattern(const char *text, regex_t *pattern, Error *error) {
    int code = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
    if (code == 0)
        return true;
    char cause[200];
    regerror(code, pattern, cause, sizeof cause);
    return error_set(error, "'%s' is not a POSIX extended regular expression: %s", text, cause);
}

static bool selection_compile(Arena *arena, const TextList *texts, const char *place, PatternList *patterns,
                              Error *error) {
    VECTOR_EACH (text, texts) {
        if (strlen(*text) > SELECTION_PATTERN_LIMIT)
            return error_set(error, "%s: the pattern is longer than %d bytes; repeat the option instead",
                             place, SELECTION_PATTERN_LIMIT);
        regex_t *pattern = ARENA_NEW(arena, regex_t);
        if (!selection_read_pattern(*text, pattern, error))
            return error_set(error, "%s: %s", place, error->message);
        VECTOR_PUSH(arena, patterns, pattern);
    }
    return true;
}

static bool selection_read_number(const char *text, unsigned *number) {
    size_t digits = strspn(text, "0123456789");
    *number = (unsigned)strtoul(text, NULL, 10);
    return digits && digits < sizeof "999999999" && !text[digits];
}

static bool selection_read_shard(Arena *arena, const char *text, Selection *selection, Error *error) {
    TextList parts = text_split(arena, text, '/');
    return (parts.count == 2 && selection_read_number(parts.items[0], &selection->shard) &&
            selection_read_number(parts.items[1], &selection->shard_count) && selection->shard >= 1 &&
            selection->shard <= selection->shard_count) ||
           error_set(error, "--shard: '%s' is not K/N with K from 1 to N, such as 2/4", text);
}

// A check's name is most often its test's, a space, and more. A pattern that does not begin like a file may
// match the checks of any test.
static bool selection_read_heads(Arena *arena, const TextList *filters, PatternList *heads, Error *error) {
    VECTOR_EACH (filter, filters) {
        const char *head = text_copy_range(arena, *filter, strcspn(*filter, " "));
        if (text_equal(head, *filter))
            continue;
        head = strpbrk(head, "./") && !strpbrk(*filter, "|") && !strpbrk(head, "([") &&
                       !text_ends_with(head, "\\") && !strstr(head, ".*") && !strstr(head, ".+")
                   ? head
                   : "";
        if (!selection_compile(arena, &(TextList){&head, 1, 1}, "--filter", heads, error))
            return false;
    }
    return true;
}

bool selection_read(Arena *arena, const SelectionSettings *settings, Selection *selection, Error *error) {
    *selection = (Selection){.shard = 1, .shard_count = 1};
    return selection_compile(arena, &settings->filters, "--filter", &selection->wanted, error) &&
           selection_read_heads(arena, &settings->filters, &selection->heads, error) &&
           selection_compile(arena, &settings->excluding_filters, settings->excluding_place,
                             &selection->unwanted, error) &&
           (!settings->shard || selection_read_shard(arena, settings->shard, selection, error));
}

void selection_release(Selection *selection) {
    VECTOR_EACH (pattern, &selection->wanted)
        regfree(*pattern);
    VECTOR_EACH (pattern, &selection->heads)
        regfree(*pattern);
    VECTOR_EACH (pattern, &selection->unwanted)
        regfree(*pattern);
}

static bool selection_matches(const PatternList *patterns, const char *name) {
    VECTOR_EACH (pattern, patterns)
        if (regexec(*pattern, name, 0, NULL, 0) == 0)
            return true;
    return false;
}

bool selection_keeps(const Selection *selection, const char *test_name) {
    return (!selection->wanted.count || selection_matches(&selection->wanted, test_name)) &&
           !selection_matches(&selection->unwanted, test_name);
}

bool selection_may_keep_checks(const Selection *selection, const char *test_name) {
    return selection_keeps(selection, test_name) || (selection_matches(&selection->heads, test_name) &&
                                                     !selection_matches(&selection->unwanted, test_name));
}

bool selection_keeps_check(const Selection *selection, const char *test_name, const char *check_name) {
    return (selection_keeps(selection, test_name) || selection_matches(&selection->wanted, check_name)) &&
           !selection_matches(&selection->unwanted, test_name) &&
           !selection_matches(&selection->unwanted, check_name);
}

bool selection_names_checks(const SelectionSettings *settings) {
    VECTOR_EACH (filter, &settings->filters)
        if (strchr(*filter, ' '))
            return true;
    return false;
}

bool selection_shard_keeps(const Selection *selection, size_t position) {
    return selection->shard_count <= 1 || position % selection->shard_count == selection->shard - 1;
}

static void selection_add_words(Arena *arena, TextList *words, const char *option, const TextList *values) {
    VECTOR_EACH (value, values) {
        VECTOR_PUSH(arena, words, option);
        VECTOR_PUSH(arena, words, *value);
    }
}

const char *selection_describe(Arena *arena, const SelectionSettings *settings) {
    TextList words = {0};
    selection_add_words(arena, &words, "--dir", &settings->directories);
    selection_add_words(arena, &words, "--exp", &settings->harness.parts);
    if (settings->harness.flags.count)
        text_list_add(arena, &words, "--runtest-flags", command_quote(arena, &settings->harness.flags), NULL);
    selection_add_words(arena, &words, "--filter", &settings->filters);
    selection_add_words(arena, &words, "--filter-out", &settings->excluding_filters);
    if (settings->failed)
        VECTOR_PUSH(arena, &words, "--failed");
    return command_quote(arena, &words);
}
