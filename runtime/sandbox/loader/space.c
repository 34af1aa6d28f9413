#include "runtime/sandbox/loader/space.h"

#include "runtime/sandbox/abi.h"

#include <string.h>
#include <sys/mman.h>

enum { SPACE_START_LIMIT = SANDBOX_STACK_BYTES / 4, SPACE_STACK_ALIGNMENT = 16 };

void *space_pointer(const Space *space, uint32_t address) {
    return (void *)(space->base + address);
}

// The pages hold zeros, whatever they held before.
static bool space_map(const Space *space, uint32_t start, uint32_t end, int protection) {
    return start == end || mmap(space_pointer(space, start), end - start, protection,
                                MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

static bool space_protect(const Space *space, uint32_t start, uint32_t end, int protection) {
    if (protection & PROT_EXEC)
        __builtin___clear_cache(space_pointer(space, start), space_pointer(space, end));
    return mprotect(space_pointer(space, start), end - start, protection) == 0;
}

void space_fill_with_halts(void *start, size_t size, ProgramTarget target) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)start)[i] = (uint8_t)(program_targets[target].halt >> 8 * (i % 4));
}

static bool space_load_segment(Space *space, const Program *program, size_t index) {
    const ProgramSegment *segment = &program->segments[index];
    uint32_t start = segment->address & -SANDBOX_PAGE_BYTES, end = program_segment_end(program, index);
    if (!space_map(space, start, end, PROT_READ | PROT_WRITE))
        return false;
    space->regions[space->region_count++] = (SpaceRegion){start, end, segment->is_writable};
    memcpy(space_pointer(space, segment->address), segment->contents.data, segment->contents.size);
    if (index > 0)
        return segment->is_writable || space_protect(space, start, end, PROT_READ);
    space_fill_with_halts(space_pointer(space, start + segment->size), end - start - segment->size,
                          program->target);
    return space_protect(space, start, end, PROT_READ | PROT_EXEC);
}

static bool space_load_trampolines(const Space *space, const uint8_t *trampolines) {
    uint32_t start = SANDBOX_TRAMPOLINES, end = start + SANDBOX_PAGE_BYTES;
    if (!space_map(space, start, end, PROT_READ | PROT_WRITE))
        return false;
    memcpy(space_pointer(space, start), trampolines, end - start);
    return space_protect(space, start, end, PROT_READ | PROT_EXEC);
}

bool space_load(Space *space, uintptr_t base, const Program *program, const uint8_t *trampolines,
                Error *error) {
    *space =
        (Space){base, program_segment_end(program, 0), .heap_limit = program_heap_limit(program->target)};
    uint32_t heap = program_segment_end(program, program->segment_count - 1);
    uint32_t stack = space->heap_limit + SANDBOX_STACK_GAP_BYTES;
    bool mapped = space_load_trampolines(space, trampolines) &&
                  space_map(space, stack, stack + SANDBOX_STACK_BYTES, PROT_READ | PROT_WRITE);
    for (size_t i = 0; mapped && i < program->segment_count; i++)
        mapped = space_load_segment(space, program, i);
    space->regions[space->region_count++] = (SpaceRegion){heap, heap, true};
    space->regions[space->region_count++] = (SpaceRegion){stack, stack + SANDBOX_STACK_BYTES, true};
    return mapped || error_set_system(error, "cannot map the program's memory");
}

static size_t space_list_bytes(const TextList *list) {
    size_t size = sizeof(uint32_t) * (list->count + 1) + SPACE_STACK_ALIGNMENT;
    VECTOR_EACH (text, list)
        size += strlen(*text) + 1;
    return size;
}

// Moves `top` down past the list, and returns the address of its array.
static uint32_t space_push_list(const Space *space, const TextList *list, uint32_t *top) {
    *top = (*top - (uint32_t)space_list_bytes(list)) & -SPACE_STACK_ALIGNMENT;
    uint32_t *array = space_pointer(space, *top), next = *top + sizeof *array * (list->count + 1);
    VECTOR_EACH (text, list) {
        size_t size = strlen(*text) + 1;
        memcpy(space_pointer(space, next), *text, size);
        *array++ = next;
        next += size;
    }
    return *top;
}

bool space_push_start(Space *space, const TextList *arguments, const TextList *environment, uint32_t *start,
                      Error *error) {
    if (space_list_bytes(arguments) + space_list_bytes(environment) > SPACE_START_LIMIT)
        return error_set(error, "the arguments and the environment take more than %d bytes",
                         SPACE_START_LIMIT);
    uint32_t top = space->regions[space->region_count - 1].end;
    SandboxStart record = {.argument_count = (uint32_t)arguments->count,
                           .heap_start = space->regions[space->region_count - 2].start,
                           .heap_limit = space->heap_limit};
    record.environment = space_push_list(space, environment, &top);
    record.arguments = space_push_list(space, arguments, &top);
    *start = (top - sizeof record) & -SPACE_STACK_ALIGNMENT;
    memcpy(space_pointer(space, *start), &record, sizeof record);
    return true;
}

bool space_holds(const Space *space, uint32_t address, uint32_t size, bool is_written) {
    uint64_t next = address, end = next + size;
    for (const SpaceRegion *region = space->regions; region < space->regions + space->region_count; region++)
        if (region->start <= next && next < region->end && (region->is_writable || !is_written))
            next = region->end;
    return next >= end;
}

bool space_read(const Space *space, uint32_t address, void *data, uint32_t size) {
    return space_holds(space, address, size, false) && memcpy(data, space_pointer(space, address), size);
}

bool space_write(const Space *space, uint32_t address, const void *data, uint32_t size) {
    return space_holds(space, address, size, true) && memcpy(space_pointer(space, address), data, size);
}

// By protection, not by mapping anew: an mmap that fails may leave a hole in the reservation.
bool space_set_break(Space *space, uint32_t end) {
    SpaceRegion *heap = &space->regions[space->region_count - 2];
    if (end < heap->start || end > space->heap_limit)
        return false;
    end = (end + SANDBOX_PAGE_BYTES - 1) & -SANDBOX_PAGE_BYTES;
    if (end > heap->end && !space_protect(space, heap->end, end, PROT_READ | PROT_WRITE))
        return false;
    if (end < heap->end && (madvise(space_pointer(space, end), heap->end - end, MADV_DONTNEED) != 0 ||
                            !space_protect(space, end, heap->end, PROT_NONE)))
        return false;
    heap->end = end;
    return true;
}

bool space_is_below_stack(const Space *space, uint64_t address) {
    return address >= space->heap_limit && address < space->regions[space->region_count - 1].start;
}
