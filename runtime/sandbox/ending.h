// How tcrun-sandbox ends, for the programs that start it.
//
//   The program exits          its status
//   It aborts                  SIGABRT
//   It faults                  SIGSEGV, SIGBUS, SIGILL, SIGFPE or SIGTRAP, after a line with the address
//   The validator refuses it   SANDBOX_REFUSED_STATUS, after a line with the address and the rule
//   The loader has trouble     SANDBOX_TROUBLE_STATUS, after a line that says why
//
// A program can exit with those two statuses too. With --signal-failures, the last two cases end by the
// signals below, which no program can cause: every exit status is then the program's own.
#ifndef RUNTIME_SANDBOX_ENDING_H
#define RUNTIME_SANDBOX_ENDING_H

#include <signal.h>

enum {
    SANDBOX_TROUBLE_STATUS = 125,
    SANDBOX_REFUSED_STATUS = 126,
    SANDBOX_REFUSED_SIGNAL = SIGUSR1,
    SANDBOX_TROUBLE_SIGNAL = SIGUSR2,
};

// The lines, on standard error, start with these.
#define SANDBOX_FAULT_PREFIX "tcrun-sandbox: fault: "
#define SANDBOX_REFUSED_PREFIX "tcrun-sandbox: refused: "
#define SANDBOX_TROUBLE_PREFIX "tcrun-sandbox: error: "

#endif
