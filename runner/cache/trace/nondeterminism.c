// Symbols and code through libelf. A function that is imported counts as called.
#include "runner/cache/trace/nondeterminism.h"

#include "runner/cache/trace/instruction.h"

#include <fnmatch.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>

enum { NONDETERMINISM_NAME_BYTES = 256, NONDETERMINISM_LIBRARY_BYTES = 256 << 20 };

// Patterns for the functions of the libraries below. A name is matched without its leading underscores, and
// without the "64" or "_time64" by which 32-bit programs ask for a wide time_t.
static const struct {
    const char *effect, *patterns;
} FUNCTIONS[] = {
    {"read a clock",
     "time times ftime clock clock_gettime gettimeofday timespec_get getrusage getdate* adjtime* "
     "ntp_* sysinfo getloadavg ZNSt*chrono*3nowEv times_r gettimeofday_r sys_semihost_clock sys_semihost_time sys_semihost_elapsed"},
    {"wait for a timer",
     "alarm ualarm setitimer getitimer timer_* timerfd_* sleep usleep nanosleep clock_nanosleep "
     "thrd_sleep poll ppoll select pselect epoll_* sigtimedwait sem_*wait pthread_*_timed* "
     "pthread_*_clock* cnd_timedwait mtx_timedlock ZNSt*this_thread*"},
    {"read random bytes", "getrandom getentropy arc4random* getauxval mk*temp* tmpnam* tempnam strfry "
                          "ZNSt*random_device* sys_semihost_tmpnam"},
    {"start a thread", "pthread_create thrd_create clone aio_* lio_* ZNSt6thread*"},
    {"start a process",
     "fork Fork vfork forkpty daemon system popen wordexp posix_spawn* execl execle execlp "
     "execv execve execveat execvp execvpe fexecve system_r sys_semihost_system"},
    {"ask how it is scheduled",
     "getpid gettid getppid getpgid getpgrp getsid getcpu sched_getcpu getpriority nice"},
    {"call any function", "dlopen dlmopen dlsym dlvsym"},
};

// Nearly every program has these. They offer all of the above, so we go by what is asked of them.
static const char OWN_LIBRARIES[] =
    "libc.so* ld-*.so* libpthread.so* librt.so* libdl.so* libstdc++.so* "
    "libc++.so* libc++abi.so* libunwind.so* libgcc_s.so* libm.so* libmvec.so*";

// Whole names in a bare-metal C library. newlib links these stubs into every program, and reaches them only
// through functions of the table above. With no kernel to ask, a process id is a constant.
static const char IDLE_STUBS[] = "_clock _times _gettimeofday _system _getpid getpid";

// With those stubs, the functions of newlib and picolibc that make semihosting calls. We see the emulator use
// the files that they ask for.
static const char HOST_CALLERS[] =
    "_start _mainCRTStartup initialise_monitor_handles _get_semihosting_exts _swi* _read _write _lseek _open _close "
    "_stat _fstat _unlink _rename _isatty _kill _kill_shared _exit checkerror error get_errno sys_semihost";

void nondeterminism_give_reason(Nondeterminism *nondeterminism, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!nondeterminism->reason)
        nondeterminism->reason = text_format_list(nondeterminism->arena, format, arguments);
    va_end(arguments);
}

// The patterns are parted by spaces, and each begins with a plain character.
static bool nondeterminism_matches(const char *patterns, const char *name) {
    for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
        char pattern[NONDETERMINISM_NAME_BYTES];
        length = strcspn(patterns, " ");
        *(char *)mempcpy(pattern, patterns, length) = '\0';
        if (*pattern == *name && fnmatch(pattern, name, 0) == 0)
            return true;
    }
    return false;
}

static void nondeterminism_add_function(Nondeterminism *nondeterminism, const char *owner,
                                        const char *symbol) {
    char name[NONDETERMINISM_NAME_BYTES];
    const char *start = symbol + strspn(symbol, "_");
    char *end = mempcpy(name, start, MINIMUM(strcspn(start, "@"), sizeof name - 1));
    *end = '\0';
    end -= text_ends_with(name, "_time64") ? strlen("_time64")
           : text_ends_with(name, "64")    ? strlen("64")
                                           : 0;
    *end = '\0';
    nondeterminism->calls_kernel |= text_equal(name, "syscall");
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (nondeterminism_matches(FUNCTIONS[i].patterns, name))
            nondeterminism_give_reason(nondeterminism, "%s can %s, by %s", owner, FUNCTIONS[i].effect,
                                       symbol);
}

typedef struct NondeterminismFile {
    const char *name;
    Elf *elf;
    GElf_Ehdr header;
    bool is_trimmed;
    bool may_be_bare; // it has no kernel beneath it, unless its instructions call one
} NondeterminismFile;

static void nondeterminism_add_symbols(Nondeterminism *nondeterminism, const NondeterminismFile *file,
                                       const GElf_Shdr *table, Elf_Data *data) {
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(file->elf, table->sh_link, symbol.st_name);
        bool counts =
            file->is_trimmed ? GELF_ST_TYPE(symbol.st_info) == STT_FUNC : symbol.st_shndx == SHN_UNDEF;
        if (name && counts && !(file->may_be_bare && nondeterminism_matches(IDLE_STUBS, name)))
            nondeterminism_add_function(nondeterminism, file->name, name);
    }
}

static void nondeterminism_add_needs(Nondeterminism *nondeterminism, const NondeterminismFile *file,
                                     const GElf_Shdr *table, Elf_Data *data) {
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry); i++) {
        const char *path =
            entry.d_tag == DT_NEEDED ? elf_strptr(file->elf, table->sh_link, entry.d_un.d_val) : NULL;
        const char *name = path ? path_name(path) : NULL;
        if (name && !nondeterminism_matches(OWN_LIBRARIES, name) &&
            !text_list_contains(&nondeterminism->libraries, name))
            VECTOR_PUSH(nondeterminism->arena, &nondeterminism->libraries,
                        text_copy(nondeterminism->arena, name));
    }
}

// The name of the last function or global label that begins at or before the address; or "".
static const char *nondeterminism_function_at(const NondeterminismFile *file, GElf_Addr address) {
    const char *name = NULL;
    GElf_Addr nearest = 0;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr table;
        GElf_Sym symbol;
        Elf_Data *data =
            gelf_getshdr(section, &table) && table.sh_type == SHT_SYMTAB ? elf_getdata(section, NULL) : NULL;
        for (int i = 1; data && gelf_getsym(data, i, &symbol); i++) {
            GElf_Addr start = symbol.st_value & ~(GElf_Addr)1; // which marks Thumb
            if (start < nearest || start > address ||
                (GELF_ST_TYPE(symbol.st_info) != STT_FUNC && GELF_ST_BIND(symbol.st_info) != STB_GLOBAL))
                continue;
            nearest = start;
            name = elf_strptr(file->elf, table.sh_link, symbol.st_name);
        }
    }
    return name ? name : "";
}

static bool nondeterminism_only_library_calls_host(const NondeterminismFile *file, GElf_Addr address,
                                                   Bytes code) {
    unsigned machine = file->header.e_machine;
    for (size_t offset = 0; (offset = instruction_find_host_call(machine, code, offset)) < code.size;
         offset += 2) {
        const char *name = nondeterminism_function_at(file, address + offset);
        if (!nondeterminism_matches(HOST_CALLERS, name) && !nondeterminism_matches(IDLE_STUBS, name))
            return false;
    }
    return true;
}

static void nondeterminism_add_code(Nondeterminism *nondeterminism, const NondeterminismFile *file,
                                    GElf_Addr address, Bytes code) {
    unsigned kinds = file->header.e_ident[EI_DATA] == ELFDATA2LSB
                         ? instruction_survey(file->header.e_machine, code)
                         : INSTRUCTION_UNKNOWN_MACHINE;
    if (kinds & INSTRUCTION_UNKNOWN_MACHINE)
        nondeterminism_give_reason(nondeterminism, "we cannot read the instructions of ELF machine %u",
                                   file->header.e_machine);
    if (kinds & INSTRUCTION_READS_CLOCK)
        nondeterminism_give_reason(nondeterminism, "%s has an instruction that reads a clock", file->name);
    if (kinds & INSTRUCTION_READS_RANDOM)
        nondeterminism_give_reason(nondeterminism, "%s has an instruction that reads random bytes",
                                   file->name);
    if (kinds & INSTRUCTION_CALLS_HOST &&
        !(file->may_be_bare && nondeterminism_only_library_calls_host(file, address, code)))
        nondeterminism_give_reason(
            nondeterminism, "%s makes semihosting calls of its own, which can read a clock", file->name);
    nondeterminism->calls_kernel |= (kinds & INSTRUCTION_CALLS_KERNEL) != 0;
}

// False unless its symbols were read.
static bool nondeterminism_add_sections(Nondeterminism *nondeterminism, const NondeterminismFile *file) {
    unsigned symbols = file->is_trimmed || file->header.e_type == ET_REL ? SHT_SYMTAB : SHT_DYNSYM;
    bool has_symbols = false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        Elf_Data *data = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
        if (!data || !data->d_buf)
            continue;
        has_symbols |= header.sh_type == symbols;
        if (header.sh_type == symbols)
            nondeterminism_add_symbols(nondeterminism, file, &header, data);
        else if (header.sh_type == SHT_DYNAMIC)
            nondeterminism_add_needs(nondeterminism, file, &header, data);
        else if (header.sh_flags & SHF_EXECINSTR)
            nondeterminism_add_code(nondeterminism, file, header.sh_addr, (Bytes){data->d_buf, data->d_size});
    }
    return has_symbols;
}

static Elf *nondeterminism_open(Bytes contents) {
    elf_version(EV_CURRENT);
    return elf_memory((char *)contents.data, contents.size);
}

static void nondeterminism_add(Nondeterminism *nondeterminism, NondeterminismFile file, Bytes contents) {
    file.elf = nondeterminism_open(contents);
    if (!gelf_getehdr(file.elf, &file.header) || !nondeterminism_add_sections(nondeterminism, &file))
        nondeterminism_give_reason(nondeterminism, "we cannot tell what %s calls", file.name);
    elf_end(file.elf);
}

void nondeterminism_add_file(Nondeterminism *nondeterminism, const char *name, Bytes file) {
    nondeterminism_add(nondeterminism, (NondeterminismFile){.name = name}, file);
}

void nondeterminism_add_trimmed_executable(Nondeterminism *nondeterminism, Bytes file) {
    nondeterminism_add(
        nondeterminism,
        (NondeterminismFile){"it", .is_trimmed = true, .may_be_bare = nondeterminism->is_hosted}, file);
}

bool nondeterminism_is_static(Bytes executable) {
    Elf *elf = nondeterminism_open(executable);
    GElf_Phdr segment;
    bool has_loader = false;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        has_loader |= segment.p_type == PT_INTERP;
    elf_end(elf);
    return !has_loader;
}

// The loader may have tried several files of the name, and an emulator may have one of its own.
static void nondeterminism_add_library(Nondeterminism *nondeterminism, const char *name,
                                       const InputList *used) {
    bool found = false;
    VECTOR_EACH (input, used) {
        if (!S_ISREG((*input)->stamp.mode) || !text_equal(path_name(input_path(*input)), name))
            continue;
        Arena arena = {0};
        Bytes contents = {0};
        Error ignored;
        file_read(&arena, input_path(*input), NONDETERMINISM_LIBRARY_BYTES, &contents, &ignored);
        nondeterminism_add_file(nondeterminism, name, contents);
        arena_release(&arena);
        found = true;
    }
    if (!found)
        nondeterminism_give_reason(nondeterminism, "we cannot tell what %s calls", name);
}

const char *nondeterminism_conclude(Nondeterminism *nondeterminism, const InputList *used) {
    for (size_t i = 0; i < nondeterminism->libraries.count && !nondeterminism->reason; i++)
        nondeterminism_add_library(nondeterminism, nondeterminism->libraries.items[i], used);
    if (nondeterminism->calls_kernel && (nondeterminism->is_hosted || nondeterminism->read_malloc_key))
        nondeterminism_give_reason(
            nondeterminism, "it makes system calls of its own, which we cannot tell from %s",
            nondeterminism->is_hosted ? "the emulator's" : "malloc's call for random bytes");
    return nondeterminism->reason;
}
