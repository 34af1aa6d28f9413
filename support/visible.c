// Escaping and shortening text for terminals and logs.
#include "support/visible.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

Bytes bytes_of_text(const char *text) {
    return (Bytes){text, strlen(text)};
}

// The size of the printable character at `bytes`, or 0. Python also ends lines at U+2028 and U+2029.
static size_t visible_character_size(const unsigned char *bytes, size_t available) {
    static const uint32_t SMALLEST[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return bytes[0] >= ' ' && bytes[0] != 0x7f;
    size_t size = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
    if (size < 2 || size > 4 || size > available)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff, separator = code == 0x2028 || code == 0x2029;
    return code >= SMALLEST[size] && code <= 0x10ffff && !surrogate && !separator ? size : 0;
}

char *visible_text(Arena *arena, Bytes bytes, const char *kept) {
    const unsigned char *data = (const unsigned char *)bytes.data;
    char *text = arena_allocate_uninitialized(arena, memory_array_size(bytes.size, 4) + 1), *end = text;
    for (size_t i = 0; i < bytes.size;) {
        size_t size = data[i] && strchr(kept, data[i]) ? 1 : visible_character_size(data + i, bytes.size - i);
        if (size)
            end = mempcpy(end, data + i, size);
        else
            end += snprintf(end, 5, "\\x%02x", data[i]);
        i += size ? size : 1;
    }
    *end = '\0';
    return text;
}

const char *visible_shorten(Arena *arena, const char *text, size_t limit) {
    if (strlen(text) <= limit)
        return text;
    size_t length = limit > 3 ? limit - 3 : 0;
    while (length && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return text_format(arena, "%.*s...", (int)length, text);
}

bool bytes_next_line(Bytes *rest, Bytes *line) {
    if (!rest->size)
        return false;
    const char *end = memchr(rest->data, '\n', rest->size);
    *line = (Bytes){rest->data, end ? (size_t)(end - rest->data) : rest->size};
    size_t taken = line->size + (end != NULL);
    *rest = (Bytes){rest->data + taken, rest->size - taken};
    return true;
}
