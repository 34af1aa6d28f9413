#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

enum { ARENA_ALIGNMENT = 16, ARENA_FIRST_CHUNK = 4096, ARENA_LARGEST_STEP = 4 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char data[];
};

static void arena_grow(Arena *arena, size_t needed) {
    size_t step = arena->chunks ? MINIMUM(arena->chunks->size * 2, ARENA_LARGEST_STEP) : ARENA_FIRST_CHUNK;
    size_t size = MAXIMUM(needed, step);
    ArenaChunk *chunk = memory_resize(NULL, sizeof *chunk + size);
    chunk->previous = arena->chunks;
    chunk->size = size;
    *arena = (Arena){chunk, chunk->data, chunk->data + size};
}

void *arena_allocate_uninitialized(Arena *arena, size_t size) {
    size = (memory_array_size(size, 1) + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (!arena->next || (size_t)(arena->end - arena->next) < size)
        arena_grow(arena, size);
    void *result = arena->next;
    arena->next += size;
    return result;
}

void *arena_allocate(Arena *arena, size_t size) {
    return memset(arena_allocate_uninitialized(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_allocate_uninitialized(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

static void arena_free_chunks(ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

void arena_reset(Arena *arena) {
    if (!arena->chunks)
        return;
    arena_free_chunks(arena->chunks->previous);
    arena->chunks->previous = NULL;
    arena->next = arena->chunks->data;
}

void arena_release(Arena *arena) {
    arena_free_chunks(arena->chunks);
    *arena = (Arena){0};
}
