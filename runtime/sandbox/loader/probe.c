#include "runtime/sandbox/loader/probe.h"

#include "runtime/sandbox/abi.h"

#include <elf.h>
#include <string.h>

enum { PROBE_EXIT_DISTANCE = SANDBOX_TRAMPOLINE(SANDBOX_EXIT) - SANDBOX_TEXT };

typedef struct ProbeFile {
    Elf32_Ehdr header;
    Elf32_Phdr segment;
    uint32_t code[3];
} ProbeFile;

// Both pass 0, and jump to the exit service.
static const uint32_t PROBE_X86[] = {
    0x5757ff31, // xor %edi, %edi; push %edi; push %edi
    0xe9909090, // nop; nop; nop; jmp
    (uint32_t)(PROBE_EXIT_DISTANCE - 12),
};
static const uint32_t PROBE_ARM[] = {
    0xe3a00000,                                               // mov r0, #0
    0xe320f000,                                               // nop
    0xea000000 | ((PROBE_EXIT_DISTANCE - 16) / 4 & 0xffffff), // b
};

Bytes probe_program(Arena *arena, ProgramTarget target) {
    ProbeFile *file = ARENA_NEW(arena, ProbeFile);
    file->header = (Elf32_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = program_targets[target].elf_machine,
        .e_entry = SANDBOX_TEXT,
        .e_phoff = offsetof(ProbeFile, segment),
        .e_phentsize = sizeof file->segment,
        .e_phnum = 1,
    };
    file->segment = (Elf32_Phdr){
        .p_type = PT_LOAD,
        .p_offset = offsetof(ProbeFile, code),
        .p_vaddr = SANDBOX_TEXT,
        .p_filesz = sizeof file->code,
        .p_memsz = sizeof file->code,
        .p_flags = PF_R | PF_X,
    };
    memcpy(file->code, target == PROGRAM_ARM ? PROBE_ARM : PROBE_X86, sizeof file->code);
    return (Bytes){(const char *)file, sizeof *file};
}
