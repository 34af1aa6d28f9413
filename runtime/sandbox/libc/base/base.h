// What the part of the runtime that `make` builds offers to the C library. It includes no header of newlib's.
//
// All of its C goes through the translator, so no helper may use the operation that it stands for.
#ifndef RUNTIME_SANDBOX_LIBC_BASE_BASE_H
#define RUNTIME_SANDBOX_LIBC_BASE_BASE_H

#include "runtime/sandbox/abi.h"

#include <stdbool.h>

// A routine that compilers expect of libgcc. Only generated code calls it, so it is its own prototype.
#define ROUTINE(Result, name, parameters) \
    Result name parameters; \
    Result name parameters

extern const SandboxStart *__sandbox_start;

// The one way out of the sandbox.
int32_t __sandbox_call(SandboxService service, uint32_t first, uint32_t second, uint32_t third);

// The rounding mode and the raised exceptions, as <sys/fenv.h> numbers them.
uint32_t __sandbox_float_state(void);
void __sandbox_set_float_state(uint32_t state);

// The C library's own `exit`, even if the program defines another.
_Noreturn void __sandbox_exit(int status);

#endif
