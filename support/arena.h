// Bump allocation for objects that share a lifetime. The arena owns all that it hands out.
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include "support/memory.h"

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is empty and ready for use.
typedef struct Arena {
    ArenaChunk *chunks;
    char *next, *end;
} Arena;

// Zeroed memory, aligned for any type. Never NULL.
void *arena_allocate(Arena *arena, size_t size);
void *arena_allocate_uninitialized(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);

// Forgets every allocation, but keeps the newest chunk for reuse.
void arena_reset(Arena *arena);
void arena_release(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) \
    ((Type *)arena_allocate(arena, memory_array_size(count, sizeof(Type))))

#endif
