// The filter is written out here, without libseccomp, since the ARM loader is cross-compiled and start-up
// time counts.
#include "runtime/sandbox/loader/confine.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CONFINE_FIRST_RIGHTS = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1,
    CONFINE_REFER = 1 << 13,    // from Landlock's version 2
    CONFINE_TRUNCATE = 1 << 14, // from 3
    CONFINE_READING = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    // Links are made only by moving them.
    CONFINE_WRITING = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                      LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                      LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM | CONFINE_REFER |
                      CONFINE_TRUNCATE,
};

static bool confine_files(const Grants *grants) {
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 1)
        return true;
    uint64_t rights =
        CONFINE_FIRST_RIGHTS | (version >= 2 ? CONFINE_REFER : 0) | (version >= 3 ? CONFINE_TRUNCATE : 0);
    struct landlock_ruleset_attr handled = {.handled_access_fs = rights};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    bool is_done = rules >= 0;
    VECTOR_EACH (grant, &grants->list) {
        struct landlock_path_beneath_attr rule = {
            rights & (CONFINE_READING | (grant->is_writable ? CONFINE_WRITING : 0)), grant->descriptor};
        is_done = is_done && syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
    }
    return is_done && syscall(SYS_landlock_restrict_self, rules, 0) == 0 && close(rules) == 0;
}

// clang-format off
#if defined(__x86_64__)
#define CONFINE_ARCHITECTURE AUDIT_ARCH_X86_64
#define CONFINE_FCNTL SYS_fcntl
#define CONFINE_OWN_CALLS SYS_lseek, SYS_ftruncate, SYS_fstat, SYS_newfstatat, SYS_fstatfs
#elif defined(__arm__)
#define CONFINE_ARCHITECTURE AUDIT_ARCH_ARM
#define CONFINE_FCNTL SYS_fcntl64
#define CONFINE_OWN_CALLS \
    SYS__llseek, SYS_ftruncate64, SYS_fstat64, SYS_fstatat64, SYS_statx, SYS_fstatfs64, SYS_clock_gettime64
#endif

#ifdef CONFINE_ARCHITECTURE

static const unsigned CONFINE_CALLS[] = {
    SYS_write, SYS_read, SYS_clock_gettime, SYS_close, SYS_openat, SYS_readlinkat, SYS_unlinkat, SYS_renameat,
    SYS_mkdirat, CONFINE_OWN_CALLS,
    // For ending
    SYS_exit_group, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_sigaltstack, SYS_getpid, SYS_gettid,
};
// clang-format on

// Allowed only if the argument's low half, under the mask, has this value.
typedef struct ConfineCondition {
    unsigned call, argument, mask, value;
} ConfineCondition;

enum {
    CONFINE_FILTER_LIMIT = 80,
    CONFINE_LOAD = BPF_LD | BPF_W | BPF_ABS,
    CONFINE_IF = BPF_JMP | BPF_JEQ | BPF_K
};

static void confine_emit(struct sock_fprog *filter, unsigned code, size_t operand, size_t if_true,
                         size_t if_false) {
    assert(filter->len < CONFINE_FILTER_LIMIT);
    filter->filter[filter->len++] = (struct sock_filter){code, if_true, if_false, operand};
}

static void confine_emit_conditions(struct sock_fprog *filter) {
    const ConfineCondition conditions[] = {
        {SYS_mprotect, 2, PROT_EXEC, 0},
        {SYS_madvise, 2, ~0U, MADV_DONTNEED},
        {SYS_ioctl, 1, ~0U, TCGETS},
        {CONFINE_FCNTL, 1, ~0U, F_DUPFD_CLOEXEC},
        {SYS_tgkill, 0, ~0U, (unsigned)getpid()},
    };
    for (const ConfineCondition *condition = conditions; condition < conditions + COUNT_OF(conditions);
         condition++) {
        confine_emit(filter, CONFINE_IF, condition->call, 0, 5);
        confine_emit(filter, CONFINE_LOAD, offsetof(struct seccomp_data, args) + 8 * condition->argument, 0,
                     0);
        confine_emit(filter, BPF_ALU | BPF_AND | BPF_K, condition->mask, 0, 0);
        confine_emit(filter, CONFINE_IF, condition->value, 0, 1);
        confine_emit(filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);
        confine_emit(filter, BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS, 0, 0);
    }
}

static bool confine_calls(void) {
    struct sock_filter storage[CONFINE_FILTER_LIMIT];
    struct sock_fprog filter = {0, storage};
    // This load stops the kernel from tabulating the answer to every call, which costs more than it saves.
    confine_emit(&filter, CONFINE_LOAD, offsetof(struct seccomp_data, instruction_pointer), 0, 0);
    confine_emit(&filter, CONFINE_LOAD, offsetof(struct seccomp_data, arch), 0, 0);
    confine_emit(&filter, CONFINE_IF, CONFINE_ARCHITECTURE, 1, 0);
    confine_emit(&filter, BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS, 0, 0);
    confine_emit(&filter, CONFINE_LOAD, offsetof(struct seccomp_data, nr), 0, 0);
    confine_emit_conditions(&filter);
    for (size_t i = 0; i < COUNT_OF(CONFINE_CALLS); i++)
        confine_emit(&filter, CONFINE_IF, CONFINE_CALLS[i], COUNT_OF(CONFINE_CALLS) - i, 0);
    confine_emit(&filter, BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS, 0, 0);
    confine_emit(&filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);
    // Without SPEC_ALLOW, some kernels slow a filtered process down with mitigations.
    if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter) == 0)
        return true;
#ifdef __arm__
    return errno == ENOSYS; // qemu, whose own calls a filter would stop
#else
    return false;
#endif
}

#else

static bool confine_calls(void) {
    errno = ENOSYS;
    return false;
}

#endif

bool confine_process(const Grants *grants, Error *error) {
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return error_set_system(error, "cannot give up privileges: prctl");
    if (!confine_files(grants))
        return error_set_system(error,
                                "cannot confine the loader to the directories that it was given: Landlock");
    return confine_calls() ||
           error_set_system(error, "the sandbox needs a kernel with CONFIG_SECCOMP_FILTER: seccomp");
}
