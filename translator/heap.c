#include "translator/heap.h"

#include "support/memory.h"

#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    SMALL_INPUT = 16 << 10, // clearing a huge page would cost more than its faults
    ROOM_PER_INPUT_BYTE = 256,
    ROOM_LIMIT = 1 << 30,
};

void *heap_prepare(size_t input_size) {
    // One heap for all threads and sizes, which never gives back memory that the next function would fault
    // in.
    if (input_size < SMALL_INPUT || !mallopt(M_MMAP_MAX, 0) || !mallopt(M_TRIM_THRESHOLD, INT_MAX) ||
        !mallopt(M_ARENA_MAX, 1))
        return NULL;
    // The room is only address space until it is used.
    size_t size = MINIMUM(input_size, ROOM_LIMIT / ROOM_PER_INPUT_BYTE) * ROOM_PER_INPUT_BYTE + HUGE_PAGE;
    char *room = malloc(size);
    if (!room)
        return NULL;
    size_t gap = HUGE_PAGE - (uintptr_t)room % HUGE_PAGE;
    madvise(room + gap, size - gap, MADV_HUGEPAGE);
    // Keeping the gap makes the next allocation start in the first huge page.
    return memory_resize(room, gap);
}
