#include "suites/common/difference.h"

#include <stdio.h>

enum { DIFFERENCE_BEFORE = 30, DIFFERENCE_WIDTH = 70, DIFFERENCE_SIZE_LIMIT = 1 << 30 };

bool difference_read(Arena *arena, const char *path, Bytes *contents, const char **reason) {
    Error error;
    if (file_read(arena, path, DIFFERENCE_SIZE_LIMIT, contents, &error))
        return true;
    *reason = text_copy(arena, error.message);
    return false;
}

static const char *difference_quote(Arena *arena, Bytes text, size_t offset) {
    size_t start = offset;
    while (start > 0 && text.data[start - 1] != '\n' && offset - start < DIFFERENCE_BEFORE)
        start--;
    if (start == text.size)
        return "the end of the output";
    char quoted[DIFFERENCE_WIDTH * sizeof "\\xff"], *end = quoted;
    size_t next = start;
    for (; next < text.size && text.data[next] != '\n' && next - start < DIFFERENCE_WIDTH; next++) {
        unsigned char byte = (unsigned char)text.data[next];
        end += sprintf(end, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    const char *before = start > 0 && text.data[start - 1] != '\n' ? "..." : "";
    const char *after = next == text.size ? " without a newline" : text.data[next] != '\n' ? "..." : "";
    return text_format(arena, "%s\"%.*s\"%s", before, (int)(end - quoted), quoted, after);
}

const char *difference_describe(Arena *arena, Bytes output, size_t output_offset, Bytes expected,
                                size_t expected_offset) {
    size_t line = 1;
    for (size_t i = 0; i < output_offset; i++)
        line += output.data[i] == '\n';
    return text_format(arena, "line %zu: expected %s, got %s", line,
                       difference_quote(arena, expected, expected_offset),
                       difference_quote(arena, output, output_offset));
}

const char *difference_find(Arena *arena, Bytes output, Bytes expected) {
    size_t same = 0;
    while (same < output.size && same < expected.size && output.data[same] == expected.data[same])
        same++;
    if (same == output.size && same == expected.size)
        return NULL;
    return difference_describe(arena, output, same, expected, same);
}
