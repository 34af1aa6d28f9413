// Reads the options in RunRecord.selection back, so that a test which a filter would have kept, and which is
// gone all the same, still counts as lost.
#include "results/compare/scope.h"

#include "results/hosted.h"
#include "support/command.h"

#include <fnmatch.h>
#include <string.h>

static ScopePatterns scope_compile(Arena *arena, TextList texts) {
    ScopePatterns patterns = {0};
    VECTOR_EACH (text, &texts) {
        regex_t *pattern = ARENA_NEW(arena, regex_t);
        if (regcomp(pattern, *text, REG_EXTENDED | REG_NOSUB) == 0)
            VECTOR_PUSH(arena, &patterns, pattern);
    }
    return patterns;
}

// The flags of runtest may name parts too.
static TextList scope_parts(Arena *arena, const RunRecord *run) {
    TextList parts = run_record_selected(arena, run, "--exp"), words = {0};
    TextList flags = run_record_selected(arena, run, "--runtest-flags");
    VECTOR_EACH (text, &flags)
        command_split(arena, *text, &words, &(Error){""});
    VECTOR_EACH (word, &words)
        if (**word != '-' && text_ends_with(hosted_part(arena, *word), ".exp"))
            VECTOR_PUSH(arena, &parts, *word);
    return parts;
}

Scope scope_read(Arena *arena, const RunRecord *run, const RunRecord *earlier) {
    Scope scope = {scope_compile(arena, run_record_selected(arena, run, "--filter")),
                   scope_compile(arena, run_record_selected(arena, run, "--filter-out")),
                   run_record_selected(arena, run, "--dir"),
                   .arbitrary =
                       (run->shard && run->shard_count > 1) || text_ends_with(run->selection, "--failed")};
    TextList before = run_record_selected(arena, earlier, "--dir");
    scope.other_directories = before.count != scope.directories.count;
    VECTOR_EACH (directory, &before)
        scope.other_directories |= !text_list_contains(&scope.directories, *directory);
    scope.parts = scope_parts(arena, run);
    before = scope_parts(arena, earlier);
    if (text_equal(command_quote(arena, &before), command_quote(arena, &scope.parts)))
        scope.parts.count = 0;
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

static bool scope_path_matches(const char *pattern, const char *path) {
    for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
        if (fnmatch(pattern, tail, 0) == 0)
            return true;
    return false;
}

// The patterns of a whole part choose among its checks, which begin with the names of their files.
static bool scope_has_part(const Scope *scope, Arena *arena, const char *check, const char *origin) {
    const char *file =
        strchr(origin, '=') ? hosted_file(origin) : text_copy_range(arena, check, strcspn(check, " "));
    VECTOR_EACH (part, &scope->parts) {
        if (!scope_path_matches(hosted_part(arena, *part), hosted_part(arena, origin)))
            continue;
        TextList patterns = text_split(
            arena, strchr(*part, '=') && !text_ends_with(*part, "=") ? hosted_file(*part) : "*", ' ');
        VECTOR_EACH (pattern, &patterns)
            if (scope_path_matches(*pattern, file))
                return true;
    }
    return !scope->parts.count;
}

bool scope_leaves_out_check(const Scope *scope, const char *check, const char *origin, bool test_has_run) {
    const char *file = hosted_file(origin);
    if (scope_matches(&scope->unwanted, check) || scope_matches(&scope->unwanted, file) ||
        (scope->wanted.count && !scope_matches(&scope->wanted, check) &&
         !scope_matches(&scope->wanted, file)))
        return true;
    Arena arena = {0};
    bool has_part = (test_has_run && file != origin) || scope_has_part(scope, &arena, check, origin);
    arena_release(&arena);
    return !has_part || (!test_has_run && (scope->arbitrary || !scope_has_directory(scope, file)));
}
