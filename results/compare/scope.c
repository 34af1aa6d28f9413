// Reads the options in RunRecord.selection back, so that a test which a filter would have kept, and which is
// gone all the same, still counts as lost.
#include "results/compare/scope.h"

#include "support/command.h"

#include <string.h>

static TextList scope_values(Arena *arena, const RunRecord *run, const char *option) {
    TextList words = {0}, values = {0};
    Error ignored;
    command_split(arena, run->selection, &words, &ignored);
    for (size_t i = 0; i + 1 < words.count; i += 2)
        if (text_equal(words.items[i], option))
            VECTOR_PUSH(arena, &values, words.items[i + 1]);
    return values;
}

static ScopePatterns scope_compile(Arena *arena, TextList texts) {
    ScopePatterns patterns = {0};
    VECTOR_EACH (text, &texts) {
        regex_t *pattern = ARENA_NEW(arena, regex_t);
        if (regcomp(pattern, *text, REG_EXTENDED | REG_NOSUB) == 0)
            VECTOR_PUSH(arena, &patterns, pattern);
    }
    return patterns;
}

Scope scope_read(Arena *arena, const RunRecord *run, const RunRecord *earlier) {
    Scope scope = {
        scope_compile(arena, scope_values(arena, run, "--filter")),
        scope_compile(arena, scope_values(arena, run, "--filter-out")), scope_values(arena, run, "--dir"),
        .arbitrary = (run->shard && run->shard_count > 1) || text_ends_with(run->selection, "--failed")};
    TextList before = scope_values(arena, earlier, "--dir");
    scope.other_directories = before.count != scope.directories.count;
    VECTOR_EACH (directory, &before)
        scope.other_directories |= !text_list_contains(&scope.directories, *directory);
    return scope;
}

void scope_release(Scope *scope) {
    VECTOR_EACH (pattern, &scope->wanted)
        regfree(*pattern);
    VECTOR_EACH (pattern, &scope->unwanted)
        regfree(*pattern);
}

static bool scope_matches(const ScopePatterns *patterns, const char *test) {
    VECTOR_EACH (pattern, patterns)
        if (regexec(*pattern, test, 0, NULL, 0) == 0)
            return true;
    return false;
}

static bool scope_has_directory(const Scope *scope, const char *test) {
    VECTOR_EACH (directory, &scope->directories)
        if (text_starts_with(test, *directory) &&
            (text_ends_with(*directory, "/") || test[strlen(*directory)] == '/'))
            return true;
    return !scope->other_directories;
}

bool scope_leaves_out(const Scope *scope, const char *test) {
    return scope->arbitrary || (scope->wanted.count && !scope_matches(&scope->wanted, test)) ||
           scope_matches(&scope->unwanted, test) || !scope_has_directory(scope, test);
}
