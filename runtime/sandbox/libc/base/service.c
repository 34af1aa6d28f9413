// Calls the loader's trampolines.
#include "runtime/sandbox/libc/base/base.h"

int32_t __sandbox_call(SandboxService service, uint32_t first, uint32_t second, uint32_t third) {
    typedef int32_t Trampoline(uint32_t, uint32_t, uint32_t);
    return ((Trampoline *)SANDBOX_TRAMPOLINE(service))(first, second, third);
}
