// Making foreign bytes safe to show.
#ifndef SUPPORT_VISIBLE_H
#define SUPPORT_VISIBLE_H

#include "support/file.h"

Bytes bytes_of_text(const char *text);

// Valid UTF-8 in which every control character and stray byte reads \xNN. The ASCII characters in `kept`,
// such as a tab, stay as they are.
char *visible_text(Arena *arena, Bytes bytes, const char *kept);

// `text` if it is within `limit` bytes; else as many whole characters as fit with "...".
const char *visible_shorten(Arena *arena, const char *text, size_t limit);

// Takes the first line off `rest`, without its line feed. False when nothing is left.
bool bytes_next_line(Bytes *rest, Bytes *line);

#endif
