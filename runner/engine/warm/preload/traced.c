// The filter stops every call that names a file, except those from one instruction here, with one value as
// their last argument. The C library's own calls, and those of any program that a job executes, are stopped.
#include "runner/engine/warm/preload/preload.h"

#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <sys/mman.h>

enum { TRACED_COOKIE = 0x74637275 };

// The functions that hooks.c replaces give no way to carry a context.
static struct {
    const KnownPaths *known_paths; // NULL without a filter
    Journal *journal;              // NULL in the server, whose own calls are no job's
} traced;

// Takes a call's first four arguments, its number and its sixth argument. Returns a negative errno on
// failure.
long traced_gate(long first, long second, long third, long fourth, long number, long sixth);
extern const char traced_gate_end[] __attribute__((visibility("hidden")));

#if defined(__x86_64__)
#define TRACED_GATE "mov %rcx, %r10\n mov %r8, %rax\n syscall\n"
#elif defined(__aarch64__)
#define TRACED_GATE "mov x8, x4\n svc 0\n"
#endif

#ifdef TRACED_GATE
__asm__(".pushsection .text\n .balign 16\n .globl traced_gate, traced_gate_end\n"
        ".hidden traced_gate, traced_gate_end\n"
        "traced_gate:\n" TRACED_GATE "traced_gate_end:\n ret\n .popsection");

long traced_call(bool noted, long number, long first, long second, long third, long fourth) {
    long result = traced_gate(first, second, third, fourth, number, noted ? TRACED_COOKIE : 0);
    if (result >= 0)
        return result;
    errno = (int)-result;
    return -1;
}
#else
// The cache has no filter for this processor.
const char traced_gate_end[1];

long traced_call(bool noted, long number, long first, long second, long third, long fourth) {
    (void)noted;
    return syscall(number, first, second, third, fourth);
}
#endif

void traced_install_filter(const Packet *packet) {
    enum { PLACE = offsetof(struct seccomp_data, instruction_pointer), PREFIX_LENGTH = 7 };
    uint64_t gate = (uintptr_t)traced_gate_end;
    struct sock_filter filter[PREFIX_LENGTH + OBSERVE_FILTER_LIMIT] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, PLACE),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)gate, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, PLACE + sizeof(uint32_t)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)(gate >> 32), 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[5])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, TRACED_COOKIE, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const WarmRequest *request = &packet->request;
    memcpy(filter + PREFIX_LENGTH, packet->bytes + sizeof *request, request->filter_length * sizeof *filter);
    Observer observer = {packet->descriptors[WARM_OBSERVER], request->filter_flags,
                         .filter = {(unsigned short)(PREFIX_LENGTH + request->filter_length), filter}};
    const KnownPaths *known_paths =
        mmap(NULL, sizeof *known_paths, PROT_READ, MAP_SHARED, packet->descriptors[WARM_KNOWN_PATHS], 0);
    if (known_paths != MAP_FAILED && observe_install(&observer))
        traced.known_paths = known_paths;
}

bool traced_begin_job(int descriptor) {
    Journal *journal = mmap(NULL, sizeof *journal, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (journal == MAP_FAILED)
        return false;
    if (traced.known_paths) {
        journal->session = getpid();
        traced.journal = journal;
    } else {
        journal->untraced = true;
    }
    return true;
}

// Threads, forked children and signal handlers may all write at once.
bool traced_note(char kind, const char *path) {
    Journal *journal = traced.journal;
    if (!journal)
        return true;
    size_t length = path ? strnlen(path, PATH_MAX) : 0;
    if (!length || length == PATH_MAX ||
        (*path == '/' &&
         (kind != JOURNAL_LOOKS || !known_paths_has(traced.known_paths, known_paths_hash(path)))))
        return false;
    unsigned start = journal->used;
    do {
        if ((journal->closed && *path != '/') || start + length + 2 > JOURNAL_BYTES)
            return false;
    } while (!atomic_compare_exchange_weak(&journal->used, &start, start + (unsigned)length + 2));
    memcpy(journal->entries + start + 1, path, length + 1);
    __atomic_store_n(journal->entries + start, kind, __ATOMIC_RELEASE);
    return true;
}
