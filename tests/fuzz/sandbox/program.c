// Damaged ELF files: the validator must give a reason, or segments that the loader can map as they are.
#include "runtime/sandbox/validator/program.h"
#include "runtime/sandbox/abi.h"
#include "tests/fuzz/fuzz.h"

static void check_segments(const Program *program, Bytes file) {
    uint64_t free_from = SANDBOX_TEXT;
    for (size_t i = 0; i < program->segment_count; i++) {
        const ProgramSegment *segment = &program->segments[i];
        Bytes contents = segment->contents;
        fuzz_require(contents.data >= file.data && contents.size <= file.size &&
                         (size_t)(contents.data - file.data) <= file.size - contents.size,
                     "the contents are in the file");
        fuzz_require(contents.size <= segment->size, "the contents fit their segment");
        fuzz_require(segment->address >= free_from, "segments ascend, and share no page");
        free_from = program_segment_end(program, i);
        fuzz_require(free_from % SANDBOX_PAGE_BYTES == 0 && free_from >= (uint64_t)segment->address +
                                                                             segment->size +
                                                                             (i ? 0 : SANDBOX_HALT_BYTES),
                     "a segment's pages hold it");
    }
    fuzz_require(free_from <= program_heap_limit(program->target), "the segments end below the stack's gap");
}

void fuzz_one(Arena *arena, Bytes input) {
    Program program;
    Refusal refusal = {0};
    if (!program_validate(arena, input, &program, &refusal)) {
        fuzz_require(*refusal.reason && *refusal_describe(arena, &refusal), "a refusal has a reason");
        return;
    }
    const ProgramSegment *code = &program.segments[0];
    fuzz_require(program.segment_count && code->address == SANDBOX_TEXT && !code->is_writable &&
                     code->contents.size == code->size,
                 "the code is in its place, read-only and all in the file");
    fuzz_require(program.entry - SANDBOX_TEXT < code->size &&
                     program.entry % program_targets[program.target].bundle_bytes == 0,
                 "the entry point starts a bundle");
    check_segments(&program, input);
}
