#include "support/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

char *text_copy(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

char *text_copy_range(Arena *arena, const char *start, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length ? memcpy(copy, start, length) : copy;
}

char *text_format_list(Arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char first[512]; // most texts fit, and are formatted only once
    int length = vsnprintf(first, sizeof first, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = arena_allocate(arena, size);
    if (size <= sizeof first)
        memcpy(text, first, size - 1);
    else
        vsnprintf(text, size, format, arguments);
    return text;
}

char *text_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool text_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && text_equal(text + length - suffix_length, suffix);
}

TextList text_split(Arena *arena, const char *text, char separator) {
    TextList pieces = {0};
    for (const char *end; (end = strchr(text, separator)); text = end + 1)
        VECTOR_PUSH(arena, &pieces, text_copy_range(arena, text, (size_t)(end - text)));
    VECTOR_PUSH(arena, &pieces, text_copy(arena, text));
    return pieces;
}

char *text_join(Arena *arena, const TextList *list, const char *separator) {
    size_t size = 1;
    VECTOR_EACH (item, list)
        size += strlen(*item) + strlen(separator);
    char *joined = arena_allocate(arena, size), *end = joined;
    for (size_t i = 0; i < list->count; i++)
        end = stpcpy(i ? stpcpy(end, separator) : end, list->items[i]);
    return joined;
}

char *text_trim(Arena *arena, const char *text) {
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return text_copy_range(arena, text, length);
}

char *text_replace(Arena *arena, const char *text, const char *mark, const char *replacement) {
    TextList pieces = {0};
    for (const char *found; (found = strstr(text, mark)); text = found + strlen(mark))
        VECTOR_PUSH(arena, &pieces, text_copy_range(arena, text, (size_t)(found - text)));
    VECTOR_PUSH(arena, &pieces, text);
    return text_join(arena, &pieces, replacement);
}

void text_list_add(Arena *arena, TextList *list, ...) {
    va_list words;
    va_start(words, list);
    for (const char *word; (word = va_arg(words, const char *));)
        VECTOR_PUSH(arena, list, word);
    va_end(words);
}

TextList text_list_of(Arena *arena, const char *text) {
    TextList list = {0};
    VECTOR_PUSH(arena, &list, text);
    return list;
}

void text_list_append(Arena *arena, TextList *list, const TextList *more) {
    for (size_t i = 0, count = more->count; i < count; i++)
        VECTOR_PUSH(arena, list, more->items[i]);
}

bool text_list_contains(const TextList *list, const char *text) {
    VECTOR_EACH (item, list)
        if (text_equal(*item, text))
            return true;
    return false;
}
