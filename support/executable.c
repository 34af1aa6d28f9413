// Reads the program headers through libelf.
#include "support/executable.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static bool executable_machine_is_native(unsigned machine) {
#if defined(__x86_64__)
    return machine == EM_X86_64 || machine == EM_386;
#elif defined(__aarch64__)
    return machine == EM_AARCH64;
#else
    return machine == EM_NONE;
#endif
}

static bool executable_read_headers(int descriptor, Elf *elf, char loader[PATH_MAX]) {
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header) || !executable_machine_is_native(header.e_machine))
        return false;
    for (int i = 0; i < header.e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, i, &segment))
            return false;
        if (segment.p_type != PT_INTERP)
            continue;
        if (segment.p_filesz >= PATH_MAX ||
            pread(descriptor, loader, segment.p_filesz, (off_t)segment.p_offset) != (ssize_t)segment.p_filesz)
            return false;
        loader[segment.p_filesz] = '\0';
        return loader[0] == '/';
    }
    return true;
}

bool executable_is_native(const char *path, char loader[PATH_MAX]) {
    loader[0] = '\0';
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    bool native = executable_read_headers(descriptor, elf, loader);
    elf_end(elf);
    close(descriptor);
    return native;
}
