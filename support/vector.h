// Growable arrays whose storage an arena owns. Growing moves the items: keep indices, not pointers.
#ifndef SUPPORT_VECTOR_H
#define SUPPORT_VECTOR_H

#include "support/arena.h"

// A zeroed vector is empty.
#define VECTOR(Type) \
    struct { \
        Type *items; \
        size_t count, capacity; \
    }

// Returns storage for at least `needed` items, holding the first `count` of `items`.
void *vector_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t needed, size_t item_size);

#define VECTOR_RESERVE(arena, vector, needed) \
    ((vector)->capacity < (needed) \
         ? (void)((vector)->items = \
                      vector_grow(arena, (vector)->items, (vector)->count, &(vector)->capacity, needed, \
                                  sizeof(__typeof__(*(vector)->items)))) \
         : (void)0)

// The item is evaluated first, so it may come from the vector itself or push to it.
#define VECTOR_PUSH(arena, vector, ...) \
    do { \
        __typeof__(*(vector)->items) vector_item = (__VA_ARGS__); \
        VECTOR_RESERVE(arena, vector, (vector)->count + 1); \
        (vector)->items[(vector)->count++] = vector_item; \
    } while (0)

// `item` points at each item in turn. The body must not grow the vector.
#define VECTOR_EACH(item, vector) \
    for (__typeof__(*(vector)->items) *item = (vector)->items; \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

#endif
