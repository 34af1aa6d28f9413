// The file is read here, not by libelf: the loader must act on exactly what was checked, and is also built
// for ARM. Only the ELF header and the program headers count; sections and symbols are never looked at.
#include "runtime/sandbox/validator/program.h"

#include "runtime/sandbox/abi.h"
#include "runtime/sandbox/validator/arm.h"
#include "runtime/sandbox/validator/x86.h"

#include <elf.h>
#include <inttypes.h>
#include <string.h>

const ProgramTargetInfo program_targets[PROGRAM_TARGET_COUNT] = {
    [PROGRAM_X86_32] = {"x86-32", EM_386, X86_BUNDLE_BYTES, 0xf4f4f4f4, SANDBOX_SMALL_BYTES},
    [PROGRAM_X86_64] = {"x86-64", EM_X86_64, X86_BUNDLE_BYTES, 0xf4f4f4f4, SANDBOX_LARGE_BYTES},
    [PROGRAM_ARM] = {"arm", EM_ARM, ARM_BUNDLE_BYTES, 0xe7fedeff, SANDBOX_SMALL_BYTES},
};

uint32_t program_heap_limit(ProgramTarget target) {
    return (uint32_t)(program_targets[target].space_bytes - SANDBOX_TOP_GAP_BYTES - SANDBOX_STACK_BYTES -
                      SANDBOX_STACK_GAP_BYTES);
}

uint32_t program_segment_end(const Program *program, size_t index) {
    const ProgramSegment *segment = &program->segments[index];
    uint32_t end = segment->address + segment->size + (index == 0 ? SANDBOX_HALT_BYTES : 0);
    return (end + SANDBOX_PAGE_BYTES - 1) & -SANDBOX_PAGE_BYTES;
}

// Either class, as the wider one.
static bool program_read_header(Bytes file, Elf64_Ehdr *header) {
    if (file.size < sizeof *header || memcmp(file.data, ELFMAG, SELFMAG) != 0 ||
        file.data[EI_DATA] != ELFDATA2LSB)
        return false;
    memcpy(header, file.data, sizeof *header);
    if (file.data[EI_CLASS] != ELFCLASS32)
        return file.data[EI_CLASS] == ELFCLASS64 && header->e_machine == EM_X86_64;
    Elf32_Ehdr narrow;
    memcpy(&narrow, file.data, sizeof narrow);
    header->e_entry = narrow.e_entry;
    header->e_phoff = narrow.e_phoff;
    header->e_phentsize = narrow.e_phentsize;
    header->e_phnum = narrow.e_phnum;
    return true;
}

static Elf64_Phdr program_read_segment_header(const char *place, size_t size) {
    Elf64_Phdr wide;
    Elf32_Phdr narrow;
    if (size == sizeof wide) {
        memcpy(&wide, place, size);
        return wide;
    }
    memcpy(&narrow, place, sizeof narrow);
    return (Elf64_Phdr){.p_type = narrow.p_type,
                        .p_flags = narrow.p_flags,
                        .p_offset = narrow.p_offset,
                        .p_vaddr = narrow.p_vaddr,
                        .p_filesz = narrow.p_filesz,
                        .p_memsz = narrow.p_memsz};
}

bool program_find_target(Bytes file, ProgramTarget *target) {
    Elf64_Ehdr header;
    if (!program_read_header(file, &header))
        return false;
    for (*target = 0; *target < PROGRAM_TARGET_COUNT; ++*target)
        if (program_targets[*target].elf_machine == header.e_machine)
            return true;
    return false;
}

static bool program_is_within(uint64_t start, uint64_t size, uint64_t limit) {
    return start <= limit && size <= limit - start;
}

static bool program_check_place(const Program *program, const Elf64_Phdr *header, Refusal *refusal) {
    uint64_t address = header->p_vaddr;
    bool is_first = program->segment_count == 0, is_code = header->p_flags & PF_X;
    uint32_t limit = program_heap_limit(program->target) - (is_code ? SANDBOX_HALT_BYTES : 0);
    if (is_code && header->p_flags & PF_W)
        return refusal_set(refusal, RULE_WRITABLE_CODE, address, "a segment is both writable and executable");
    if (is_first && (!is_code || address != SANDBOX_TEXT))
        return refusal_set(refusal, RULE_SEGMENT_PLACE, address,
                           "the first segment must be the code, at %#x; link with the sandbox's script",
                           SANDBOX_TEXT);
    if (!is_first && is_code)
        return refusal_set(refusal, RULE_SEGMENT_PLACE, address, "only one segment may be executable");
    if (is_code && header->p_filesz != header->p_memsz)
        return refusal_set(refusal, RULE_SEGMENT_PLACE, address, "all of the code must be in the file");
    if (address < SANDBOX_TEXT || !program_is_within(address, header->p_memsz, limit))
        return refusal_set(refusal, RULE_SEGMENT_PLACE, address,
                           "segments must lie between %#x and %#" PRIx32, SANDBOX_TEXT, limit);
    if (!is_first && address < program_segment_end(program, program->segment_count - 1))
        return refusal_set(refusal, RULE_SEGMENT_OVERLAP, address,
                           "the segments before this one take the pages up to %#" PRIx32,
                           program_segment_end(program, program->segment_count - 1));
    return true;
}

static bool program_add_segment(Program *program, Bytes file, uint64_t offset, size_t size,
                                Refusal *refusal) {
    Elf64_Phdr header = program_read_segment_header(file.data + offset, size);
    if (header.p_type == PT_INTERP || header.p_type == PT_DYNAMIC || header.p_type == PT_TLS)
        return refusal_set(refusal, RULE_FORMAT, offset,
                           "the sandbox has no %s; build the program with tcrun build --sandbox",
                           header.p_type == PT_TLS ? "thread-local segments" : "dynamic linking");
    if (header.p_type != PT_LOAD || (header.p_memsz == 0 && header.p_filesz == 0))
        return true;
    if (header.p_filesz > header.p_memsz ||
        (header.p_filesz && !program_is_within(header.p_offset, header.p_filesz, file.size)))
        return refusal_set(refusal, RULE_FORMAT, offset, "a segment's contents do not fit it, or the file");
    if (program->segment_count == PROGRAM_SEGMENT_LIMIT)
        return refusal_set(refusal, RULE_FORMAT, offset, "there are more than %d segments",
                           PROGRAM_SEGMENT_LIMIT);
    if (!program_check_place(program, &header, refusal))
        return false;
    Bytes contents = {file.data + (header.p_filesz ? header.p_offset : 0), (size_t)header.p_filesz};
    program->segments[program->segment_count++] =
        (ProgramSegment){(uint32_t)header.p_vaddr, (uint32_t)header.p_memsz, contents, header.p_flags & PF_W};
    return true;
}

static bool program_read(Bytes file, Program *program, Refusal *refusal) {
    Elf64_Ehdr header;
    *program = (Program){0};
    if (!program_read_header(file, &header) || !program_find_target(file, &program->target))
        return refusal_set(refusal, RULE_FORMAT, 0, "this is not an ELF file for x86-32, x86-64 or ARM");
    if (header.e_type != ET_EXEC)
        return refusal_set(refusal, RULE_FORMAT, offsetof(Elf64_Ehdr, e_type),
                           "this is not a program with fixed addresses; build it with tcrun build --sandbox");
    size_t size = header.e_ident[EI_CLASS] == ELFCLASS32 ? sizeof(Elf32_Phdr) : sizeof(Elf64_Phdr);
    if (header.e_phentsize != size || !program_is_within(header.e_phoff, header.e_phnum * size, file.size))
        return refusal_set(refusal, RULE_FORMAT, 0, "the program headers are damaged or cut short");
    for (size_t i = 0; i < header.e_phnum; i++)
        if (!program_add_segment(program, file, header.e_phoff + i * size, size, refusal))
            return false;
    if (program->segment_count == 0)
        return refusal_set(refusal, RULE_SEGMENT_PLACE, SANDBOX_TEXT, "there is no code");
    if (header.e_entry - SANDBOX_TEXT >= program->segments[0].size ||
        header.e_entry % program_targets[program->target].bundle_bytes)
        return refusal_set(refusal, RULE_ENTRY, header.e_entry,
                           "the entry point must start a bundle of the code");
    program->entry = (uint32_t)header.e_entry;
    return true;
}

bool program_validate(Arena *arena, Bytes file, Program *program, Refusal *refusal) {
    if (!program_read(file, program, refusal))
        return false;
    const ProgramSegment *text = &program->segments[0];
    Code code = code_start(arena, (const uint8_t *)text->contents.data, text->size, refusal);
    if (!(program->target == PROGRAM_ARM ? arm_check(&code)
                                         : x86_check(&code, program->target == PROGRAM_X86_64)))
        return false;
    if (!code_is_target(&code, program->entry - SANDBOX_TEXT))
        return refusal_set(refusal, RULE_ENTRY, program->entry, "the entry point is in literals");
    return code_check_branches(&code);
}
