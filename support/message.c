#include "support/message.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE_DIGITS = 20 };

static bool message_read_size(const char **next, const char *end, size_t *size) {
    const char *start = *next;
    for (*size = 0; *next < end && isdigit((unsigned char)**next) && *size <= MESSAGE_LIMIT; ++*next)
        *size = *size * 10 + (size_t)(**next - '0');
    return *next > start && (*next == end || *(*next)++ == ' ');
}

MessageState message_take(Arena *arena, Bytes *rest, Message *message) {
    if (rest->size && !isdigit((unsigned char)*rest->data))
        return MESSAGE_MALFORMED;
    const char *end = rest->size ? memchr(rest->data, '\n', rest->size) : NULL;
    if (!end)
        return rest->size < MESSAGE_LIMIT ? MESSAGE_INCOMPLETE : MESSAGE_MALFORMED;
    size_t offset = (size_t)(end + 1 - rest->data);
    *message = (Message){0};
    for (const char *next = rest->data; next < end;) {
        size_t size;
        if (!message_read_size(&next, end, &size) || offset + size > MESSAGE_LIMIT)
            return MESSAGE_MALFORMED;
        if (offset + size >= rest->size)
            return MESSAGE_INCOMPLETE;
        if (rest->data[offset + size])
            return MESSAGE_MALFORMED;
        VECTOR_PUSH(arena, message, (Bytes){rest->data + offset, size});
        offset += size + 1;
    }
    *rest = (Bytes){rest->data + offset, rest->size - offset};
    return MESSAGE_TAKEN;
}

Bytes message_pack(Arena *arena, const Message *message) {
    size_t room = 0;
    VECTOR_EACH (field, message)
        room += MESSAGE_SIZE_DIGITS + field->size + 2;
    char *start = arena_allocate(arena, room), *end = start;
    VECTOR_EACH (field, message)
        end += snprintf(end, MESSAGE_SIZE_DIGITS + 2, "%zu%c", field->size,
                        field == &VECTOR_LAST(message) ? '\n' : ' ');
    VECTOR_EACH (field, message) {
        end = field->size ? mempcpy(end, field->data, field->size) : end;
        *end++ = '\0';
    }
    return (Bytes){start, (size_t)(end - start)};
}
