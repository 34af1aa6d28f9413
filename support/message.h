// Lists of byte strings, as workers and the runner exchange them. A message is a line with the sizes of its
// fields in decimal, and then each field with a NUL after it.
#ifndef SUPPORT_MESSAGE_H
#define SUPPORT_MESSAGE_H

#include "support/file.h"

enum { MESSAGE_LIMIT = 256 << 20 };

// Its fields point into what it was taken from, and can be read as text.
typedef VECTOR(Bytes) Message;

typedef enum MessageState { MESSAGE_TAKEN, MESSAGE_INCOMPLETE, MESSAGE_MALFORMED } MessageState;

// Takes the first message off `rest`. It has at least one field. The arena owns the list.
MessageState message_take(Arena *arena, Bytes *rest, Message *message);

Bytes message_pack(Arena *arena, const Message *message);

// "" past the last field.
static inline const char *message_text(const Message *message, size_t index) {
    return index < message->count ? message->items[index].data : "";
}

#endif
