#include "translator/ir/byte_list.h"

#include "translator/ir/bits.h"

#include <string.h>

static uint8_t *byte_list_make_room(Arena *arena, ByteList *list, size_t size) {
    // One byte more, so that even an empty list has an address.
    VECTOR_RESERVE(arena, list, list->count + size + 1);
    list->count += size;
    return list->items + list->count - size;
}

uint8_t *byte_list_extend(Arena *arena, ByteList *list, size_t size) {
    return memset(byte_list_make_room(arena, list, size), 0, size);
}

void byte_list_append(Arena *arena, ByteList *list, const void *bytes, size_t size) {
    if (size)
        memcpy(byte_list_make_room(arena, list, size), bytes, size);
}

void byte_list_align(Arena *arena, ByteList *list, size_t alignment) {
    byte_list_extend(arena, list, bits_align(list->count, alignment) - list->count);
}

void byte_list_add(Arena *arena, ByteList *list, uint64_t value, unsigned size) {
    bits_store(byte_list_make_room(arena, list, size), value, size);
}

void byte_list_add_unsigned(Arena *arena, ByteList *list, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        byte_list_add(arena, list, value | 0x80, 1);
    byte_list_add(arena, list, value, 1);
}

void byte_list_add_signed(Arena *arena, ByteList *list, int64_t value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7)
        byte_list_add(arena, list, (uint64_t)value | 0x80, 1);
    byte_list_add(arena, list, (uint64_t)value & 0x7f, 1);
}
