// The handler never returns, and has a stack of its own: the program's stack pointer may be anywhere.
#include "runtime/sandbox/loader/fault.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { FAULT_STACK_BYTES = 256 << 10 };

static const int FAULT_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};

static uintptr_t fault_counter(const ucontext_t *context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__arm__)
    return context->uc_mcontext.arm_pc;
#else
    (void)context;
    return 0;
#endif
}

static void fault_describe_cause(const FaultWatch *watch, const siginfo_t *signal, char *text, size_t size) {
    uint64_t address = (uintptr_t)signal->si_addr - watch->space->base;
    if (signal->si_code <= 0)
        snprintf(text, size, ", sent by another process");
    else if (signal->si_signo != SIGSEGV && signal->si_signo != SIGBUS)
        *text = '\0';
    else if (signal->si_code == SI_KERNEL)
        snprintf(text, size, ": a halt, a misaligned vector, or an address beyond the sandbox");
    else if (address >= watch->space_bytes)
        snprintf(text, size, ", accessing a guard outside the sandbox");
    else
        snprintf(text, size, ", accessing 0x%" PRIx64 "%s", address,
                 space_is_below_stack(watch->space, address) ? ": the stack is exhausted" : "");
}

// The watch lies at the bottom of the handler's stack.
FINISH_IN_HANDLER static void fault_handle(int number, siginfo_t *signal, void *untyped) {
    const ucontext_t *context = untyped;
    const FaultWatch *watch = context->uc_stack.ss_sp;
    char cause[96], message[160];
    if (!watch->is_inside) {
        snprintf(message, sizeof message, "SIG%s in the loader itself", sigabbrev_np(number));
        finish(watch->how, FINISH_TROUBLE, 0, message);
    }
    fault_describe_cause(watch, signal, cause, sizeof cause);
    snprintf(message, sizeof message, "SIG%s at 0x%" PRIx32 "%s", sigabbrev_np(number),
             (uint32_t)(fault_counter(context) - watch->space->base), cause);
    finish(watch->how, FINISH_SIGNAL, number, message);
}

FaultWatch *fault_watch(const Space *space, ProgramTarget target, const Finish *how, Error *error) {
    FaultWatch *watch =
        mmap(NULL, FAULT_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    bool is_set = watch != MAP_FAILED &&
                  sigaltstack(&(stack_t){.ss_sp = watch, .ss_size = FAULT_STACK_BYTES}, NULL) == 0;
    if (is_set)
        *watch = (FaultWatch){space, how, program_targets[target].space_bytes, false};
    struct sigaction action = {.sa_sigaction = fault_handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(FAULT_SIGNALS); i++)
        sigaddset(&action.sa_mask, FAULT_SIGNALS[i]);
    for (size_t i = 0; i < COUNT_OF(FAULT_SIGNALS); i++)
        is_set = is_set && sigaction(FAULT_SIGNALS[i], &action, NULL) == 0;
    if (is_set && sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL) == 0)
        return watch;
    error_set_system(error, "cannot catch the program's faults");
    return NULL;
}
