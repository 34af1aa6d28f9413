#include "suites/llvm-testsuite/script.h"

#include "suites/common/tests.h"
#include "suites/llvm-testsuite/benchmarks.h"
#include "suites/llvm-testsuite/local_config.h"
#include "support/command.h"

#include <stdlib.h>
#include <string.h>

static const char OUTPUT[] = "%o", REMOVAL[] = "PREPARE: rm -f ";

typedef struct ScriptReader {
    Arena *arena;
    Script *script;
    bool captured; // the latest RUN line sends standard output to %o
    // lit gives the lines of each kind one shell, so a `cd` lasts. NULL is the working directory.
    const char *run_directory, *verify_directory;
    TextList hashed_files; // that a VERIFY line has replaced by their digests
} ScriptReader;

// The word as a program in `directory` gets it. NULL if it is a shell's operator, or has a substitution other
// than %S. A percent sign that lit would leave alone stays.
static const char *script_expand(Arena *arena, const char *directory, const char *word) {
    const char *symbol = word + strspn(word, "12"), *top = tests_way_up(arena, directory);
    if (*symbol && strchr("<>|&;", *symbol))
        return NULL;
    VECTOR(char) expanded = {0};
    for (; *word && expanded.count <= SCRIPT_SIZE_LIMIT; word++) {
        if (*word == '%' && word[1] && strchr("sptTbo{/:", word[1]))
            return NULL;
        char single[] = {*word, '\0'};
        const char *piece = text_starts_with(word, "%S") ? top : single;
        word += *word == '%' && (word[1] == 'S' || word[1] == '%');
        for (; *piece; piece++)
            VECTOR_PUSH(arena, &expanded, *piece);
    }
    return *word ? NULL : text_copy_range(arena, expanded.items, expanded.count);
}

const char *script_resolve(Arena *arena, const char *directory, const char *path) {
    if (!path || *path == '/')
        return path;
    TextList components = text_split(arena, path_join(arena, directory ? directory : "", path), '/'),
             kept = {0};
    VECTOR_EACH (component, &components) {
        bool climbs = text_equal(*component, "..");
        if (climbs && kept.count == 0)
            return NULL;
        kept.count -= climbs;
        if (!climbs && **component && !text_equal(*component, "."))
            VECTOR_PUSH(arena, &kept, *component);
    }
    return text_join(arena, &kept, "/");
}

// The place that a word names, which has to be in the working directory; or NULL.
static const char *script_inside(Arena *arena, const char *directory, const char *word) {
    const char *path = script_resolve(arena, directory, script_expand(arena, directory, word));
    return path && *path != '/' && strlen(path) <= SCRIPT_PATH_LIMIT ? path : NULL;
}

static bool script_redirect(ScriptReader *reader, TestRun *run, const char *sign, const char *word) {
    Arena *arena = reader->arena;
    if (text_equal(sign, "<"))
        return (run->input = script_expand(arena, run->directory, word)) &&
               script_resolve(arena, run->directory, run->input);
    const char **file = text_equal(sign, ">") ? &run->output : &run->errors;
    const Verification *verification = &reader->script->verification;
    if (verification->traditional || *file ||
        (file == &run->output && (reader->captured || verification->has_benchmarks)))
        return false;
    if (file == &run->output && text_equal(word, OUTPUT))
        return reader->captured = true;
    *file = script_expand(arena, run->directory, word);
    return script_inside(arena, run->directory, word) != NULL;
}

// The words after the suite's `not`, if they begin with that.
static TextList script_take_negation(Verification *verification, const TextList *words) {
    if (words->count < 2 || !text_equal(words->items[0], "%b/not") || verification->traditional)
        return *words;
    bool crashes = words->count > 2 && text_equal(words->items[1], "--crash");
    verification->ending = crashes ? ENDING_SIGNAL : ENDING_FAILURE;
    return (TextList){words->items + 1 + crashes, words->count - 1 - crashes, 0};
}

// Only the last run can have its streams read, or end badly.
static bool script_allows_another_run(const ScriptReader *reader) {
    const Verification *verification = &reader->script->verification;
    return reader->script->runs.count < SCRIPT_RUN_LIMIT && !verification->traditional && !reader->captured &&
           !verification->has_benchmarks && verification->ending == ENDING_USUAL;
}

static bool script_run(ScriptReader *reader, const TextList *line) {
    Script *script = reader->script;
    if (script->program && !script_allows_another_run(reader))
        return false;
    TextList command = script_take_negation(&script->verification, line);
    const TextList *words = &command;
    TestRun run = {.directory = reader->run_directory};
    const char *program = script_inside(reader->arena, run.directory, words->items[0]);
    if (!program || !strchr(words->items[0], '/') ||
        (script->program && !text_equal(script->program, program)))
        return false;
    script->program = program;
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        if (text_equal(word, "<") || text_equal(word, ">") || text_equal(word, "2>")) {
            if (++i == words->count || !script_redirect(reader, &run, word, words->items[i]))
                return false;
        } else if ((word = script_expand(reader->arena, run.directory, word))) {
            VECTOR_PUSH(reader->arena, &run.arguments, word);
        } else {
            return false;
        }
    }
    if (script->verification.has_benchmarks)
        VECTOR_PUSH(reader->arena, &run.arguments, BENCHMARKS_ARGUMENT);
    VECTOR_PUSH(reader->arena, &script->runs, run);
    return true;
}

// fpcmp's options come before its two files.
static bool script_read_rules(const TextList *words, NumberRules *rules) {
    size_t next = 1;
    for (; next + 2 < words->count; next++) {
        const char *option = words->items[next];
        if (text_equal(option, "-i")) {
            rules->ignore_spaces = true;
            continue;
        }
        double *tolerance = text_equal(option, "-a")   ? &rules->absolute
                            : text_equal(option, "-r") ? &rules->relative
                                                       : NULL;
        char *end;
        if (!tolerance || !((*tolerance = strtod(words->items[++next], &end)) >= 0) || *end)
            return false;
        rules->by_value = true;
    }
    return next + 2 == words->count;
}

static bool script_has_streams(const ScriptReader *reader) {
    const Verification *verification = &reader->script->verification;
    return (verification->traditional || reader->captured) && !verification->reference;
}

static bool script_compare(ScriptReader *reader, const TextList *words) {
    Arena *arena = reader->arena;
    Verification *verification = &reader->script->verification;
    const char *directory = reader->verify_directory;
    FileCheck check = {0};
    if (!script_read_rules(words, &check.rules))
        return false;
    const char *first = words->items[words->count - 2], *second = VECTOR_LAST(words);
    if (!text_equal(first, OUTPUT)) {
        check.output = script_inside(arena, directory, first);
        check.reference = script_inside(arena, directory, second);
        if (!check.output || !check.reference)
            return false;
        if (text_list_contains(&reader->hashed_files, check.reference))
            check = (FileCheck){.output = check.reference, .reference = check.output};
        check.hashed = text_list_contains(&reader->hashed_files, check.output);
        VECTOR_PUSH(arena, &verification->files, check);
        return !text_list_contains(&reader->hashed_files, check.reference);
    }
    if (!script_has_streams(reader))
        return false;
    verification->rules = check.rules;
    verification->reference = script_resolve(arena, directory, script_expand(arena, directory, second));
    return verification->reference != NULL;
}

static bool script_hash(ScriptReader *reader, const char *word) {
    Verification *verification = &reader->script->verification;
    if (text_equal(word, OUTPUT)) {
        bool is_first = !verification->hashed;
        verification->hashed = true;
        return is_first && script_has_streams(reader);
    }
    const char *file = script_inside(reader->arena, reader->verify_directory, word);
    if (!file || text_list_contains(&reader->hashed_files, file))
        return false;
    VECTOR_PUSH(reader->arena, &reader->hashed_files, file);
    return true;
}

static bool script_verify(ScriptReader *reader, const TextList *words) {
    const char *tool = words->items[0];
    if (text_equal(tool, "%b/HashProgramOutput.sh"))
        return words->count == 2 && script_hash(reader, words->items[1]);
    return (text_equal(tool, "%b/fpcmp") || text_equal(tool, "%b/fpcmp-target")) &&
           script_compare(reader, words);
}

// Tests clear away what an earlier run has left.
static bool script_prepare(ScriptReader *reader, const char *line) {
    TextList words = {0};
    if (!command_split(reader->arena, line, &words, &(Error){0}))
        return false;
    for (size_t i = 0; i < words.count; i++) {
        const char *glob = text_starts_with(words.items[i], "%S/")
                               ? script_inside(reader->arena, NULL, words.items[i])
                               : NULL;
        if (!glob || strpbrk(glob, "$`;&|<>{"))
            return false;
        VECTOR_PUSH(reader->arena, &reader->script->removed, glob);
    }
    return true;
}

static bool script_line(ScriptReader *reader, const char *line) {
    // A metric is a measurement, not a check.
    reader->script->has_metrics |= text_starts_with(line, "METRIC:");
    if (!*line || *line == '#' || text_starts_with(line, "METRIC:"))
        return true;
    if (text_starts_with(line, REMOVAL))
        return script_prepare(reader, line + strlen(REMOVAL));
    bool runs = text_starts_with(line, "RUN:");
    TextList words = {0};
    if ((!runs && !text_starts_with(line, "VERIFY:")) ||
        !command_split(reader->arena, strchr(line, ':') + 1, &words, &(Error){0}))
        return false;
    if (words.count > 3 && text_equal(words.items[0], "cd") && text_equal(words.items[2], ";")) {
        const char **directory = runs ? &reader->run_directory : &reader->verify_directory;
        const char *place = script_inside(reader->arena, *directory, words.items[1]);
        if (!place)
            return false;
        *directory = *place ? place : NULL;
        words = (TextList){words.items + 3, words.count - 3, 0};
    }
    return words.count > 0 && (runs ? script_run(reader, &words) : script_verify(reader, &words));
}

bool script_read(Arena *arena, const char *build, const char *name, Script *script, Error *error) {
    *script = (Script){0};
    ScriptReader reader = {.arena = arena, .script = script};
    TextList lines;
    LocalConfig config;
    if (!local_config_read(arena, build, name, &config, error) ||
        !file_read_lines(arena, path_join(arena, build, name), SCRIPT_SIZE_LIMIT, &lines, error))
        return false;
    script->verification =
        (Verification){.traditional = config.traditional, .has_benchmarks = config.has_benchmarks};
    script->variables = config.variables;
    for (size_t i = 0; i < lines.count; i++)
        if (!script_line(&reader, lines.items[i]))
            return error_set(error, "not understood: %s:%zu: %s", path_name(name), i + 1, lines.items[i]);
    return script->program || error_set(error, "%s has no RUN line", path_name(name));
}
