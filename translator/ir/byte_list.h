// Growing strings of bytes in an arena, with the number formats of object files.
#ifndef TRANSLATOR_IR_BYTE_LIST_H
#define TRANSLATOR_IR_BYTE_LIST_H

#include "support/vector.h"

#include <stdint.h>

typedef VECTOR(uint8_t) ByteList;

// Appends `size` zeros, and returns their address, which holds until the list next grows.
uint8_t *byte_list_extend(Arena *arena, ByteList *list, size_t size);
void byte_list_append(Arena *arena, ByteList *list, const void *bytes, size_t size);
void byte_list_align(Arena *arena, ByteList *list, size_t alignment);

// Little-endian, and LEB128.
void byte_list_add(Arena *arena, ByteList *list, uint64_t value, unsigned size);
void byte_list_add_unsigned(Arena *arena, ByteList *list, uint64_t value);
void byte_list_add_signed(Arena *arena, ByteList *list, int64_t value);

#endif
