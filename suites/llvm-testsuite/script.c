#include "suites/llvm-testsuite/script.h"

#include "support/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HERE[] = "%S/", OUTPUT[] = "%o";

typedef struct ScriptReader {
    Arena *arena;
    Script *script;
    bool captured; // the RUN line sends standard output to %o
} ScriptReader;

// Of Python, only the assignment of True or False to a setting is understood.
static bool script_read_settings(Arena *arena, const char *path, bool *traditional, Error *error) {
    TextList lines;
    if (!file_read_lines(arena, path, SCRIPT_SIZE_LIMIT, &lines, error))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line =
            text_trim(arena, text_copy_range(arena, lines.items[i], strcspn(lines.items[i], "#")));
        char setting[64], value[8];
        int length = 0;
        if (!*line)
            continue;
        if (sscanf(line, "config.%63[a-z_] = %7s%n", setting, value, &length) != 2 || line[length] ||
            !(text_equal(value, "True") || text_equal(value, "False")))
            return error_set(error, "%s:%zu is Python that only lit can run", path, i + 1);
        if (text_equal(setting, "unsupported") && text_equal(value, "True"))
            return error_set(error, "%s:%zu marks it unsupported", path, i + 1);
        if (text_equal(setting, "traditional_output"))
            *traditional = text_equal(value, "True");
    }
    return true;
}

static bool script_read_ancestors(Arena *arena, const char *build, const char *name, bool *traditional,
                                  Error *error) {
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        const char *path = text_format(arena, "%s/%.*s/lit.local.cfg", build, (int)(slash - name), name);
        if (file_exists(path) && !script_read_settings(arena, path, traditional, error))
            return false;
    }
    return true;
}

// The word as the program gets it. NULL if it is a shell's operator, or has a substitution other than %S.
// A percent sign that lit would leave alone stays.
static const char *script_expand(Arena *arena, const char *word) {
    const char *symbol = word + strspn(word, "12");
    if (*symbol && strchr("<>|&;", *symbol))
        return NULL;
    char *expanded = text_copy(arena, word), *end = expanded;
    for (; *word; word++) {
        if (*word == '%' && word[1] && strchr("sptTbo{/:", word[1]))
            return NULL;
        if (*word == '%' && (word[1] == 'S' || word[1] == '%'))
            *end++ = *++word == 'S' ? '.' : '%';
        else
            *end++ = *word;
    }
    *end = '\0';
    return expanded;
}

static bool script_run(ScriptReader *reader, const TextList *words) {
    Script *script = reader->script;
    if (script->program || !text_starts_with(words->items[0], HERE))
        return false;
    script->program = words->items[0] + strlen(HERE);
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i], *operand = i + 1 < words->count ? words->items[i + 1] : "";
        if (text_equal(word, ">") && text_equal(operand, OUTPUT) && !script->verification.traditional) {
            reader->captured = true;
            i++;
            continue;
        }
        bool is_input = text_equal(word, "<") && *operand;
        if (!(word = script_expand(reader->arena, words->items[i += is_input])))
            return false;
        if (is_input)
            script->input = word;
        else
            VECTOR_PUSH(reader->arena, &script->arguments, word);
    }
    return true;
}

static bool script_compare(ScriptReader *reader, const TextList *words) {
    Verification *verification = &reader->script->verification;
    NumberRules *rules = &verification->rules;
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
    if (next + 2 != words->count || !text_equal(words->items[next], OUTPUT))
        return false;
    verification->reference = script_expand(reader->arena, words->items[next + 1]);
    return verification->reference != NULL;
}

static bool script_verify(ScriptReader *reader, const TextList *words) {
    Verification *verification = &reader->script->verification;
    const char *tool = words->items[0];
    if (verification->reference || !(verification->traditional || reader->captured))
        return false;
    if (text_equal(tool, "%b/HashProgramOutput.sh") && !verification->hashed) {
        verification->hashed = true;
        return words->count == 2 && text_equal(words->items[1], OUTPUT);
    }
    return (text_equal(tool, "%b/fpcmp") || text_equal(tool, "%b/fpcmp-target")) &&
           script_compare(reader, words);
}

static bool script_line(ScriptReader *reader, const char *line) {
    // A metric is a measurement, not a check.
    if (!*line || *line == '#' || text_starts_with(line, "METRIC:"))
        return true;
    bool runs = text_starts_with(line, "RUN:");
    TextList words = {0};
    if ((!runs && !text_starts_with(line, "VERIFY:")) ||
        !command_split(reader->arena, strchr(line, ':') + 1, &words, &(Error){0}))
        return false;
    if (words.count > 3 && text_equal(words.items[0], "cd") && text_equal(words.items[1], "%S") &&
        text_equal(words.items[2], ";"))
        words = (TextList){words.items + 3, words.count - 3, 0};
    return words.count > 0 && (runs ? script_run(reader, &words) : script_verify(reader, &words));
}

bool script_read(Arena *arena, const char *build, const char *name, Script *script, Error *error) {
    *script = (Script){0};
    ScriptReader reader = {.arena = arena, .script = script};
    TextList lines;
    if (!script_read_ancestors(arena, build, name, &script->verification.traditional, error) ||
        !file_read_lines(arena, path_join(arena, build, name), SCRIPT_SIZE_LIMIT, &lines, error))
        return false;
    for (size_t i = 0; i < lines.count; i++)
        if (!script_line(&reader, lines.items[i]))
            return error_set(error, "not understood: %s:%zu: %s", path_name(name), i + 1, lines.items[i]);
    return script->program || error_set(error, "%s has no RUN line", path_name(name));
}
