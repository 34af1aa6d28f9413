// The memory inside the sandbox: what is mapped where, and the check on every address that comes from there.
#ifndef RUNTIME_SANDBOX_LOADER_SPACE_H
#define RUNTIME_SANDBOX_LOADER_SPACE_H

#include "runtime/sandbox/validator/program.h"

typedef struct SpaceRegion {
    uint32_t start, end;
    bool is_writable;
} SpaceRegion;

// The mappings last as long as the process.
typedef struct Space {
    uintptr_t base;
    uint32_t code_end;
    SpaceRegion regions[PROGRAM_SEGMENT_LIMIT + 2]; // ascending: the segments, the heap, the stack
    size_t region_count;
    uint32_t heap_limit;
} Space;

// Fills the reservation at `base`. `trampolines` is a page of code.
bool space_load(Space *space, uintptr_t base, const Program *program, const uint8_t *trampolines,
                Error *error);
void space_fill_with_halts(void *start, size_t size, ProgramTarget target);

// Copies the lists to the top of the stack. Gives the address of the SandboxStart below them, which is
// 16-aligned.
bool space_push_start(Space *space, const TextList *arguments, const TextList *environment, uint32_t *start,
                      Error *error);

// Whether all of the range is mapped, and writable if so asked. An empty range always is.
bool space_holds(const Space *space, uint32_t address, uint32_t size, bool is_written);
// Only for a range that the space holds.
void *space_pointer(const Space *space, uint32_t address);
// These two do nothing, and return false, if the space does not hold the range.
bool space_read(const Space *space, uint32_t address, void *data, uint32_t size);
bool space_write(const Space *space, uint32_t address, const void *data, uint32_t size);

bool space_set_break(Space *space, uint32_t end);
bool space_is_below_stack(const Space *space, uint64_t address);

#endif
