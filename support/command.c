// Splitting, quoting and finding commands.
#include "support/command.h"

#include "support/file.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Copies the word at `text`. Returns what follows it, or NULL if a quote stays open.
static const char *command_read_word(const char *text, char *word) {
    char quote = 0;
    for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
        if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '\'' || *text == '"'))
            quote = *text;
        else if (*text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\$`", text[1]))))
            *word++ = *++text;
        else
            *word++ = *text;
    }
    *word = '\0';
    return quote ? NULL : text;
}

bool command_split(Arena *arena, const char *text, TextList *words, Error *error) {
    char *word = text_copy(arena, text);
    for (const char *next = text; *next;) {
        if (isspace((unsigned char)*next)) {
            next++;
            continue;
        }
        next = command_read_word(next, word);
        if (!next)
            return error_set(error, "a quote is not closed in: %s", text);
        VECTOR_PUSH(arena, words, word);
        word += strlen(word) + 1;
    }
    return true;
}

const char *command_quote_word(Arena *arena, const char *word) {
    const char *end = word;
    while (isalnum((unsigned char)*end) || (*end && strchr("+,-./:=_%", *end)) ||
           (*end == '~' && end > word && isalnum((unsigned char)end[-1])))
        end++;
    if (*word && !*end)
        return word;
    TextList pieces = text_split(arena, word, '\'');
    return text_format(arena, "'%s'", text_join(arena, &pieces, "'\\''"));
}

char *command_quote(Arena *arena, const TextList *words) {
    TextList quoted = {0};
    VECTOR_EACH (word, words)
        VECTOR_PUSH(arena, &quoted, command_quote_word(arena, *word));
    return text_join(arena, &quoted, " ");
}

char *path_absolute(Arena *arena, const char *path) {
    char directory[PATH_MAX];
    while (text_starts_with(path, "./") && path[2] != '/')
        path += 2;
    return path_join(arena, getcwd(directory, sizeof directory) ? directory : "", path);
}

static bool command_is_executable(const char *path) {
    return access(path, X_OK) == 0 && !file_is_directory(path);
}

const char *command_find(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return command_is_executable(name) ? path_absolute(arena, name) : NULL;
    const char *search = getenv("PATH");
    TextList directories = text_split(arena, search ? search : "/usr/bin:/bin", ':');
    VECTOR_EACH (directory, &directories) {
        const char *path = path_join(arena, *directory, name);
        if (command_is_executable(path))
            return path_absolute(arena, path);
    }
    return NULL;
}
