// The validator's front door: an ELF file becomes a Program only if it keeps every rule.
#ifndef RUNTIME_SANDBOX_VALIDATOR_PROGRAM_H
#define RUNTIME_SANDBOX_VALIDATOR_PROGRAM_H

#include "runtime/sandbox/validator/refusal.h"
#include "support/file.h"

typedef enum ProgramTarget {
    PROGRAM_X86_32,
    PROGRAM_X86_64,
    PROGRAM_ARM,
    PROGRAM_TARGET_COUNT
} ProgramTarget;

typedef struct ProgramTargetInfo {
    const char *name; // as for tcrun's --arch
    uint16_t elf_machine;
    uint32_t bundle_bytes;
    uint32_t halt; // a word of filler that faults
    uint64_t space_bytes;
} ProgramTargetInfo;

extern const ProgramTargetInfo program_targets[PROGRAM_TARGET_COUNT];

enum { PROGRAM_SEGMENT_LIMIT = 8 };

typedef struct ProgramSegment {
    uint32_t address, size;
    Bytes contents; // in the file; zeros follow
    bool is_writable;
} ProgramSegment;

// The first segment is the code. They ascend, share no page, and end below the heap's limit.
typedef struct Program {
    ProgramTarget target;
    uint32_t entry;
    ProgramSegment segments[PROGRAM_SEGMENT_LIMIT];
    size_t segment_count;
} Program;

// Only looks at the header. False if the file is for none of the targets.
bool program_find_target(Bytes file, ProgramTarget *target);

// The program points into `file`, which must be private memory and stay as it is. The arena is for scratch.
bool program_validate(Arena *arena, Bytes file, Program *program, Refusal *refusal);

uint32_t program_heap_limit(ProgramTarget target);
// The end of the last page that the segment takes, counting the halts that follow code.
uint32_t program_segment_end(const Program *program, size_t index);

#endif
