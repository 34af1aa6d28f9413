// The rules for a program's file: each row changes one field of a valid one.
#include "runtime/sandbox/validator/program.h"
#include "tests/unit/unit.h"

#include <elf.h>

typedef struct File {
    Elf64_Ehdr header;
    Elf64_Phdr segments[PROGRAM_SEGMENT_LIMIT + 1];
    uint8_t code[4096];
} File;

static File *make_file(void) {
    File *file = ARENA_NEW(unit_arena(), File);
    file->header = (Elf64_Ehdr){.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB},
                                .e_type = ET_EXEC,
                                .e_machine = EM_X86_64,
                                .e_entry = 0x20020,
                                .e_phoff = offsetof(File, segments),
                                .e_phentsize = sizeof(Elf64_Phdr),
                                .e_phnum = 3};
    for (size_t i = 0; i < COUNT_OF(file->segments); i++)
        file->segments[i] = (Elf64_Phdr){PT_LOAD,
                                         i ? PF_R | PF_W : PF_R | PF_X,
                                         offsetof(File, code),
                                         0x20000 + 0x1000 * i,
                                         .p_filesz = 64,
                                         .p_memsz = 64};
    memset(file->code, 0xf4, sizeof file->code);
    return file;
}

static const char *judge(const File *file, size_t size) {
    Program program;
    Refusal refusal;
    Bytes bytes = {arena_copy(unit_arena(), file, size), size};
    return program_validate(unit_arena(), bytes, &program, &refusal)
               ? "valid"
               : refusal_describe(unit_arena(), &refusal);
}

#define FIELD(name) offsetof(File, name), sizeof((File *)0)->name

static const struct {
    size_t offset, size;
    uint64_t value;
    const char *verdict;
} CHANGES[] = {
    {FIELD(header.e_entry), 0x20000, "valid"},
    {FIELD(header.e_entry), 0x20001, "0x20001: rule entry"},
    {FIELD(header.e_entry), 0x20040, "0x20040: rule entry"},
    {FIELD(header.e_entry), 0x10000, "0x10000: rule entry"},
    {FIELD(header.e_entry), 0x100020000, "0x100020000: rule entry"},
    {FIELD(header.e_ident[EI_MAG1]), 'X', "rule format"},
    {FIELD(header.e_ident[EI_CLASS]), 3, "rule format"},
    {FIELD(header.e_ident[EI_DATA]), ELFDATA2MSB, "rule format"},
    {FIELD(header.e_machine), EM_386, "rule format"},
    {FIELD(header.e_machine), EM_AARCH64, "rule format"},
    {FIELD(header.e_type), ET_DYN, "rule format"},
    {FIELD(header.e_phentsize), sizeof(Elf32_Phdr), "rule format"},
    {FIELD(header.e_phoff), UINT64_MAX - 8, "rule format"},
    {FIELD(header.e_phnum), 0xffff, "rule format"},
    {FIELD(header.e_phnum), 0, "rule segment-place: there is no code"},
    {FIELD(header.e_phnum), PROGRAM_SEGMENT_LIMIT, "valid"},
    {FIELD(header.e_phnum), PROGRAM_SEGMENT_LIMIT + 1, "rule format: there are more than 8 segments"},
    {FIELD(segments[0].p_flags), PF_R | PF_W | PF_X, "0x20000: rule writable-code"},
    {FIELD(segments[0].p_flags), PF_R, "0x20000: rule segment-place"},
    {FIELD(segments[0].p_vaddr), 0x10000, "0x10000: rule segment-place"},
    {FIELD(segments[0].p_vaddr), 0x100020000, "0x100020000: rule segment-place"},
    {FIELD(segments[0].p_memsz), 96, "0x20000: rule segment-place"},
    {FIELD(segments[0].p_offset), UINT64_MAX - 8, "rule format"},
    {FIELD(segments[1].p_type), PT_INTERP, "rule format: the sandbox has no dynamic linking"},
    {FIELD(segments[1].p_type), PT_DYNAMIC, "rule format: the sandbox has no dynamic linking"},
    {FIELD(segments[1].p_type), PT_TLS, "rule format: the sandbox has no thread-local"},
    {FIELD(segments[1].p_type), PT_NOTE, "valid"},
    {FIELD(segments[1].p_flags), PF_R | PF_W | PF_X, "0x21000: rule writable-code"},
    {FIELD(segments[1].p_flags), PF_R | PF_X, "0x21000: rule segment-place"},
    {FIELD(segments[1].p_vaddr), 0x10000, "0x10000: rule segment-place"},
    {FIELD(segments[1].p_vaddr), 0x20000, "0x20000: rule segment-overlap"},
    {FIELD(segments[1].p_vaddr), 0x20800, "0x20800: rule segment-overlap"},
    {FIELD(segments[1].p_vaddr), 0x23000, "0x22000: rule segment-overlap"},
    {FIELD(segments[1].p_memsz), 0x1000, "valid"},
    {FIELD(segments[1].p_memsz), 0x1001, "0x22000: rule segment-overlap"},
    {FIELD(segments[1].p_filesz), 65, "rule format"},
    {FIELD(segments[1].p_offset), sizeof(File) - 63, "rule format"},
    {FIELD(segments[2].p_vaddr), 0xfcff0000 - 64, "valid"},
    {FIELD(segments[2].p_vaddr), 0xfcff0000 - 63, "rule segment-place"},
    {FIELD(segments[2].p_vaddr), 0x100022000, "0x100022000: rule segment-place"},
    {FIELD(segments[2].p_memsz), 0x100000040, "0x22000: rule segment-place"},
    {FIELD(segments[2].p_memsz), UINT64_MAX, "0x22000: rule segment-place"},
};

UNIT_TEST_ROWS(judges_each_field, COUNT_OF(CHANGES)) {
    File *file = make_file();
    memcpy((char *)file + CHANGES[row].offset, &CHANGES[row].value, CHANGES[row].size);
    ASSERT_CONTAINS(judge(file, sizeof *file), CHANGES[row].verdict);
}

UNIT_TEST(needs_room_for_halts_after_the_code) {
    File *file = make_file();
    file->segments[0].p_filesz = file->segments[0].p_memsz = 4096 - 32;
    ck_assert_str_eq(judge(file, sizeof *file), "valid");
    file->segments[0].p_filesz = ++file->segments[0].p_memsz;
    ASSERT_CONTAINS(judge(file, sizeof *file), "0x21000: rule segment-overlap");
}

UNIT_TEST(refuses_a_file_that_is_cut_short) {
    File *file = make_file();
    size_t needed = offsetof(File, code) + 64;
    ck_assert_str_eq(judge(file, needed), "valid");
    for (size_t size = 0; size < needed; size++)
        ASSERT_CONTAINS(judge(file, size), "rule format");
}
