// A known name is needed, since an unknown program may do anything with -###, or before its main.
#include "runner/engine/warm/program.h"

#include "support/file.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

// A wrapper may have a driver's name, and pass -### on to it. What it does beside that would then be lost, so
// a driver must also hold a text that only the real one has.
#define CLANG_TEXT "CCC_OVERRIDE_OPTIONS"
#define GCC_TEXT "Using built-in specs"

static const struct {
    const char *name;
    unsigned traits;
    const char *driver_text;
} PROGRAMS[] = {
    {"clang", PROGRAM_FORKS | PROGRAM_DRIVES, CLANG_TEXT},
    {"clang++", PROGRAM_FORKS | PROGRAM_DRIVES, CLANG_TEXT},
    {"llc", PROGRAM_FORKS, NULL},
    {"llvm-link", PROGRAM_FORKS, NULL},
    {"tcrun-sz", PROGRAM_FORKS | PROGRAM_FRUGAL, NULL},
    {"lld", PROGRAM_FORKS | PROGRAM_THREADED, NULL},
    {"ld.lld", PROGRAM_FORKS | PROGRAM_THREADED, NULL},
    {"gcc", PROGRAM_FORKS | PROGRAM_DRIVES | PROGRAM_SPAWNS, GCC_TEXT},
    {"g++", PROGRAM_FORKS | PROGRAM_DRIVES | PROGRAM_SPAWNS, GCC_TEXT},
    {"xgcc", PROGRAM_FORKS | PROGRAM_DRIVES | PROGRAM_SPAWNS, GCC_TEXT},
    {"xg++", PROGRAM_FORKS | PROGRAM_DRIVES | PROGRAM_SPAWNS, GCC_TEXT},
    {"gfortran", PROGRAM_FORKS | PROGRAM_DRIVES | PROGRAM_SPAWNS, GCC_TEXT},
    {"f951", PROGRAM_FORKS, NULL},
    {"cc1", PROGRAM_FORKS, NULL},
    {"cc1plus", PROGRAM_FORKS, NULL},
    {"as", PROGRAM_FORKS, NULL},
    {"ld", PROGRAM_FORKS, NULL},
    {"ld.bfd", PROGRAM_FORKS, NULL},
    {"ld.gold", PROGRAM_FORKS, NULL},
};

// The file is called [TRIPLE-]NAME[-VERSION].
static bool program_is_called(const char *file, const char *name) {
    for (const char *found = file; (found = strstr(found, name)); found++) {
        const char *rest = found + strlen(name);
        if ((found == file || found[-1] == '-') &&
            (!*rest || (*rest == '-' && !rest[1 + strspn(rest + 1, "0123456789.")])))
            return true;
    }
    return false;
}

static bool program_is_dynamic(Elf *elf) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return true;
    return false;
}

static bool program_has_text(Elf *elf, const char *section_name, const char *text) {
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        const Elf_Data *data = name && text_equal(name, section_name) ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf && memmem(data->d_buf, data->d_size, text, strlen(text)))
            return true;
    }
    return false;
}

// Whatever it is called, a tool of LLVM's holds its library for errors, or loads it. Few that hold it are
// large.
static unsigned program_llvm_traits(Elf *elf, int descriptor) {
    enum { SMALL_BYTES = 16 << 20 };
    if (program_has_text(elf, ".dynstr", "libLLVM"))
        return PROGRAM_FORKS;
    if (!program_has_text(elf, ".rodata", "LLVM ERROR: "))
        return 0;
    return PROGRAM_FORKS | (lseek(descriptor, 0, SEEK_END) < SMALL_BYTES ? PROGRAM_FRUGAL : 0);
}

static unsigned program_possible_traits(const char *path, bool is_known, const char *driver_text) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    unsigned traits = elf_kind(elf) != ELF_K_ELF ? 0
                      : program_is_dynamic(elf)  ? ~0U
                                                 : ~(unsigned)PROGRAM_FORKS;
    if (traits && driver_text && !program_has_text(elf, ".rodata", driver_text))
        traits = 0;
    if (traits && !is_known)
        traits &= program_llvm_traits(elf, descriptor);
    elf_end(elf);
    close(descriptor);
    return traits;
}

unsigned program_traits(const char *real_path) {
    for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++)
        if (program_is_called(path_name(real_path), PROGRAMS[i].name))
            return PROGRAMS[i].traits & program_possible_traits(real_path, true, PROGRAMS[i].driver_text);
    return program_possible_traits(real_path, false, NULL);
}
