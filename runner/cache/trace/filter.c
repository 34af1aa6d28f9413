// Each job's process has the kernel compile the filter, so it is kept short: the allowed calls are bits in
// words.
#include "runner/cache/trace/filter.h"

#include "runner/cache/trace/calls.h"
#include "support/memory.h"

#include <assert.h>
#include <errno.h>
#include <sys/utsname.h>

enum {
    FILTER_WAIT_KILLABLE = 1 << 5,
    FILTER_LOAD = BPF_LD | BPF_W | BPF_ABS,
    FILTER_IF_EQUAL = BPF_JMP | BPF_JEQ | BPF_K,
};

// The instructions for one architecture end in "allow" and "report". Their jumps are written with these marks
// for targets, and resolved at the end.
enum { FILTER_TO_ALLOW = 253, FILTER_TO_REPORT, FILTER_TO_NEXT };

static void filter_emit_jump(struct sock_fprog *filter, unsigned code, size_t operand, size_t if_true,
                             size_t if_false) {
    assert(filter->len < OBSERVE_FILTER_LIMIT);
    filter->filter[filter->len++] =
        (struct sock_filter){(__u16)code, (__u8)if_true, (__u8)if_false, (__u32)operand};
}

static void filter_emit(struct sock_fprog *filter, unsigned code, size_t operand) {
    filter_emit_jump(filter, code, operand, 0, 0);
}

static void filter_resolve(__u8 *jump, size_t distance_to_allow) {
    if (*jump >= FILTER_TO_ALLOW)
        *jump = (__u8)(distance_to_allow + *jump - FILTER_TO_ALLOW);
}

// With the call's number in the accumulator, where any other call leaves it.
static void filter_emit_control(struct sock_fprog *filter, const CallControl *control) {
    size_t count = control->requests->count;
    filter_emit_jump(filter, FILTER_IF_EQUAL, (size_t)control->number, 0, count + 1);
    filter_emit(filter, FILTER_LOAD, offsetof(struct seccomp_data, args[1]));
    for (size_t i = 0; i < count; i++)
        filter_emit_jump(filter, FILTER_IF_EQUAL, control->requests->values[i], FILTER_TO_ALLOW,
                         i + 1 < count ? 0 : FILTER_TO_REPORT);
}

// With the call's number in the accumulator. Its bit goes in the index register.
static void filter_emit_words(struct sock_fprog *filter, const CallAllowance *allowance) {
    filter_emit(filter, BPF_ALU | BPF_AND | BPF_K, 31);
    filter_emit(filter, BPF_MISC | BPF_TAX, 0);
    filter_emit(filter, BPF_LD | BPF_IMM, 1);
    filter_emit(filter, BPF_ALU | BPF_LSH | BPF_X, 0);
    filter_emit(filter, BPF_MISC | BPF_TAX, 0);
    filter_emit(filter, FILTER_LOAD, offsetof(struct seccomp_data, nr));
    filter_emit(filter, BPF_ALU | BPF_RSH | BPF_K, 5);
    for (size_t i = 0; i < COUNT_OF(allowance->words); i++) {
        if (!allowance->words[i])
            continue;
        filter_emit_jump(filter, FILTER_IF_EQUAL, i, 0, 2);
        filter_emit(filter, BPF_MISC | BPF_TXA, 0);
        filter_emit_jump(filter, BPF_JMP | BPF_JSET | BPF_K, allowance->words[i], FILTER_TO_ALLOW,
                         FILTER_TO_REPORT);
    }
    filter_emit(filter, BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
}

static void filter_emit_architecture(struct sock_fprog *filter, unsigned architecture,
                                     bool allows_nondeterminism) {
    CallAllowance allowance = calls_allowed(architecture, allows_nondeterminism);
    size_t start = filter->len;
    filter_emit(filter, FILTER_LOAD, offsetof(struct seccomp_data, arch));
    filter_emit_jump(filter, FILTER_IF_EQUAL, architecture, 0, FILTER_TO_NEXT);
    filter_emit(filter, FILTER_LOAD, offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < allowance.control_count; i++)
        filter_emit_control(filter, &allowance.controls[i]);
    filter_emit_words(filter, &allowance);
    for (size_t i = start; i < filter->len; i++) {
        filter_resolve(&filter->filter[i].jt, filter->len - i - 1);
        filter_resolve(&filter->filter[i].jf, filter->len - i - 1);
    }
    filter_emit(filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    filter_emit(filter, BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
}

struct sock_fprog filter_make(struct sock_filter storage[OBSERVE_FILTER_LIMIT], bool allows_nondeterminism) {
    struct sock_fprog filter = {0, storage};
    // For each new filter the kernel tabulates the answer to every call, which costs a short job far more
    // than it saves. It gives up on one that looks at anything but the call's number.
    filter_emit(&filter, FILTER_LOAD, offsetof(struct seccomp_data, instruction_pointer));
    for (size_t i = 0; calls_architecture(i); i++)
        filter_emit_architecture(&filter, calls_architecture(i), allows_nondeterminism);
    filter_emit(&filter, BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    return filter;
}

static bool filter_kernel_is_from(const char *release) {
    struct utsname system;
    return uname(&system) == 0 && strverscmp(system.release, release) >= 0;
}

// The kernel checks the flags before it finds that there is no filter.
static bool filter_kernel_takes(unsigned flags) {
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, NULL) < 0 && errno == EFAULT;
}

bool filter_choose_flags(unsigned *flags) {
    // Without SPEC_ALLOW, some kernels slow a filtered process down with mitigations.
    *flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    if (filter_kernel_takes(*flags | FILTER_WAIT_KILLABLE))
        *flags |= FILTER_WAIT_KILLABLE;
    // Older kernels do not say when the last process of a filter has gone.
    return calls_architecture(0) && filter_kernel_is_from("5.9") && filter_kernel_takes(*flags);
}
