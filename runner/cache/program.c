// The program headers through libelf, and the rest by starting the program.
#include "runner/cache/program.h"

#include <fcntl.h>
#include <gelf.h>
#include <sys/wait.h>
#include <unistd.h>

static bool program_machine_is_native(unsigned machine) {
#if defined(__x86_64__)
    return machine == EM_X86_64 || machine == EM_386;
#elif defined(__aarch64__)
    return machine == EM_AARCH64;
#else
    return machine == EM_NONE;
#endif
}

static bool program_read_headers(int descriptor, Elf *elf, char loader[PATH_MAX]) {
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header) || !program_machine_is_native(header.e_machine))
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

bool program_is_native(const char *path, char loader[PATH_MAX]) {
    loader[0] = '\0';
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    bool native = program_read_headers(descriptor, elf, loader);
    elf_end(elf);
    close(descriptor);
    return native;
}

// Borrows the parent's memory, so it makes only system calls.
static _Noreturn void program_become(const char *path, const char *library, char *const *environment,
                                     const Observer *observer) {
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    int streams[] = {nothing, nothing, open(library, O_RDONLY | O_CLOEXEC)};
    bool ready = chdir("/") == 0;
    for (int stream = 0; stream < 3 && ready; stream++)
        ready = dup2(streams[stream], stream) == stream;
    if (ready) {
        observe_enlist(observer);
        execve(path, (char *const[]){(char *)path, "--version", NULL}, environment);
    }
    _exit(127);
}

__attribute__((noinline)) static pid_t program_spawn(const char *path, const char *library,
                                                     char *const *environment, const Observer *observer) {
    pid_t id = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (id == 0)
        program_become(path, library, environment, observer); // NOLINT(clang-analyzer-unix.Vfork)
    return id;
}

bool program_repeat_start(Arena *arena, const char *path, const char *library, const TextList *environment,
                          const Observer *observer) {
    char loader[PATH_MAX];
    if (!program_is_native(path, loader) || !*loader)
        return false;
    TextList variables = {0};
    text_list_append(arena, &variables, environment);
    VECTOR_PUSH(arena, &variables, "LD_PRELOAD=/proc/self/fd/2");
    VECTOR_PUSH(arena, &variables, NULL);
    pid_t id = program_spawn(path, library, (char *const *)variables.items, observer);
    int status;
    return id > 0 && waitpid(id, &status, 0) == id && status == 0;
}
