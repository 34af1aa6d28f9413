#include "suites/torture/pattern.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { PATTERN_REPEAT_LIMIT = 4096 };

// What a backslash and a letter stand for, outside brackets and inside; NULL where Tcl has no such form.
static const struct {
    char letter;
    const char *outside, *inside;
} ESCAPES[] = {
    {'n', "\n", "\n"},
    {'r', "\r", "\r"},
    {'t', "\t", "\t"},
    {'d', "[0-9]", "0-9"},
    {'s', "[[:space:]]", "[:space:]"},
    {'w', "[[:alnum:]_]", "[:alnum:]_"},
    {'D', "[^0-9]", NULL},
    {'S', "[^[:space:]]", NULL},
    {'W', "[^[:alnum:]_]", NULL},
};

typedef struct Translation {
    Arena *arena;
    const char *next;
    TextList pieces;
    int depth;
    long repeats; // the product of all bounds: the C library expands them, and nested ones multiply
    Error *error;
} Translation;

static void pattern_copy(Translation *translation, size_t length) {
    VECTOR_PUSH(translation->arena, &translation->pieces,
                text_copy_range(translation->arena, translation->next, length));
    translation->next += length;
}

static bool pattern_escape(Translation *translation, bool inside) {
    char letter = translation->next[1];
    const char *piece = NULL;
    for (size_t i = 0; i < COUNT_OF(ESCAPES); i++)
        if (ESCAPES[i].letter == letter)
            piece = inside ? ESCAPES[i].inside : ESCAPES[i].outside;
    if (letter && !isalnum((unsigned char)letter))
        piece = text_format(translation->arena, inside ? "[.%c.]" : "[[.%c.]]", letter);
    if (!piece)
        return error_set(translation->error, "the escape '%.2s' is not understood", translation->next);
    VECTOR_PUSH(translation->arena, &translation->pieces, piece);
    translation->next += 2;
    return true;
}

static bool pattern_brackets(Translation *translation) {
    size_t opening = translation->next[1] == '^' ? 2 : 1;
    pattern_copy(translation, opening + (translation->next[opening] == ']'));
    while (*translation->next && *translation->next != ']') {
        const char *class_end =
            text_starts_with(translation->next, "[:") ? strstr(translation->next, ":]") : NULL;
        if (*translation->next != '\\')
            pattern_copy(translation, class_end ? (size_t)(class_end + 2 - translation->next) : 1);
        else if (!pattern_escape(translation, true))
            return false;
    }
    return true;
}

// Whether a match exists does not depend on a quantifier's greed.
static bool pattern_quantifier(Translation *translation) {
    size_t length = 1;
    if (*translation->next == '{') {
        length += strspn(translation->next + 1, "0123456789,");
        const char *comma = memchr(translation->next, ',', length);
        long bound =
            MAXIMUM(strtol(translation->next + 1, NULL, 10), comma ? strtol(comma + 1, NULL, 10) : 0);
        if (bound > PATTERN_REPEAT_LIMIT ||
            (translation->repeats *= MAXIMUM(bound, 1)) > PATTERN_REPEAT_LIMIT)
            return error_set(translation->error, "its bounds multiply to more than %d", PATTERN_REPEAT_LIMIT);
        length += translation->next[length] == '}';
    }
    pattern_copy(translation, length);
    translation->next += *translation->next == '?';
    return true;
}

static bool pattern_step(Translation *translation) {
    const char *next = translation->next;
    if (*next == '\\')
        return pattern_escape(translation, false);
    if (*next == '[')
        return pattern_brackets(translation);
    if (strchr("*+?", *next) || (*next == '{' && isdigit((unsigned char)next[1])))
        return pattern_quantifier(translation);
    if (*next == '{')
        VECTOR_PUSH(translation->arena, &translation->pieces, "\\");
    pattern_copy(translation, 1);
    translation->depth += (*next == '(') - (*next == ')');
    if (text_starts_with(next, "(?:"))
        translation->next += 2;
    else if (text_starts_with(next, "(?"))
        return error_set(translation->error, "'%.3s' is not understood", next);
    return translation->depth <= PATTERN_DEPTH_LIMIT ||
           error_set(translation->error, "it nests more than %d deep", PATTERN_DEPTH_LIMIT);
}

bool pattern_search(Arena *arena, const char *pattern, Bytes text, bool *found, Error *error) {
    if (strlen(pattern) > PATTERN_SIZE_LIMIT)
        return error_set(error, "the pattern is longer than %d bytes", PATTERN_SIZE_LIMIT);
    Translation translation = {.arena = arena, .next = pattern, .repeats = 1, .error = error};
    while (*translation.next)
        if (!pattern_step(&translation))
            return false;
    regex_t compiled;
    int status = regcomp(&compiled, text_join(arena, &translation.pieces, ""), REG_EXTENDED | REG_NOSUB);
    if (status != 0) {
        regerror(status, &compiled, error->message, sizeof error->message);
        return false;
    }
    *found = regexec(&compiled, text.data, 1, &(regmatch_t){0, (regoff_t)text.size}, REG_STARTEND) == 0;
    regfree(&compiled);
    return true;
}
