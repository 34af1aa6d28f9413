// What a worker sends: any number of messages.
#include "support/message.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static void require_round_trip(Arena *arena, const Message *message) {
    Bytes packed = message_pack(arena, message), part = {packed.data, packed.size - 1};
    Message again;
    fuzz_require(message_take(arena, &part, &again) == MESSAGE_INCOMPLETE, "a part waits for the rest");
    fuzz_require(message_take(arena, &packed, &again) == MESSAGE_TAKEN && !packed.size &&
                     again.count == message->count,
                 "what is packed is taken whole");
    for (size_t i = 0; i < again.count; i++)
        fuzz_require(again.items[i].size == message->items[i].size &&
                         memcmp(again.items[i].data, message->items[i].data, again.items[i].size + 1) == 0,
                     "each field comes back, with its NUL");
}

void fuzz_one(Arena *arena, Bytes input) {
    for (Message message; message_take(arena, &input, &message) == MESSAGE_TAKEN;) {
        fuzz_require(message.count > 0, "a message has a field");
        require_round_trip(arena, &message);
    }
}
