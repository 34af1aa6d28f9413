// Makes an ordinary static program of code that has the sandbox's ABI: its entry point, and the services as
// plain system calls. clang builds this natively, so on x86-64 its own pointers have 64 bits, and all memory
// that the program can see must lie in the lowest 4 GiB. The heap and the stack are where the loader puts
// them.
#include "runtime/sandbox/abi.h"

#include <asm/unistd.h>
#include <linux/auxvec.h>
#include <linux/elf.h>
#include <linux/fcntl.h>
#include <linux/mman.h>
#include <linux/stat.h>
#include <stddef.h>

#define ADDRESS_SPACE (sizeof(long) == 8 ? SANDBOX_LARGE_BYTES : SANDBOX_SMALL_BYTES)
#define STACK_TOP ((uintptr_t)(ADDRESS_SPACE - SANDBOX_TOP_GAP_BYTES))
#define STACK_BOTTOM (STACK_TOP - SANDBOX_STACK_BYTES)

#ifdef __x86_64__
#define ELF(type) Elf64_##type
#else
#define ELF(type) Elf32_##type
#endif

enum { ARGUMENT_BYTES = 1 << 16, ABORTED = 134, CANNOT_START = 125 };

extern char _end[];
// In host.S.
long host_system_call(long number, long a, long b, long c, long d, long e, long f);
_Noreturn void host_enter(const SandboxStart *start);

_Noreturn void host_start(const long *kernel_stack);
int32_t __sandbox_call(SandboxService service, uint32_t first, uint32_t second, uint32_t third);

static uintptr_t heap_end;
// The loader reads clocks and enters the kernel by the fast ways, so the baseline must too.
static int (*read_clock)(long clock, long *time);
long host_kernel_entry; // on x86-32, for host.S

static int32_t host_call(long number, long first, long second, long third) {
    return (int32_t)host_system_call(number, first, second, third, 0, 0, 0);
}

static int32_t host_map(uintptr_t start, uintptr_t end) {
#ifdef __NR_mmap2
    long number = __NR_mmap2;
#else
    long number = __NR_mmap;
#endif
    long mapped = host_system_call(number, (long)start, (long)(end - start), PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE | MAP_NORESERVE, -1, 0);
    return mapped == (long)start ? 0 : -SANDBOX_ENOMEM;
}

static uintptr_t host_page_after(uintptr_t address) {
    return (address + SANDBOX_PAGE_BYTES - 1) & -(uintptr_t)SANDBOX_PAGE_BYTES;
}

static int32_t host_set_break(uintptr_t address) {
    uintptr_t end = host_page_after(address);
    int32_t result = end > heap_end   ? host_map(heap_end, end)
                     : end < heap_end ? host_call(__NR_munmap, (long)end, (long)(heap_end - end), 0)
                                      : 0;
    heap_end = result ? heap_end : end;
    return result;
}

// The clocks have Linux's numbers.
static int32_t host_clock(uint32_t clock, int64_t *nanoseconds) {
    long time[2] = {0};
    int32_t result = read_clock((long)clock, time);
    *nanoseconds = time[0] * INT64_C(1000000000) + time[1];
    return result;
}

static int32_t host_open(uint32_t path, uint32_t wanted, uint32_t permissions) {
    long flags = !(wanted & SANDBOX_OPEN_WRITE) ? O_RDONLY : wanted & SANDBOX_OPEN_READ ? O_RDWR : O_WRONLY;
    flags |= (wanted & SANDBOX_OPEN_APPEND ? O_APPEND : 0) | (wanted & SANDBOX_OPEN_CREATE ? O_CREAT : 0) |
             (wanted & SANDBOX_OPEN_TRUNCATE ? O_TRUNC : 0) | (wanted & SANDBOX_OPEN_EXCLUSIVE ? O_EXCL : 0);
    return host_call(__NR_open, (long)path, flags, (long)permissions);
}

static int32_t host_seek(int32_t descriptor, int64_t *offset, uint32_t whence) {
    int32_t position = host_call(__NR_lseek, descriptor, (long)*offset, (long)whence);
    *offset = position;
    return position < 0 ? position : 0;
}

static int32_t host_status(int32_t descriptor, const char *path, SandboxStatus *status) {
    static struct statx found;
    long result = host_system_call(__NR_statx, descriptor, (long)path, AT_EMPTY_PATH, STATX_BASIC_STATS,
                                   (long)&found, 0);
    *status = (SandboxStatus){.inode = found.stx_ino,
                              .size = (int64_t)found.stx_size,
                              .mode = found.stx_mode,
                              .links = found.stx_nlink,
                              .block_size = found.stx_blksize};
    return (int32_t)result;
}

// A program that needs more than these ends otherwise than in the sandbox, which stops the benchmark.
int32_t __sandbox_call(SandboxService service, uint32_t first, uint32_t second, uint32_t third) {
    void *pointer = (void *)(uintptr_t)second;
    switch (service) {
    case SANDBOX_EXIT: return host_call(__NR_exit, (int32_t)first, 0, 0);
    case SANDBOX_SET_BREAK: return host_set_break(first);
    case SANDBOX_CLOCK: return host_clock(first, pointer);
    case SANDBOX_READ: return host_call(__NR_read, (int32_t)first, (long)second, (long)third);
    case SANDBOX_WRITE: return host_call(__NR_write, (int32_t)first, (long)second, (long)third);
    case SANDBOX_OPEN: return host_open(first, second, third);
    case SANDBOX_CLOSE: return host_call(__NR_close, (int32_t)first, 0, 0);
    case SANDBOX_SEEK: return host_seek((int32_t)first, pointer, third);
    case SANDBOX_STATUS: return host_status((int32_t)first, "", pointer);
    case SANDBOX_PATH_STATUS: return host_status(AT_FDCWD, (const char *)(uintptr_t)first, pointer);
    case SANDBOX_UNLINK: return host_call(__NR_unlink, (long)first, 0, 0);
    default: return host_call(__NR_exit, ABORTED, 0, 0);
    }
}

static void *host_find_symbol(char *image, const char *wanted) {
    const ELF(Ehdr) *header = (void *)image;
    const ELF(Shdr) *sections = (void *)(image + header->e_shoff);
    for (const ELF(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        const ELF(Sym) *symbols = (void *)(image + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *symbols; i++) {
            const char *name = image + sections[table->sh_link].sh_offset + symbols[i].st_name,
                       *next = wanted;
            while (*name && *name == *next)
                name++, next++;
            if (*name == *next)
                return image + symbols[i].st_value;
        }
    }
    return NULL;
}

// The auxiliary vector follows the environment.
static void host_find_vdso(const long *environment) {
    enum { KERNEL_ENTRY = 32 }; // AT_SYSINFO, which only x86-32 has
    while (*environment++)
        continue;
    for (const long *pair = environment; pair[0]; pair += 2) {
        if (pair[0] == KERNEL_ENTRY)
            host_kernel_entry = pair[1];
        if (pair[0] == AT_SYSINFO_EHDR)
            read_clock = host_find_symbol((char *)pair[1], "__vdso_clock_gettime");
    }
}

// Copies the arguments to the top of the new stack. The environment is empty.
void host_start(const long *kernel_stack) {
    host_find_vdso(kernel_stack + kernel_stack[0] + 2);
    if (!read_clock || host_map(STACK_BOTTOM, STACK_TOP))
        host_call(__NR_exit, CANNOT_START, 0, 0);
    SandboxStart *start = (SandboxStart *)(STACK_TOP - ARGUMENT_BYTES);
    uint32_t count = (uint32_t)kernel_stack[0], *arguments = (uint32_t *)(start + 1);
    char *next = (char *)(arguments + count + 1);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = (uint32_t)(uintptr_t)next;
        for (const char *text = (const char *)kernel_stack[1 + i]; (*next++ = *text); text++)
            continue;
    }
    heap_end = host_page_after((uintptr_t)_end);
    *start = (SandboxStart){count, (uint32_t)(uintptr_t)arguments, (uint32_t)(uintptr_t)(arguments + count),
                            (uint32_t)heap_end, (uint32_t)(STACK_BOTTOM - SANDBOX_STACK_GAP_BYTES)};
    host_enter(start);
}
