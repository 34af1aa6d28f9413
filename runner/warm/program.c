// A known name is needed, since an unknown program may do anything with -###, or before its main.
#include "runner/warm/program.h"

#include "support/file.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    unsigned traits;
} PROGRAMS[] = {
    {"clang", PROGRAM_FORKS | PROGRAM_DRIVES},
    {"clang++", PROGRAM_FORKS | PROGRAM_DRIVES},
    {"llc", PROGRAM_FORKS},
    {"llvm-link", PROGRAM_FORKS},
    {"tcrun-sz", PROGRAM_FORKS},
    {"lld", PROGRAM_FORKS | PROGRAM_THREADED},
    {"ld.lld", PROGRAM_FORKS | PROGRAM_THREADED},
    {"gcc", PROGRAM_DRIVES},
    {"g++", PROGRAM_DRIVES},
    {"xgcc", PROGRAM_DRIVES},
    {"xg++", PROGRAM_DRIVES},
    {"cc1", PROGRAM_FORKS},
    {"cc1plus", PROGRAM_FORKS},
    {"as", PROGRAM_FORKS},
    {"ld", PROGRAM_FORKS},
    {"ld.bfd", PROGRAM_FORKS},
    {"ld.gold", PROGRAM_FORKS},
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

static unsigned program_possible_traits(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    unsigned traits = elf_kind(elf) != ELF_K_ELF ? 0
                      : program_is_dynamic(elf)  ? ~0U
                                                 : ~(unsigned)PROGRAM_FORKS;
    elf_end(elf);
    close(descriptor);
    return traits;
}

unsigned program_traits(const char *real_path) {
    for (size_t i = 0; i < COUNT_OF(PROGRAMS); i++)
        if (program_is_called(path_name(real_path), PROGRAMS[i].name))
            return PROGRAMS[i].traits & program_possible_traits(real_path);
    return 0;
}
