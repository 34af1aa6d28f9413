#include "support/vector.h"

#include <string.h>

void *vector_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t needed,
                  size_t item_size) {
    size_t doubled = *capacity ? *capacity * 2 : 4;
    *capacity = MAXIMUM(needed, doubled);
    void *grown = arena_allocate_uninitialized(arena, memory_array_size(*capacity, item_size));
    return count ? memcpy(grown, items, count * item_size) : grown;
}
