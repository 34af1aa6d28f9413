// One table gives both the seccomp filter and the meaning of what it reports.
#include "runner/cache/calls.h"

#include "support/memory.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <string.h>
#include <sys/utsname.h>

bool calls_kernel_is_from(const char *release) {
    struct utsname system;
    return uname(&system) == 0 && strverscmp(system.release, release) >= 0;
}

// Newer architectures have only the calls that end in "at".
#if defined(__x86_64__)
#define CALLS_ARCHITECTURE AUDIT_ARCH_X86_64
#define OLD(name) #name, SYS_##name
#elif defined(__aarch64__)
#define CALLS_ARCHITECTURE AUDIT_ARCH_AARCH64
#define OLD(name) #name, CALL_NONE
#endif

#ifdef CALLS_ARCHITECTURE

#define ANY(name) #name, SYS_##name
#define I386(name) #name, CALL_NONE
#define NOTHING .operand_count = 0
#define PATH .operand_count = 1, .operands = {{CALL_NONE, 0}}
#define AT_PATH .operand_count = 1, .operands = {{0, 1}}
#define DESCRIPTOR .operand_count = 1, .operands = {{0, CALL_NONE}}
#define TWO_PATHS .operand_count = 2, .operands = {{CALL_NONE, 0}, {CALL_NONE, 1}}
#define TWO_AT_PATHS .operand_count = 2, .operands = {{0, 1}, {2, 3}}

enum {
    CALLS_FIRST_UNKNOWN = 463, // from here on they take paths again, and so may any that is yet to come
    CALLS_WAIT_KILLABLE = 1 << 5,
};

// The commonest come first.
static const Call CALLS[] = {
    {ANY(openat), 295, CALL_OPENS, AT_PATH},
    {ANY(newfstatat), 300, CALL_LOOKS, AT_PATH, .empty_path_flags = 3},
    {OLD(readlink), 85, CALL_LOOKS, PATH},
    {OLD(access), 33, CALL_LOOKS, PATH},
    {ANY(statx), 383, CALL_LOOKS, AT_PATH, .empty_path_flags = 2},
    {OLD(open), 5, CALL_OPENS, PATH},
    {OLD(stat), 106, CALL_LOOKS, PATH},
    {OLD(lstat), 107, CALL_LOOKS, PATH},
    {I386(stat64), 195, CALL_LOOKS, PATH},
    {I386(lstat64), 196, CALL_LOOKS, PATH},
    {ANY(statfs), 99, CALL_LOOKS, PATH},
    {I386(statfs64), 268, CALL_LOOKS, PATH},
    {ANY(readlinkat), 305, CALL_LOOKS, AT_PATH},
    {ANY(faccessat), 307, CALL_LOOKS, AT_PATH},
    {ANY(faccessat2), 439, CALL_LOOKS, AT_PATH},
    {ANY(execve), 11, CALL_EXECUTES, PATH},
    {ANY(execveat), 358, CALL_EXECUTES, AT_PATH},
    {ANY(getdents64), 220, CALL_LISTS, DESCRIPTOR},
    {OLD(getdents), 141, CALL_LISTS, DESCRIPTOR},
    {ANY(chdir), 12, CALL_MOVES, PATH},
    {ANY(fchdir), 133, CALL_MOVES, DESCRIPTOR},
    {OLD(creat), 8, CALL_WRITES, PATH},
    {OLD(unlink), 10, CALL_WRITES, PATH},
    {OLD(mkdir), 39, CALL_WRITES, PATH},
    {OLD(rmdir), 40, CALL_WRITES, PATH},
    {OLD(mknod), 14, CALL_WRITES, PATH},
    {OLD(chmod), 15, CALL_WRITES, PATH},
    {OLD(chown), 212, CALL_WRITES, PATH},
    {OLD(lchown), 198, CALL_WRITES, PATH},
    {OLD(utime), 30, CALL_WRITES, PATH},
    {OLD(utimes), 271, CALL_WRITES, PATH},
    {ANY(truncate), 92, CALL_WRITES, PATH},
    {I386(truncate64), 193, CALL_WRITES, PATH},
    {ANY(unlinkat), 301, CALL_WRITES, AT_PATH},
    {ANY(mkdirat), 296, CALL_WRITES, AT_PATH},
    {ANY(mknodat), 297, CALL_WRITES, AT_PATH},
    {ANY(fchmodat), 306, CALL_WRITES, AT_PATH},
    {"fchmodat2", 452, 452, CALL_WRITES, AT_PATH},
    {ANY(fchownat), 298, CALL_WRITES, AT_PATH},
    {OLD(futimesat), 299, CALL_WRITES, AT_PATH},
    {ANY(utimensat), 320, CALL_WRITES, AT_PATH},
    {I386(utimensat_time64), 412, CALL_WRITES, AT_PATH},
    {OLD(rename), 38, CALL_WRITES, TWO_PATHS},
    {OLD(link), 9, CALL_WRITES, TWO_PATHS},
    {ANY(renameat), 302, CALL_WRITES, TWO_AT_PATHS},
    {ANY(renameat2), 353, CALL_WRITES, TWO_AT_PATHS},
    {ANY(linkat), 303, CALL_WRITES, TWO_AT_PATHS},
    {ANY(rt_sigreturn), 173, CALL_RESUMES, NOTHING},
    {I386(sigreturn), 119, CALL_RESUMES, NOTHING},
    {ANY(setsid), 66, CALL_DETACHES, NOTHING},
    {ANY(setpgid), 57, CALL_DETACHES, NOTHING},
    // Through a link of its own, a job would reach any file by a name inside its directory.
    {OLD(symlink), 83, CALL_ESCAPES, NOTHING},
    {ANY(symlinkat), 304, CALL_ESCAPES, NOTHING},
    {ANY(openat2), 437, CALL_ESCAPES, NOTHING},
    {ANY(open_by_handle_at), 342, CALL_ESCAPES, NOTHING},
    {ANY(getxattr), 229, CALL_ESCAPES, NOTHING},
    {ANY(lgetxattr), 230, CALL_ESCAPES, NOTHING},
    {ANY(listxattr), 232, CALL_ESCAPES, NOTHING},
    {ANY(llistxattr), 233, CALL_ESCAPES, NOTHING},
    {ANY(setxattr), 226, CALL_ESCAPES, NOTHING},
    {ANY(lsetxattr), 227, CALL_ESCAPES, NOTHING},
    {ANY(removexattr), 235, CALL_ESCAPES, NOTHING},
    {ANY(lremovexattr), 236, CALL_ESCAPES, NOTHING},
    {ANY(inotify_add_watch), 292, CALL_ESCAPES, NOTHING},
    {ANY(name_to_handle_at), 341, CALL_ESCAPES, NOTHING},
    {ANY(socket), 359, CALL_ESCAPES, NOTHING},
    {I386(socketcall), 102, CALL_ESCAPES, NOTHING},
    {I386(ipc), 117, CALL_ESCAPES, NOTHING},
    {ANY(shmget), 395, CALL_ESCAPES, NOTHING},
    {ANY(semget), 393, CALL_ESCAPES, NOTHING},
    {ANY(msgget), 399, CALL_ESCAPES, NOTHING},
    {ANY(mq_open), 277, CALL_ESCAPES, NOTHING},
    {ANY(io_uring_setup), 425, CALL_ESCAPES, NOTHING},
    {ANY(chroot), 61, CALL_ESCAPES, NOTHING},
    {ANY(mount), 21, CALL_ESCAPES, NOTHING},
    {ANY(unshare), 310, CALL_ESCAPES, NOTHING},
    {ANY(setns), 346, CALL_ESCAPES, NOTHING},
};

static int calls_number(const Call *call, unsigned architecture) {
    return architecture == CALLS_ARCHITECTURE ? call->native
           : architecture == AUDIT_ARCH_I386  ? call->i386
                                              : CALL_NONE;
}

const Call *calls_find(const struct seccomp_data *data) {
    for (const Call *call = CALLS; data->nr != CALL_NONE && call < CALLS + COUNT_OF(CALLS); call++)
        if (calls_number(call, data->arch) == data->nr)
            return call;
    return NULL;
}

static void calls_emit(struct sock_fprog *filter, unsigned code, size_t operand, size_t if_true,
                       size_t if_false) {
    assert(filter->len < OBSERVE_FILTER_LIMIT);
    filter->filter[filter->len++] =
        (struct sock_filter){(__u16)code, (__u8)if_true, (__u8)if_false, (__u32)operand};
}

// The instructions for one architecture end in "allow" and "report". Their jumps are written with these marks
// for targets, and resolved at the end.
enum { CALLS_TO_ALLOW = 253, CALLS_TO_REPORT, CALLS_TO_NEXT };

static void calls_resolve(__u8 *jump, size_t distance_to_allow) {
    if (*jump >= CALLS_TO_ALLOW)
        *jump = (__u8)(distance_to_allow + *jump - CALLS_TO_ALLOW);
}

static void calls_emit_architecture(struct sock_fprog *filter, unsigned architecture) {
    const unsigned load = BPF_LD | BPF_W | BPF_ABS, if_equal = BPF_JMP | BPF_JEQ | BPF_K;
    size_t start = filter->len;
    calls_emit(filter, load, offsetof(struct seccomp_data, arch), 0, 0);
    calls_emit(filter, if_equal, architecture, 0, CALLS_TO_NEXT);
    calls_emit(filter, load, offsetof(struct seccomp_data, nr), 0, 0);
    for (const Call *call = CALLS; call < CALLS + COUNT_OF(CALLS); call++) {
        int number = calls_number(call, architecture);
        if (number != CALL_NONE && !call->empty_path_flags) {
            calls_emit(filter, if_equal, (size_t)number, CALLS_TO_REPORT, 0);
        } else if (number != CALL_NONE) {
            calls_emit(filter, if_equal, (size_t)number, 0, 2);
            calls_emit(filter, load,
                       offsetof(struct seccomp_data, args) + sizeof(__u64) * (size_t)call->empty_path_flags,
                       0, 0);
            calls_emit(filter, BPF_JMP | BPF_JSET | BPF_K, AT_EMPTY_PATH, CALLS_TO_ALLOW, CALLS_TO_REPORT);
        }
    }
    calls_emit(filter, BPF_JMP | BPF_JGE | BPF_K, CALLS_FIRST_UNKNOWN, CALLS_TO_REPORT, CALLS_TO_ALLOW);
    for (size_t i = start; i < filter->len; i++) {
        calls_resolve(&filter->filter[i].jt, filter->len - i - 1);
        calls_resolve(&filter->filter[i].jf, filter->len - i - 1);
    }
    calls_emit(filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);
    calls_emit(filter, BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF, 0, 0);
}

// The kernel checks the flags before it finds that there is no filter.
static bool calls_kernel_takes(unsigned flags) {
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, NULL) < 0 && errno == EFAULT;
}

bool calls_prepare(Observer *observer, struct sock_filter storage[OBSERVE_FILTER_LIMIT]) {
    // Without SPEC_ALLOW, some kernels slow a filtered process down with mitigations.
    observer->flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    if (calls_kernel_takes(observer->flags | CALLS_WAIT_KILLABLE))
        observer->flags |= CALLS_WAIT_KILLABLE;
    observer->filter = (struct sock_fprog){0, storage};
    // For each new filter the kernel tabulates the answer to every call, which costs a short job far more
    // than it saves. It gives up on one that looks at anything but the call's number.
    calls_emit(&observer->filter, BPF_LD | BPF_W | BPF_ABS,
               offsetof(struct seccomp_data, instruction_pointer), 0, 0);
    calls_emit_architecture(&observer->filter, CALLS_ARCHITECTURE);
    calls_emit_architecture(&observer->filter, AUDIT_ARCH_I386);
    calls_emit(&observer->filter, BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF, 0, 0);
    // Older kernels do not say when the last process of a filter has gone.
    return calls_kernel_is_from("5.9") && calls_kernel_takes(observer->flags);
}

#else

const Call *calls_find(const struct seccomp_data *data) {
    (void)data;
    return NULL;
}

bool calls_prepare(Observer *observer, struct sock_filter storage[OBSERVE_FILTER_LIMIT]) {
    (void)observer, (void)storage;
    return false;
}

#endif
