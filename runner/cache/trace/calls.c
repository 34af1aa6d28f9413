// The tables give both the seccomp filter and the meaning of what it reports. They say what is allowed, so a
// call that is in none of them, as are all of x32's, is reported and ends our knowledge of the job.
#include "runner/cache/trace/calls.h"

#include "support/memory.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <sys/ioctl.h>

// Newer architectures have only the calls that end in "at".
#if defined(__x86_64__)
#define CALLS_ARCHITECTURE AUDIT_ARCH_X86_64
#define OLD(name) #name, SYS_##name
#define ANY(name) #name, SYS_##name
#elif defined(__aarch64__)
#define CALLS_ARCHITECTURE AUDIT_ARCH_AARCH64
#define OLD(name) #name, CALL_NONE
#define ANY(name) #name, SYS_##name
#else
#define CALLS_ARCHITECTURE 0
#define OLD(name) #name, CALL_NONE
#define ANY(name) #name, CALL_NONE
#endif

#define I386(name) #name, CALL_NONE
#define NOTHING .operand_count = 0
#define PATH .operand_count = 1, .operands = {{CALL_NONE, 0}}
#define AT_PATH .operand_count = 1, .operands = {{0, 1}}
#define DESCRIPTOR .operand_count = 1, .operands = {{0, CALL_NONE}}
#define TWO_PATHS .operand_count = 2, .operands = {{CALL_NONE, 0}, {CALL_NONE, 1}}
#define TWO_AT_PATHS .operand_count = 2, .operands = {{0, 1}, {2, 3}}

typedef struct CallName {
    const char *name;
    int native, i386;
} CallName;

// clang-format off
// They tell a job nothing that can change while its key and its inputs stay the same.
static const CallName HARMLESS[] = {
    // Descriptors, which came from the runner or from a call that we have seen
    {ANY(read), 3}, {ANY(write), 4}, {ANY(readv), 145}, {ANY(writev), 146}, {ANY(pread64), 180},
    {ANY(pwrite64), 181}, {ANY(preadv), 333}, {ANY(pwritev), 334}, {ANY(preadv2), 378}, {ANY(pwritev2), 379},
    {ANY(lseek), 19}, {I386(_llseek), 140}, {ANY(close), 6}, {ANY(close_range), 436}, {ANY(dup), 41},
    {OLD(dup2), 63}, {ANY(dup3), 330}, {ANY(fstat), 108}, {I386(fstat64), 197}, {ANY(fstatfs), 100},
    {I386(fstatfs64), 269}, {ANY(ftruncate), 93}, {I386(ftruncate64), 194}, {ANY(fallocate), 324},
    {ANY(fsync), 118}, {ANY(fdatasync), 148}, {ANY(fadvise64), 250}, {I386(fadvise64_64), 272},
    {ANY(readahead), 225}, {ANY(sendfile), 187}, {I386(sendfile64), 239}, {ANY(copy_file_range), 377},
    {ANY(splice), 313}, {OLD(pipe), 42}, {ANY(pipe2), 331}, {ANY(eventfd2), 328}, {ANY(memfd_create), 356},
    {ANY(sendto), 369}, {ANY(sendmsg), 370}, {ANY(recvmsg), 372},
    // Memory
    {ANY(brk), 45}, {ANY(mmap), 90}, {I386(mmap2), 192}, {ANY(munmap), 91}, {ANY(mremap), 163},
    {ANY(mprotect), 125}, {ANY(madvise), 219}, {ANY(msync), 144}, {ANY(mlock), 150}, {ANY(munlock), 151},
    {ANY(membarrier), 375}, {ANY(get_mempolicy), 275}, {ANY(set_mempolicy), 276}, {ANY(mbind), 274},
    // Signals
    {ANY(rt_sigaction), 174}, {ANY(rt_sigprocmask), 175}, {ANY(rt_sigpending), 176}, {I386(sigaction), 67},
    {I386(sigprocmask), 126}, {ANY(sigaltstack), 186}, {ANY(restart_syscall), 0},
    // The process itself
    {ANY(exit), 1}, {ANY(exit_group), 252}, {ANY(wait4), 114}, {ANY(waitid), 284}, {I386(waitpid), 7},
    {ANY(futex), 240}, {I386(futex_time64), 422}, {ANY(sched_yield), 158}, {ANY(set_tid_address), 258},
    {ANY(set_robust_list), 311}, {ANY(rseq), 386}, {OLD(arch_prctl), 384}, {OLD(set_thread_area), 243},
    {OLD(get_thread_area), 244}, {OLD(modify_ldt), 123}, {ANY(prctl), 172}, {ANY(getcwd), 183},
    {ANY(umask), 60}, {ANY(personality), 136}, {ANY(getrlimit), 76}, {I386(ugetrlimit), 191},
    {ANY(setrlimit), 75}, {ANY(prlimit64), 340}, {ANY(seccomp), 354}, {ANY(landlock_create_ruleset), 444},
    {ANY(landlock_add_rule), 445}, {ANY(landlock_restrict_self), 446},
    // The user and the kernel, which are in every key, and the machine's size
    {ANY(getuid), 24}, {ANY(geteuid), 49}, {ANY(getgid), 47}, {ANY(getegid), 50}, {I386(getuid32), 199},
    {I386(geteuid32), 201}, {I386(getgid32), 200}, {I386(getegid32), 202}, {ANY(getresuid), 165},
    {ANY(getresgid), 171}, {ANY(uname), 122}, {ANY(sysinfo), 116}, {ANY(sched_getaffinity), 242},
    {"map_shadow_stack", 453, 453}, {"mseal", 462, 462},
};

// Their results differ from run to run. Tools and emulators make them without any effect on their work.
static const CallName NONDETERMINISTIC[] = {
    // Clocks
    {ANY(clock_gettime), 265}, {I386(clock_gettime64), 403}, {ANY(clock_getres), 266},
    {ANY(gettimeofday), 78}, {OLD(time), 13}, {ANY(times), 43}, {ANY(getrusage), 77},
    // Timers, and waits that one may end
    {OLD(alarm), 27}, {ANY(setitimer), 104}, {ANY(getitimer), 105}, {ANY(timer_create), 259},
    {ANY(timer_settime), 260}, {ANY(timer_delete), 263}, {ANY(nanosleep), 162}, {ANY(clock_nanosleep), 267},
    {I386(clock_nanosleep_time64), 407}, {OLD(pause), 29}, {ANY(rt_sigsuspend), 179}, {OLD(poll), 168},
    {ANY(ppoll), 309}, {OLD(select), 82}, {I386(_newselect), 142}, {ANY(pselect6), 308},
    // Threads and other processes
    {ANY(clone), 120}, {ANY(clone3), 435}, {OLD(fork), 2}, {OLD(vfork), 190}, {ANY(kill), 37},
    {ANY(tkill), 238}, {ANY(tgkill), 270}, {ANY(ptrace), 26},
    // What the scheduler has chosen
    {ANY(getpid), 20}, {ANY(gettid), 224}, {ANY(getppid), 64}, {ANY(getpgid), 132}, {OLD(getpgrp), 65},
    {ANY(getsid), 147}, {ANY(getcpu), 318}, {ANY(getpriority), 96}, {ANY(sched_getparam), 155},
    {ANY(sched_getscheduler), 157}, {ANY(mincore), 218},
};
// clang-format on

// Harmless with these values of their second argument. Others ask about locks, or about a file's attributes.
#define CALLS_TCGETS2 0x802c542aU
#define CALLS_FICLONE 0x40049409U // as cp copies between two files that it has opened
static const struct {
    CallName call;
    CallRequests requests;
} CONTROLS[] = {
    {{ANY(ioctl), 54}, {6, {TCGETS, CALLS_TCGETS2, TIOCGWINSZ, FIOCLEX, FIONCLEX, CALLS_FICLONE}}},
    {{ANY(fcntl), 55}, {6, {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL}}},
    {{I386(fcntl64), 221}, {6, {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL}}},
};

// The commonest come first.
static const Call CALLS[] = {
    {ANY(openat), 295, CALL_OPENS, AT_PATH},
    {ANY(newfstatat), 300, CALL_LOOKS, AT_PATH},
    {OLD(readlink), 85, CALL_LOOKS, PATH},
    {OLD(access), 33, CALL_LOOKS, PATH},
    {ANY(statx), 383, CALL_LOOKS, AT_PATH},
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
    {I386(readdir), 89, CALL_LISTS, DESCRIPTOR},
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
    {ANY(fchmod), 94, CALL_WRITES, DESCRIPTOR},
    {ANY(fchown), 207, CALL_WRITES, DESCRIPTOR},
    {OLD(rename), 38, CALL_WRITES, TWO_PATHS},
    {OLD(link), 9, CALL_WRITES, TWO_PATHS},
    {ANY(renameat), 302, CALL_WRITES, TWO_AT_PATHS},
    {ANY(renameat2), 353, CALL_WRITES, TWO_AT_PATHS},
    {ANY(linkat), 303, CALL_WRITES, TWO_AT_PATHS},
    {ANY(rt_sigreturn), 173, CALL_RESUMES, NOTHING},
    {I386(sigreturn), 119, CALL_RESUMES, NOTHING},
    {ANY(setsid), 66, CALL_DETACHES, NOTHING},
    {ANY(setpgid), 57, CALL_DETACHES, NOTHING},
    {ANY(getrandom), 355, CALL_READS_RANDOM, NOTHING},
    // These are here only for their names. Through a link of its own, a job would reach any file by a name
    // inside its directory.
    {OLD(symlink), 83, CALL_ESCAPES, NOTHING},
    {ANY(symlinkat), 304, CALL_ESCAPES, NOTHING},
    {ANY(socket), 359, CALL_ESCAPES, NOTHING},
    {I386(socketcall), 102, CALL_ESCAPES, NOTHING},
    {ANY(getxattr), 229, CALL_ESCAPES, NOTHING},
    {ANY(lgetxattr), 230, CALL_ESCAPES, NOTHING},
    {ANY(fgetxattr), 231, CALL_ESCAPES, NOTHING},
    {ANY(ioctl), 54, CALL_ESCAPES, NOTHING},
    {ANY(fcntl), 55, CALL_ESCAPES, NOTHING},
    {I386(fcntl64), 221, CALL_ESCAPES, NOTHING},
};

unsigned calls_architecture(size_t index) {
    const unsigned architectures[] = {CALLS_ARCHITECTURE, AUDIT_ARCH_I386, 0};
    return architectures[index];
}

static int calls_number(int native, int i386, unsigned architecture) {
    return architecture == CALLS_ARCHITECTURE ? native : architecture == AUDIT_ARCH_I386 ? i386 : CALL_NONE;
}

static void calls_allow(CallAllowance *allowance, int number) {
    if (number != CALL_NONE)
        allowance->words[number / 32] |= UINT32_C(1) << number % 32;
}

CallAllowance calls_allowed(unsigned architecture, bool allows_nondeterminism) {
    CallAllowance allowance = {0};
    for (const CallName *call = HARMLESS; call < HARMLESS + COUNT_OF(HARMLESS); call++)
        calls_allow(&allowance, calls_number(call->native, call->i386, architecture));
    for (const CallName *call = NONDETERMINISTIC;
         allows_nondeterminism && call < NONDETERMINISTIC + COUNT_OF(NONDETERMINISTIC); call++)
        calls_allow(&allowance, calls_number(call->native, call->i386, architecture));
    for (const Call *call = CALLS; allows_nondeterminism && call < CALLS + COUNT_OF(CALLS); call++)
        if (call->effect == CALL_READS_RANDOM)
            calls_allow(&allowance, calls_number(call->native, call->i386, architecture));
    for (size_t i = 0; i < COUNT_OF(CONTROLS); i++) {
        int number = calls_number(CONTROLS[i].call.native, CONTROLS[i].call.i386, architecture);
        if (number != CALL_NONE)
            allowance.controls[allowance.control_count++] = (CallControl){number, &CONTROLS[i].requests};
    }
    return allowance;
}

Call calls_find(const struct seccomp_data *data) {
    for (const Call *call = CALLS; data->nr != CALL_NONE && call < CALLS + COUNT_OF(CALLS); call++)
        if (calls_number(call->native, call->i386, data->arch) == data->nr)
            return *call;
    for (const CallName *call = NONDETERMINISTIC;
         data->nr != CALL_NONE && call < NONDETERMINISTIC + COUNT_OF(NONDETERMINISTIC); call++)
        if (calls_number(call->native, call->i386, data->arch) == data->nr)
            return (Call){call->name, .effect = CALL_VARIES};
    return (Call){.effect = CALL_ESCAPES};
}
