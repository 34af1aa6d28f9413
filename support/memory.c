#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

static _Noreturn void memory_exhausted(void) {
    fputs("error: out of memory\n", stderr);
    exit(2);
}

void *memory_resize(void *pointer, size_t size) {
    void *result = realloc(pointer, size ? size : 1);
    if (!result)
        memory_exhausted();
    return result;
}

size_t memory_array_size(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > ((size_t)-1 >> 2))
        memory_exhausted();
    return total;
}
