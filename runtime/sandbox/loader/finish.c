#include "runtime/sandbox/loader/finish.h"

#include "runtime/sandbox/ending.h"

#include <stdio.h>
#include <unistd.h>

static void finish_print(FinishKind kind, const char *message) {
    const char *prefix = kind == FINISH_SIGNAL    ? SANDBOX_FAULT_PREFIX
                         : kind == FINISH_REFUSED ? SANDBOX_REFUSED_PREFIX
                                                  : SANDBOX_TROUBLE_PREFIX;
    char line[4096];
    int length = snprintf(line, sizeof line, "%s%.4000s\n", prefix, message);
    (void)!write(STDERR_FILENO, line, (size_t)length);
}

FINISH_IN_HANDLER static _Noreturn void finish_by_signal(int number) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
    raise(number);
    _exit(128 + number); // the first process of a namespace cannot signal itself
}

FINISH_IN_HANDLER void finish(const Finish *how, FinishKind kind, int code, const char *message) {
    if (message)
        finish_print(kind, message);
    if (how->channel >= 0) {
        FinishReport report = {(uint8_t)kind, (uint8_t)code};
        _exit(write(how->channel, &report, sizeof report) == sizeof report ? 0 : SANDBOX_TROUBLE_STATUS);
    }
    if (kind == FINISH_EXIT)
        _exit(code);
    if (kind == FINISH_SIGNAL)
        finish_by_signal(code);
    if (how->signals_failures)
        finish_by_signal(kind == FINISH_REFUSED ? SANDBOX_REFUSED_SIGNAL : SANDBOX_TROUBLE_SIGNAL);
    _exit(kind == FINISH_REFUSED ? SANDBOX_REFUSED_STATUS : SANDBOX_TROUBLE_STATUS);
}
