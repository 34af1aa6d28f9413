// newlib's <sys/signal.h>, with the members and flags of POSIX's sigaction. The function is not defined, but
// a test that needs it must compile, so that it is told apart when it is linked.
#ifndef _SANDBOX_SYS_SIGNAL_H
#define _SANDBOX_SYS_SIGNAL_H

#include <sys/cdefs.h>
#include <sys/types.h>

#if __POSIX_VISIBLE < 199309
#include_next <sys/signal.h>
#else

#define sigaction __newlib_sigaction
#define siginfo_t __newlib_siginfo_t
#include_next <sys/signal.h>
#undef sigaction
#undef siginfo_t

#define SA_SIGINFO 0x02
#define SA_ONSTACK 0x04
#define SA_RESTART 0x08
#define SA_NODEFER 0x10
#define SA_RESETHAND 0x20
#define SA_NOCLDWAIT 0x40

typedef struct {
    int si_signo, si_code, si_errno, si_status;
    pid_t si_pid;
    uid_t si_uid;
    void *si_addr;
    union sigval si_value;
} siginfo_t;

struct sigaction {
    _sig_func_ptr sa_handler;
    void (*sa_sigaction)(int, siginfo_t *, void *);
    sigset_t sa_mask;
    int sa_flags;
};

__BEGIN_DECLS
int sigaction(int, const struct sigaction *, struct sigaction *);
__END_DECLS

#endif
#endif
