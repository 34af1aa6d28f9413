// Heap allocation that cannot fail: running out of memory ends the process with a message.
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))

// The caller frees the result with free().
void *memory_resize(void *pointer, size_t size);

// count * size, checked for overflow.
size_t memory_array_size(size_t count, size_t size);

#endif
