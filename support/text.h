// NUL-terminated strings. Results belong to the arena that is passed in.
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/vector.h"

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef VECTOR(const char *) TextList;

char *text_copy(Arena *arena, const char *text);
char *text_copy_range(Arena *arena, const char *start, size_t length);
char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *text_format_list(Arena *arena, const char *format, va_list arguments);

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

// Keeps empty pieces, so that callers can refuse them.
TextList text_split(Arena *arena, const char *text, char separator);
char *text_join(Arena *arena, const TextList *list, const char *separator);
char *text_trim(Arena *arena, const char *text);
// Replaces every occurrence of `mark`, which is not empty.
char *text_replace(Arena *arena, const char *text, const char *mark, const char *replacement);

TextList text_list_of(Arena *arena, const char *text);
// Appends the words that follow, up to a NULL.
void text_list_add(Arena *arena, TextList *list, ...) __attribute__((sentinel));
void text_list_append(Arena *arena, TextList *list, const TextList *more);
bool text_list_contains(const TextList *list, const char *text);

#endif
