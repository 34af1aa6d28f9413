// Command lines as lists of words: reading them from users, finding their programs, and showing them.
// Results belong to the arena that is passed in.
#ifndef SUPPORT_COMMAND_H
#define SUPPORT_COMMAND_H

#include "support/error.h"

// Appends the words of `text`. Quotes and backslashes work as in a shell; nothing is expanded.
bool command_split(Arena *arena, const char *text, TextList *words, Error *error);

// Text that a POSIX shell reads back as the same word, or the same words.
const char *command_quote_word(Arena *arena, const char *word);
char *command_quote(Arena *arena, const TextList *words);

// The absolute path of an executable file, by PATH unless the name has a slash; NULL if there is none.
// Links are kept, since drivers act on the name that they are called by.
const char *command_find(Arena *arena, const char *name);

// `path` as seen from the working directory. Links are kept.
char *path_absolute(Arena *arena, const char *path);

#endif
