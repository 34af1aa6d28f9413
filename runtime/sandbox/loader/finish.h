// Ending the process, in the ways that runtime/sandbox/ending.h lists. Safe in a signal handler.
#ifndef RUNTIME_SANDBOX_LOADER_FINISH_H
#define RUNTIME_SANDBOX_LOADER_FINISH_H

#include <stdbool.h>
#include <stdint.h>

typedef enum FinishKind { FINISH_EXIT, FINISH_SIGNAL, FINISH_REFUSED, FINISH_TROUBLE } FinishKind;

typedef struct Finish {
    bool signals_failures;
    // Under an emulator, a pipe that takes the FinishReport, since the emulator has statuses of its own. Else
    // -1.
    int channel;
} Finish;

typedef struct FinishReport {
    uint8_t kind, code;
} FinishReport;

// For the callers of functions that never return, on a signal's stack. There ASan would first allocate, which
// the seccomp filter forbids.
#define FINISH_IN_HANDLER __attribute__((no_sanitize_address))

// `code` is the status or the signal. `message` may be NULL; it is printed after the kind's prefix.
_Noreturn void finish(const Finish *how, FinishKind kind, int code, const char *message);

#endif
