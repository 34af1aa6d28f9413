#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

enum { ARENA_ALIGNMENT = 16, ARENA_FIRST_CHUNK = 4096, ARENA_LARGEST_STEP = 1 << 20, ARENA_LARGE = 32 << 10 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char data[];
};

static ArenaChunk *arena_new_chunk(ArenaChunk *previous, size_t size) {
    ArenaChunk *chunk = memory_resize(NULL, sizeof *chunk + size);
    *chunk = (ArenaChunk){previous, size};
    return chunk;
}

static size_t arena_round(size_t size) {
    return (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

// A large block gets a chunk of its own, so that the room in the current one is not lost.
static __attribute__((noinline)) void *arena_grow(Arena *arena, size_t size) {
    size = arena_round(memory_array_size(size, 1));
    if (arena->chunks && size >= ARENA_LARGE)
        return (arena->chunks->previous = arena_new_chunk(arena->chunks->previous, size))->data;
    size_t step = arena->chunks ? MINIMUM(arena->chunks->size * 2, ARENA_LARGEST_STEP) : ARENA_FIRST_CHUNK;
    ArenaChunk *chunk = arena_new_chunk(arena->chunks, MAXIMUM(size, step));
    *arena = (Arena){chunk, chunk->data + size, chunk->data + chunk->size};
    return chunk->data;
}

// The room is a multiple of the alignment, so a size that fits still does when rounded.
void *arena_allocate_uninitialized(Arena *arena, size_t size) {
    if (!arena->next || (size_t)(arena->end - arena->next) < size)
        return arena_grow(arena, size);
    void *result = arena->next;
    arena->next += arena_round(size);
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
